// Times a planner's queries, from the call until the answer is in host memory.

#include <algorithm>
#include <array>
#include <chrono>
#include <exception>
#include <functional>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <string>
#include <variant>
#include <vector>

#include <gpusssp/gpusssp.hpp>

namespace {

using namespace gpusssp;

struct Settings {
  Vertex zones;
  /// Zero skips the catchments.
  double cutoff;
  Hierarchy hierarchy;
};

/// Prints the median of three results of `measure`, after a warm-up.
void report(const char* what, const std::function<double()>& measure) {
  measure();
  std::array times{measure(), measure(), measure()};
  std::ranges::sort(times);
  std::cout << std::setw(10) << std::fixed << std::setprecision(2) << times[1] << " ms  " << what
            << '\n'
            << std::flush;
}

void report_wall_time(const char* what, const std::function<void()>& work) {
  report(what, [&] {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
  });
}

/// Between the network's own zones if it has enough, and otherwise evenly spaced vertices.
template <Weight W>
void time_assignment(Solver<W>& solver, const Graph<W>& graph, Vertex zone_count) {
  const Vertex spacing = graph.zone_count() >= zone_count ? 1 : graph.vertex_count() / zone_count;
  std::vector<Vertex> zones(zone_count);
  std::ranges::generate(zones, [&, next = Vertex{0}]() mutable { return spacing * next++; });
  const std::vector<double> lengths(graph.weights().begin(), graph.weights().end());
  const std::vector<double> demand(zones.size() * zones.size(), 0.1);
  const Query assignment{.sources = zones, .targets = zones, .demand = demand};

  const auto report_solve_time = [&](const char* what, const Query& query,
                                     const SolveOptions<W>& options) {
    report(what, [&] {
      double solve_ms = 0;
      solver.ask(
          query, [&](const Answer<W>& answer) { solve_ms += answer.statistics.solve_ms; }, options);
      return solve_ms;
    });
  };
  const Query skim{.sources = zones, .targets = zones, .sums = {lengths}};
  report_solve_time("trees with predecessors, solve alone", {.sources = zones},
                    {.distances = false, .predecessors = true});
  report_solve_time("matrix with one sum, solve alone", skim, {});
  report_solve_time("loads, solve alone", assignment, {.distances = false});
  report_wall_time("trees with predecessors", [&] {
    solver.ask({.sources = zones}, nullptr, {.distances = false, .predecessors = true});
  });
  report_wall_time("matrix with one sum", [&] { solver.ask(skim, nullptr); });
  report_wall_time("loads", [&] { solver.ask(assignment, nullptr, {.distances = false}); });
  report_wall_time("new weights", [&] { solver.set_weights({graph.weights()}); });
  report_wall_time("new weights and loads", [&] {
    solver.set_weights({graph.weights()});
    solver.ask(assignment, nullptr, {.distances = false});
  });
}

template <Weight W>
void time_catchments(Solver<W>& solver, Distance<W> cutoff) {
  std::vector<Vertex> all(solver.vertex_count());
  std::iota(all.begin(), all.end(), 0);
  const std::vector<double> jobs(all.size(), 1);
  std::size_t cells = 0;
  report_wall_time("catchments from every vertex", [&] {
    cells = 0;
    solver.ask({.sources = all, .reached_only = true},
               [&](const Answer<W>& answer) { cells += answer.vertices.size(); },
               {.cutoff = cutoff});
  });
  report_wall_time("totals from every vertex", [&] {
    solver.ask({.sources = all, .vertex_values = jobs}, nullptr,
               {.distances = false, .cutoff = cutoff});
  });
  std::cout << cells << " vertices in all catchments, " << solver.peak_device_bytes() / 1'000'000
            << " MB on the device at most\n";
}

template <Weight W>
void run(const Graph<W>& graph, const Settings& settings) {
  Solver solver(graph, {.hierarchy = settings.hierarchy, .keep_arcs = true});
  std::cout << solver.info().device_name << '\n';
  if (settings.cutoff > 0) {
    time_catchments(solver, static_cast<Distance<W>>(settings.cutoff));
  }
  if (settings.zones > 0) {
    time_assignment(solver, graph, std::min(settings.zones, graph.vertex_count()));
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() != 4 || (arguments[3] != "on" && arguments[3] != "off")) {
    std::cerr << "usage: gpusssp-planning-bench GRAPH ZONES CUTOFF on|off\n"
                 "Zero skips the zones or the catchments; the last word is the hierarchy's mode.\n";
    return 2;
  }
  try {
    const Settings settings{static_cast<Vertex>(std::stoul(arguments[1])), std::stod(arguments[2]),
                            arguments[3] == "on" ? Hierarchy::on : Hierarchy::off};
    std::visit([&](const auto& graph) { run(graph, settings); },
               read_graph_file(arguments[0]).graph);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
