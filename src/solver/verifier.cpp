#include <algorithm>

#include <gpusssp/error.hpp>
#include <gpusssp/verify.hpp>

#include "cpu/arithmetic.hpp"
#include "graph/build.hpp"
#include "support/instantiate.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace {

using detail::concat;
using Finding = std::optional<Difference>;

template <Weight W>
Finding compare(Vertex vertex, Distance<W> given, const Tree<W>& reference) {
  const Distance<W> expected =
      reference.reached(vertex) ? reference.distances[vertex] : unreached<W>;
  if (given == expected) {
    return std::nullopt;
  }
  return Difference{
      vertex, concat(given == unreached<W> ? "it is unreached" : concat("its distance is ", given),
                     ", but Boost.Graph finds ",
                     expected == unreached<W> ? "no path that short" : concat(expected))};
}

/// Over the lightest arc of each step; `unreached<W>` if a step has none.
template <Weight W>
Distance<W> length_of(const Graph<W>& graph, std::span<const Vertex> path) {
  Distance<W> length = 0;
  for (std::size_t step = 1; step < path.size(); ++step) {
    const Vertex tail = path[step - 1];
    Distance<W> shortest = unreached<W>;
    for (ArcIndex arc = graph.offsets()[tail]; arc < graph.offsets()[tail + 1]; ++arc) {
      if (graph.heads()[arc] == path[step]) {
        shortest = std::min(shortest, detail::cpu::extend<W>(length, graph.weights()[arc]));
      }
    }
    if (shortest == unreached<W>) {
      return shortest;
    }
    length = shortest;
  }
  return length;
}

}  // namespace

template <Weight W>
Verifier<W>::Verifier(const Graph<W>& graph, bool reverse)
    : graph_(reverse ? detail::reorient(graph, detail::Orientation::reversed) : graph),
      reference_(graph_, {.backend = Backend::cpu}) {}

template <Weight W>
Finding Verifier<W>::check_tree(const Tree<W>& tree, const SolveOptions<W>& options) {
  Finding flaw = check_optimality(graph_, tree, options.cutoff);
  const Tree<W> reference =
      reference_.solve_nearest(tree.sources, {.cutoff = options.cutoff, .stop = options.stop});
  for (Vertex vertex = 0; vertex < graph_.vertex_count(); ++vertex) {
    if (Finding finding = compare(vertex, tree.distances[vertex], reference)) {
      return finding;
    }
  }
  return flaw;
}

template <Weight W>
Finding Verifier<W>::check_distances(std::span<const Vertex> sources,
                                     std::span<const Vertex> targets,
                                     std::span<const Distance<W>> distances,
                                     const SolveOptions<W>& options) {
  if (targets.empty() || targets.size() != distances.size()) {
    throw InputError("checking distances needs one for each target");
  }
  // Nothing beyond the farthest claim can bear on it.
  const Distance<W> reach =
      std::min(std::ranges::max(distances), options.cutoff.value_or(unreached<W>));
  const Tree<W> reference =
      reference_.solve_nearest(sources, {.cutoff = reach, .stop = options.stop});
  for (std::size_t index = 0; index < targets.size(); ++index) {
    if (Finding finding = compare(targets[index], distances[index], reference)) {
      return finding;
    }
  }
  return check_optimality<W>(graph_, reference, reach);
}

template <Weight W>
Finding Verifier<W>::check_route(std::span<const Vertex> sources, Vertex target,
                                 const Route<W>& route, const SolveOptions<W>& options) {
  if (Finding finding = check_distances(sources, {&target, 1}, {&route.distance, 1}, options)) {
    return finding;
  }
  const std::span<const Vertex> path = route.path;
  const bool is_right = route.distance == unreached<W>
                            ? path.empty()
                            : !path.empty() && path.back() == target &&
                                  std::ranges::find(sources, path.front()) != sources.end() &&
                                  length_of(graph_, path) == route.distance;
  if (is_right) {
    return std::nullopt;
  }
  return Difference{target, "its path does not lead to it from a source at that distance"};
}

#define GPUSSSP_INSTANTIATE(W) template class Verifier<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
