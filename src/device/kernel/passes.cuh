#pragma once

// Passes of a team over vertices, and over their arcs.

#include <cstdint>

#include <cuda/cmath>
#include <cuda/std/array>

#include "device/kernel/long_rows.cuh"
#include "device/kernel/rows.cuh"
#include "device/kernel/tally.cuh"
#include "device/kernel/team.cuh"

namespace gpusssp::detail::gpu {

/// The vertices that a pass visits.
struct Scope {
  Vertex vertex_count = 0;
  /// A byte for each group of vertices, zero where it is to be passed over; or null for all.
  const std::uint8_t* touched = nullptr;
};

/// Up to 32 groups of vertices that a warp is to visit, evenly spaced.
struct Groups {
  unsigned first;
  unsigned spacing;
  /// A bit for each that is left.
  unsigned left;

  /// This lane's vertex of the next group, which it uses up.
  [[nodiscard]] __device__ Vertex take() {
    const unsigned group = first + ((__ffs(static_cast<int>(left)) - 1) * spacing);
    left &= left - 1;
    return (group * group_size) + lane_rank();
  }
};

template <class Visit>
__device__ void for_own_groups(Team team, Scope scope, Visit visit) {
  const unsigned groups = cuda::ceil_div(scope.vertex_count, group_size);
  const unsigned warps = team.num_warps();
  for (unsigned first = team.warp_rank(); first < groups; first += warps * warp_threads) {
    const unsigned group = first + (lane_rank() * warps);
    const bool wanted = group < groups && (scope.touched == nullptr || scope.touched[group] != 0);
    visit(Groups{first, warps, lanes_where(wanted)});
  }
}

/// All lanes of a warp call `visit(vertex)` together, for a group of vertices. The last group is
/// padded with vertices that have estimates, but not even offsets.
template <class Visit>
__device__ void for_each_vertex(Team team, Scope scope, Visit visit) {
  for_own_groups(team, scope, [&](Groups groups) {
    while (groups.left != 0) {
      visit(groups.take());
    }
  });
}

/// The same for `visit(vertex, estimate)`. The estimates of several groups share one wait for
/// memory, so each may be from before the visits just ahead of it.
template <class Key, class Visit>
__device__ void for_each_estimate(Team team, Scope scope, Key* estimates, Visit visit) {
  for_own_groups(team, scope, [&](Groups groups) {
    while (groups.left != 0) {
      Groups ahead = groups;
      cuda::std::array<Key, 4> loaded{};
#pragma unroll
      for (Key& estimate : loaded) {
        estimate = ahead.left != 0 ? load_relaxed(estimates[ahead.take()]) : 0;
      }
#pragma unroll 1
      for (; groups.left != ahead.left; loaded = {loaded[1], loaded[2], loaded[3], 0}) {
        visit(groups.take(), loaded[0]);
      }
    }
  });
}

/// All lanes of a warp call `visit(present, index)` together, for the indices below `count`.
template <class Visit>
__device__ void for_each_index(Team team, std::uint64_t count, Visit visit) {
  for (std::uint64_t first = team.warp_rank() * warp_threads; first < count;
       first += team.num_threads()) {
    visit(first + lane_rank() < count, first + lane_rank());
  }
}

/// What a team needs to walk rows of any lengths with all its warps equally busy.
template <class Key>
struct RowWalker {
  Team team;
  Tallies<Key> tallies;
  LongRows<Key> long_rows;
  /// As in `Tuning`.
  unsigned warp_arcs;

  /// Calls `visit(active, vertex, key, arc)` for the arcs of many rows, and ends with a barrier.
  /// `for_each_row(walk)` has whole warps call `walk(row)`, with an empty row where a lane has
  /// none.
  template <Weight W, class ForEachRow, class Visit>
  __device__ void for_each_arc(const PackedArc<W>* arcs, ForEachRow for_each_row,
                               Visit visit) const {
    // A pass gives each warp many steps, over which their lengths even out.
    const unsigned budget = 8 * warp_arcs;
    for_each_row([&](Row<Key> row) {
      long_rows.post(row, budget, warp_arcs);
      walk_rows(arcs, row, visit);
    });
    tallies.exchange();  // Publishes the long rows, and what the visits wrote.
    if (long_rows.pending()) {
      long_rows.walk(team, arcs, [](const Row<Key>&) { return true; }, visit);
      tallies.exchange();  // Publishes what their visits wrote.
    }
  }

  /// `for_each_arc` over the rows that `row_of(vertex)` gives.
  template <Weight W, class RowOf, class Visit>
  __device__ void for_each_arc(const PackedArc<W>* arcs, Scope scope, RowOf row_of,
                               Visit visit) const {
    const auto for_each_row = [&](auto walk) {
      for_each_vertex(team, scope, [&](Vertex vertex) { walk(row_of(vertex)); });
    };
    for_each_arc(arcs, for_each_row, visit);
  }
};

}  // namespace gpusssp::detail::gpu
