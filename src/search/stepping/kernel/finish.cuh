#pragma once

// From settled estimates to distances.

#include <cstdint>
#include <type_traits>

#include <gpusssp/collective/reduce.cuh>

#include "device/kernel/passes.cuh"
#include "search/stepping/kernel/context.cuh"
#include "search/stepping/kernel/relaxer.cuh"

namespace gpusssp::detail::gpu {

template <Weight W>
[[nodiscard]] __device__ Summary<W> combine(const Summary<W>& a, const Summary<W>& b) {
  return {a.reached + b.reached, larger(a.max_distance, b.max_distance), a.checksum + b.checksum};
}

/// Widens narrow estimates into the distances, and totals them. Ends with a barrier.
template <class Metric>
[[nodiscard]] __device__ auto write_distances(const Context<Metric>& context) {
  using W = Metric::Weight;
  Summary<W> summary;
  for_each_estimate(
      context.team, context.reached(), context.estimates(), [&](Vertex vertex, auto estimate) {
        const Distance<W> distance = Metric::to_distance(estimate);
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
  return summary;
}

template <class Metric>
[[nodiscard]] __device__ auto& target_distance(const Context<Metric>& context,
                                               std::uint64_t index) {
  return context.launch.target_distances[context.task().first_result + index];
}

/// Whether a target was reported as unreached whose estimate now is, or is not, `is_reached`.
template <class Metric>
[[nodiscard]] __device__ bool any_missed_target(const Context<Metric>& context, bool is_reached) {
  bool found = false;
  context.for_each_target([&](std::uint64_t index, auto estimate) {
    found = found || (target_distance(context, index) == unreached<typename Metric::Weight> &&
                      (estimate != Metric::unreached) == is_reached);
  });
  return context.tallies().any(found);
}

/// Gives the largest key to each unreached head of an arc from an estimateled vertex, if there is
/// any.
template <class Metric>
[[nodiscard]] __device__ bool estimate_one_arc_further(const Context<Metric>& context) {
  using Key = Metric::Key;
  const auto& graph = context.graph().out;
  const auto row_of = [&](Vertex vertex) {
    const Key key = load_relaxed(context.estimates()[vertex]);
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
  const bool has_targets = context.task().target_count > 0;
  if (!context.progress().may_have_overflowed() ||
      (has_targets && !any_missed_target(context, false))) {
    return false;
  }
  if constexpr (Metric::is_narrow) {
    return true;
  } else {
    while (!context.tallies().stopped() && estimate_one_arc_further(context)) {
      if (!has_targets || any_missed_target(context, true)) {
        return true;
      }
    }
    return false;
  }
}

template <class Metric>
[[nodiscard]] __device__ Status finish_search(const Context<Metric>& context) {
  context.for_each_target([&](std::uint64_t index, auto estimate) {
    target_distance(context, index) = Metric::to_distance(estimate);
  });
  return overflowed(context) ? Status::overflowed : Status::done;
}

}  // namespace gpusssp::detail::gpu
