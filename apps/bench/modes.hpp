#pragma once

// What the hierarchy's three modes take for the same work, each on a new solver.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <span>
#include <string>
#include <vector>

#include <gpusssp/gpusssp.hpp>

#include "workload.hpp"

namespace gpusssp::bench {

class ModeTable {
 public:
  ModeTable() {
    std::cout << "graph\ttrees\toff_ms\ton_ms\tauto_ms\tauto/best\tbuild_ms\tlevels\tcore\tcheck\n"
              << std::fixed << std::setprecision(2);
  }

  /// A row for one tree, four, sixteen and so on up to `most_trees`.
  template <Weight W>
  void add(const std::string& name, const Graph<W>& graph, std::size_t most_trees,
           std::uint64_t seed) {
    const std::vector<Vertex> all = random_sources(graph, most_trees, seed);
    for (std::size_t count = 1; count <= most_trees; count *= 4) {
      const std::span sources = std::span(all).first(count);
      const Result<W> off = measure(graph, sources, Hierarchy::off);
      const Result<W> on = measure(graph, sources, Hierarchy::on);
      const Result<W> automatic = measure(graph, sources, Hierarchy::automatic);
      const bool right = automatic.farthest == off.farthest &&
                         (on.hierarchy.rounds_reals || on.farthest == off.farthest);
      all_right_ = all_right_ && right;
      std::cout << name << '\t' << count << '\t' << off.ms << '\t' << on.ms << '\t' << automatic.ms
                << '\t' << automatic.ms / std::min(off.ms, on.ms) << '\t' << on.hierarchy.build_ms
                << '\t' << on.hierarchy.levels << '\t' << on.hierarchy.core_vertices << '\t'
                << (right ? "same" : "DIFFERENT") << '\n'
                << std::flush;
    }
  }

  [[nodiscard]] bool all_right() const { return all_right_; }

 private:
  template <Weight W>
  struct Result {
    /// Solving and building.
    double ms = 0;
    std::vector<Distance<W>> farthest;
    HierarchyInfo hierarchy;
  };

  template <Weight W>
  static Result<W> measure(const Graph<W>& graph, std::span<const Vertex> sources, Hierarchy mode) {
    Solver<W> solver(graph, {.backend = Backend::gpu, .hierarchy = mode});
    Result<W> result;
    const auto keep = [&](const Tree<W>& tree) {
      result.ms += tree.statistics.solve_ms;
      result.farthest.push_back(tree.summary.max_distance);
    };
    solver.solve_each(sources, keep, {.distances = false});
    result.hierarchy = solver.hierarchy();
    result.ms += result.hierarchy.build_ms;
    return result;
  }

  bool all_right_ = true;
};

}  // namespace gpusssp::bench
