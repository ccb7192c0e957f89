#pragma once

// Times one configuration after another, checks each, and prints a row for it.

#include <algorithm>
#include <cstddef>
#include <iomanip>
#include <iostream>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <gpusssp/gpusssp.hpp>

namespace gpusssp::bench {

struct Trial {
  std::string name;
  Mechanisms mechanisms{};
  bool predecessors = false;
  bool beside_boost = false;
};

class Table {
 public:
  explicit Table(int repeats) : repeats_(repeats) {
    std::cout << "graph\ttrial\tms\tratio\trounds\trelaxed/arc\tfrom_levels\tupload_ms\tprepare_ms"
                 "\tdevice_MB\tboost_ms\tcheck\n"
              << std::fixed;
  }

  /// The next row is the one that later ratios refer to.
  void start_graph(const std::string& name) {
    graph_name_ = name;
    base_ms_.reset();
  }

  /// Returns the totals from the first source.
  template <Weight W>
  Summary<W> add(const Graph<W>& graph, std::span<const Vertex> sources, const Trial& trial) {
    Solver<W> solver(
        graph,
        {.backend = Backend::gpu, .mechanisms = trial.mechanisms, .hierarchy = Hierarchy::off});
    const Tree<W> tree = solver.solve(sources[0], {.predecessors = trial.predecessors});
    const double ms = mean_of_medians(solver, sources, trial.predecessors);
    base_ms_ = base_ms_.value_or(ms);

    const Statistics& work = tree.statistics;
    std::cout << graph_name_ << '\t' << trial.name;
    cell(ms, 2);
    cell(ms / *base_ms_, 2);
    cell(work.rounds, 0);
    cell(share(work.relaxations, graph.arc_count()), 2);
    cell(share(work.extracted_from_levels, work.extracted), 2);
    cell(solver.info().upload_ms, 1);
    cell(solver.info().prepare_ms, 1);
    cell(solver.peak_device_bytes() / 1'000'000, 0);
    check(graph, tree, trial.beside_boost);
    return tree.summary;
  }

  [[nodiscard]] bool all_right() const { return all_right_; }

 private:
  static void cell(auto value, int decimals) {
    std::cout << '\t' << std::setprecision(decimals) << value;
  }

  static double share(std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  }

  template <Weight W>
  double mean_of_medians(Solver<W>& solver, std::span<const Vertex> sources,
                         bool predecessors) const {
    double sum = 0;
    for (const Vertex source : sources) {
      std::vector<double> times(repeats_);
      for (double& time : times) {
        time = solver.solve(source, {.distances = false, .predecessors = predecessors})
                   .statistics.solve_ms;
      }
      std::ranges::sort(times);
      sum += times[times.size() / 2];
    }
    return sum / static_cast<double>(sources.size());
  }

  template <Weight W>
  void check(const Graph<W>& graph, const Tree<W>& tree, bool beside_boost) {
    std::optional<Difference> fault = check_optimality(graph, tree);
    if (beside_boost) {
      const Tree<W> boost = Solver<W>(graph, {.backend = Backend::cpu}).solve(tree.sources[0]);
      cell(boost.statistics.solve_ms, 1);
      if (!fault && boost.distances != tree.distances) {
        fault = {no_vertex, "the distances differ from Boost's"};
      }
    } else {
      std::cout << "\t-";
    }
    all_right_ = all_right_ && !fault;
    std::cout << '\t' << (fault ? "WRONG: " + fault->cause : "ok") << '\n' << std::flush;
  }

  int repeats_;
  std::string graph_name_;
  std::optional<double> base_ms_;
  bool all_right_ = true;
};

}  // namespace gpusssp::bench
