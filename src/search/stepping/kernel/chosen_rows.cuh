#pragma once

#include "device/kernel/passes.cuh"
#include "search/stepping/kernel/context.cuh"
#include "search/stepping/kernel/hop_queue.cuh"

namespace gpusssp::detail::gpu {

/// Has whole warps call `walk(row)` with `row_of(gathered)` for the vertices whose estimates are
/// `wanted`. Those may be few, so a warp gathers one for each lane first.
template <class Metric, class Wanted, class RowOf, class Walk>
__device__ void walk_chosen_rows(const Context<Metric>& context, Scope scope, Wanted wanted,
                                 RowOf row_of, Walk walk) {
  using Key = Metric::Key;
  HopQueue<Key> gathered(context.shared.round.queues);
  const auto walk_gathered = [&] {
    const Row<Key> row = row_of(gathered);
    gathered.pop(warp_threads);
    walk(row);
  };
  for_each_estimate(context.team, scope, context.estimates(), [&](Vertex vertex, Key key) {
    gathered.push(wanted(key) && vertex < scope.vertex_count, {key, vertex});
    if (gathered.size() >= warp_threads) {
      walk_gathered();
    }
  });
  walk_gathered();
}

}  // namespace gpusssp::detail::gpu
