// Times a planner's queries, from the call until the answer is in host memory.

#include <algorithm>
#include <numeric>
#include <variant>

#include <gpusssp/solver.hpp>

#include "benchmarks.hpp"
#include "timing.hpp"
#include "workload.hpp"

namespace gpusssp::bench {
namespace {

void report(const std::string& name, const char* what, const auto& measure) {
  static_cast<void>(measure());  // to warm up
  Table::row(name, what, median_of(3, measure), "ms");
}

void report_wall_time(const std::string& name, const char* what, const auto& work) {
  report(name, what, [&] { return wall_ms(work); });
}

/// Between the network's own zones if it has enough, and otherwise evenly spaced vertices.
template <Weight W>
void time_assignment(const std::string& name, Solver<W>& solver, const Graph<W>& graph,
                     Vertex zone_count) {
  const Vertex spacing = graph.zone_count() >= zone_count ? 1 : graph.vertex_count() / zone_count;
  std::vector<Vertex> zones(zone_count);
  std::ranges::generate(zones, [&, next = Vertex{0}]() mutable { return spacing * next++; });
  const std::vector<double> lengths(graph.weights().begin(), graph.weights().end());
  const std::vector<double> demand(zones.size() * zones.size(), 0.1);
  const Query assignment{.sources = zones, .targets = zones, .demand = demand};

  const auto report_solve_time = [&](const char* what, const Query& query,
                                     const SolveOptions<W>& options) {
    report(name, what, [&] {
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
  report_wall_time(name, "trees with predecessors", [&] {
    solver.ask({.sources = zones}, nullptr, {.distances = false, .predecessors = true});
  });
  report_wall_time(name, "matrix with one sum", [&] { solver.ask(skim, nullptr); });
  report_wall_time(name, "loads", [&] { solver.ask(assignment, nullptr, {.distances = false}); });
  report_wall_time(name, "new weights", [&] { solver.set_weights({graph.weights()}); });
  report_wall_time(name, "new weights and loads", [&] {
    solver.set_weights({graph.weights()});
    solver.ask(assignment, nullptr, {.distances = false});
  });
}

template <Weight W>
void time_catchments(const std::string& name, Solver<W>& solver, Distance<W> cutoff) {
  std::vector<Vertex> all(solver.vertex_count());
  std::iota(all.begin(), all.end(), 0);
  const std::vector<double> jobs(all.size(), 1);
  std::size_t rows = 0;
  report_wall_time(name, "catchments from every vertex", [&] {
    rows = 0;
    solver.ask({.sources = all, .reached_only = true},
               [&](const Answer<W>& answer) { rows += answer.vertices.size(); },
               {.cutoff = cutoff});
  });
  report_wall_time(name, "totals from every vertex", [&] {
    solver.ask({.sources = all, .vertex_values = jobs}, nullptr,
               {.distances = false, .cutoff = cutoff});
  });
  Table::row(name, "all catchments", rows, "vertices");
  Table::row(name, "most held on the device", solver.peak_device_bytes() / 1'000'000, "MB");
}

template <Weight W>
void run(const std::string& name, const Graph<W>& graph, const Arguments& arguments) {
  const Hierarchy mode = arguments.hierarchy ? Hierarchy::on : Hierarchy::off;
  Solver solver(graph, {.hierarchy = mode, .keep_arcs = true});
  std::cerr << name << " on " << solver.info().device_name << '\n';
  if (arguments.cutoff > 0) {
    time_catchments(name, solver, static_cast<Distance<W>>(arguments.cutoff));
  }
  if (arguments.zones > 0) {
    time_assignment(name, solver, graph, std::min(arguments.zones, graph.vertex_count()));
  }
}

}  // namespace

void time_planning(const Arguments& arguments) {
  Table::row("graph", "query", "value", "unit");
  for (const std::string& argument : arguments.graphs) {
    const Workload workload = load(argument, 0, arguments.seed);
    std::visit([&](const auto& graph) { run(workload.name, graph, arguments); }, workload.graph);
  }
}

}  // namespace gpusssp::bench
