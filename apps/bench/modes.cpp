// What the hierarchy's three modes take for the same work, each on a new solver.

#include <algorithm>
#include <optional>
#include <span>
#include <variant>

#include <gpusssp/solver.hpp>

#include "benchmarks.hpp"
#include "workload.hpp"

namespace gpusssp::bench {
namespace {

template <Weight W>
struct Result {
  /// Solving and building.
  double ms = 0;
  std::vector<Distance<W>> farthest;
  HierarchyInfo hierarchy;
};

template <Weight W>
Result<W> measure(const Graph<W>& graph, std::span<const Vertex> sources, Hierarchy mode) {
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

template <Weight W>
void compare(Table& table, const std::string& name, const Graph<W>& graph,
             std::span<const Vertex> sources) {
  const Result<W> off = measure(graph, sources, Hierarchy::off);
  const Result<W> on = measure(graph, sources, Hierarchy::on);
  const Result<W> automatic = measure(graph, sources, Hierarchy::automatic);
  const bool same = automatic.farthest == off.farthest &&
                    (on.hierarchy.rounds_reals || on.farthest == off.farthest);
  table.checked_row(same ? std::nullopt : std::optional("the modes differ"), name, sources.size(),
                    off.ms, on.ms, automatic.ms, automatic.ms / std::min(off.ms, on.ms),
                    on.hierarchy.build_ms, on.hierarchy.levels, on.hierarchy.core_vertices);
}

}  // namespace

void time_modes(const Arguments& arguments, Table& table) {
  Table::row("graph", "trees", "off_ms", "on_ms", "auto_ms", "auto/best", "build_ms", "levels",
             "core", "check");
  for (const std::string& argument : arguments.graphs) {
    const Workload workload = load(argument, 0, arguments.seed);
    const std::vector all = random_sources(workload.graph, arguments.mode_trees, arguments.seed);
    for (std::size_t count = 1; count <= all.size(); count *= 4) {
      std::visit(
          [&](const auto& graph) {
            compare(table, workload.name, graph, std::span(all).first(count));
          },
          workload.graph);
    }
  }
}

}  // namespace gpusssp::bench
