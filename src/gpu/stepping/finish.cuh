#pragma once

// From settled labels to distances.

#include <cstdint>
#include <type_traits>

#include <gpusssp/collective/reduce.cuh>

#include "gpu/runtime/passes.cuh"
#include "gpu/stepping/context.cuh"
#include "gpu/stepping/relaxer.cuh"

namespace gpusssp::detail::gpu {

template <Weight W>
[[nodiscard]] __device__ Summary<W> combine(const Summary<W>& a, const Summary<W>& b) {
  return {a.reached + b.reached, larger(a.max_distance, b.max_distance), a.checksum + b.checksum};
}

/// Widens narrow labels into the distances, and totals them. Ends with a barrier.
template <class Metric>
[[nodiscard]] __device__ auto write_distances(const Context<Metric>& context) {
  using W = Metric::Weight;
  Summary<W> summary;
  for_each_label(context.team, context.reached(), context.labels(), [&](Vertex vertex, auto label) {
    const Distance<W> distance = Metric::to_distance(label);
    if constexpr (Metric::is_narrow) {
      context.template array<Distance<W>>(context.layout().distances)[vertex] = distance;
    }
    if (distance != unreached<W> && vertex < context.graph().vertex_count) {
      summary = combine(summary, {1, distance, distance});
    }
  });
  summary = collective::reduce(
      context.team, context.shared.reduce, summary,
      [](const Summary<W>& a, const Summary<W>& b) { return combine(a, b); },
      context.template array<Summary<W>>(context.layout().scratch));
  if constexpr (std::is_integral_v<W>) {
    summary.checksum %= std::uint64_t{1} << 62;
  }
  return summary;
}

template <class Metric>
[[nodiscard]] __device__ auto& target_distance(const Context<Metric>& context,
                                               std::uint64_t index) {
  return context.launch.target_distances[context.query().first_result + index];
}

/// Whether a target was reported as unreached whose label now is, or is not, `labelled`.
template <class Metric>
[[nodiscard]] __device__ bool any_missed_target(const Context<Metric>& context, bool labelled) {
  bool found = false;
  context.for_each_target([&](std::uint64_t index, auto label) {
    found = found || (target_distance(context, index) == unreached<typename Metric::Weight> &&
                      (label != Metric::unreached) == labelled);
  });
  return context.tallies().any(found);
}

/// Gives the largest key to each unreached head of an arc from a labelled vertex, if there is any.
template <class Metric>
[[nodiscard]] __device__ bool label_one_arc_further(const Context<Metric>& context) {
  using Key = Metric::Key;
  const auto& graph = context.graph().out;
  const auto row_of = [&](Vertex vertex) {
    const Key key = load_relaxed(context.labels()[vertex]);
    const bool has_row = key != Metric::unreached && vertex < context.graph().vertex_count;
    return has_row ? whole_row(graph, vertex, key) : Row<Key>{};
  };
  const Relaxer<Metric> relaxer(context, Metric::max_key);
  bool found = false;
  context.walker().for_each_arc(graph.arcs, context.reached(), row_of,
                                [&](bool active, Vertex /*tail*/, Key /*key*/, auto arc) {
                                  const bool unreached =
                                      relaxer.looks_better(active, arc.head(), Metric::max_key);
                                  relaxer.lower(unreached, arc.head(), Metric::max_key);
                                  found = found || unreached;
                                });
  return context.tallies().any(found);
}

/// Whether a wanted vertex is reachable, but farther than the keys go. Narrow keys only suspect it:
/// a wide search finds out at the same cost.
template <class Metric>
[[nodiscard]] __device__ bool overflowed(const Context<Metric>& context) {
  const bool has_targets = context.query().target_count > 0;
  if (!context.progress().may_have_overflowed() ||
      (has_targets && !any_missed_target(context, false))) {
    return false;
  }
  if constexpr (Metric::is_narrow) {
    return true;
  } else {
    while (!context.tallies().stopped() && label_one_arc_further(context)) {
      if (!has_targets || any_missed_target(context, true)) {
        return true;
      }
    }
    return false;
  }
}

template <class Metric>
[[nodiscard]] __device__ Status finish_search(const Context<Metric>& context) {
  context.for_each_target([&](std::uint64_t index, auto label) {
    target_distance(context, index) = Metric::to_distance(label);
  });
  return overflowed(context) ? Status::overflowed : Status::done;
}

}  // namespace gpusssp::detail::gpu
