#pragma once

// Passes of a team over vertices, and over their arcs.

#include <cstdint>

#include <cuda/cmath>

#include "gpu/stepping/context.cuh"

namespace gpusssp::detail::gpu {

enum class Scope : std::uint8_t { all, touched };

/// The vertices that this search can have reached.
template <class Metric>
[[nodiscard]] __device__ Scope reached_scope(const Context<Metric>& context) {
  return context.shared.bounded ? Scope::touched : Scope::all;
}

/// All lanes of a warp call `visit(vertex)` together, for a group of vertices. The last group is
/// padded with vertices that have labels, but no rows, and are never reached.
template <class Metric, class Visit>
__device__ void for_each_vertex(const Context<Metric>& context, Scope scope, Visit visit) {
  const unsigned groups = cuda::ceil_div(context.graph().vertex_count, group_size);
  const unsigned warps = context.team.num_warps();
  for (unsigned first = context.team.warp_rank(); first < groups; first += warps * warp_threads) {
    const unsigned group = first + (lane_rank() * warps);
    const bool wanted = group < groups && (scope == Scope::all || context.touched()[group] != 0);
    for (unsigned lanes = lanes_where(wanted); lanes != 0; lanes &= lanes - 1) {
      const unsigned lane = __ffs(static_cast<int>(lanes)) - 1;
      visit(((first + (lane * warps)) * group_size) + lane_rank());
    }
  }
}

/// All lanes of a warp call `visit(present, index)` together, for the indices below `count`.
template <class Visit>
__device__ void for_each_index(Team team, std::uint64_t count, Visit visit) {
  for (std::uint64_t index = team.thread_rank(); index - lane_rank() < count;
       index += team.num_threads()) {
    visit(index < count, index);
  }
}

/// Calls `visit(index, label)` for each of the query's targets.
template <class Metric, class Visit>
__device__ void for_each_target(const Context<Metric>& context, Visit visit) {
  const Query& query = context.query();
  for_each_index(context.team, query.target_count, [&](bool present, std::uint64_t index) {
    if (present) {
      visit(index, load_relaxed(context.labels()[query.targets[index]]));
    }
  });
}

/// Calls `visit(active, vertex, key, arc)` for the arcs of many rows, and ends with a barrier.
/// `for_each_row(walk)` has whole warps call `walk(row)`, with an empty row where a lane has none.
template <class Metric, class ForEachRow, class Visit>
__device__ void for_each_arc(const Context<Metric>& context,
                             const PackedArc<typename Metric::Weight>* arcs,
                             ForEachRow for_each_row, Visit visit) {
  using Key = Metric::Key;
  const LongRows<Key> long_rows = context.long_rows();
  // A pass gives each warp many steps, over which their lengths even out.
  const unsigned budget = 8 * context.tuning().warp_arcs;
  for_each_row([&](Row<Key> row) {
    long_rows.post(row, budget);
    walk_rows(arcs, row, visit);
  });
  context.tallies().exchange();  // Publishes the long rows, and what the visits wrote.
  if (long_rows.pending()) {
    long_rows.walk(context.team, arcs, [](const Row<Key>&) { return true; }, visit);
    context.tallies().exchange();  // Publishes what their visits wrote.
  }
}

/// `for_each_arc` over the rows that `row_of(vertex)` gives.
template <class Metric, class RowOf, class Visit>
__device__ void for_each_arc(const Context<Metric>& context,
                             const PackedArc<typename Metric::Weight>* arcs, Scope scope,
                             RowOf row_of, Visit visit) {
  const auto for_each_row = [&](auto walk) {
    for_each_vertex(context, scope, [&](Vertex vertex) { walk(row_of(vertex)); });
  };
  for_each_arc(context, arcs, for_each_row, visit);
}

}  // namespace gpusssp::detail::gpu
