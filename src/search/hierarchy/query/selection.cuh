#pragma once

// Finding all that lies above some targets, level by level from the bottom.

#include <cstddef>
#include <cstdint>

#include "device/kernel/passes.cuh"
#include "device/kernel/team.cuh"
#include "search/hierarchy/query/descent.hpp"

namespace gpusssp::detail::gpu {

/// Stands in `Selection::places` until the vertex's level has its turn.
inline constexpr Rank wanted_place = Selection::unwanted - 1;

/// By a warp: gives the lanes' wanted vertices the next places, and marks their rows as wanted.
template <class Key>
__device__ void place_wanted(const Levels<Key>& levels, const Selection& selection, bool wanted,
                             Rank rank, Rank first_place, std::uint32_t& placed) {
  const unsigned lanes = lanes_where(wanted);
  if (lanes == 0) {
    return;
  }
  const Rank first = from_lane(lane_rank() == 0 ? fetch_add(placed, __popc(lanes)) : 0, 0);
  if (!wanted) {
    return;
  }
  const Rank place = first_place + first + rank_among(lanes);
  selection.places[rank] = place;
  selection.ranks[place] = rank;
  const LinkIndex end = levels.offsets[rank + 1];
#pragma unroll 4
  for (LinkIndex link = levels.offsets[rank]; link < end; ++link) {
    if (const PackedArc<Key> arc = levels.down[link];
        arc.weight() < far<Key> && arc.head() < levels.core_begin) {
      store_relaxed(selection.places[arc.head()], wanted_place);
    }
  }
}

/// All places are `unwanted`, and all `level_sizes` zero, at first.
template <class Key>
__global__ void __launch_bounds__(block_threads)
    select_kernel(const __grid_constant__ Levels<Key> levels, const WantedVertices asked,
                  const Selection selection, std::uint32_t* level_sizes, std::uint32_t delay_ns) {
  const Team grid(true, delay_ns);
  for_each_index(grid, levels.core_size(), [&](bool present, std::uint64_t place) {
    if (present) {
      selection.places[levels.core_begin + place] = static_cast<Rank>(place);
    }
  });
  for_each_index(grid, asked.target_count + asked.rank_count, [&](bool present, std::uint64_t i) {
    Rank rank = no_rank;
    if (present) {
      rank =
          i < asked.rank_count ? asked.ranks[i] : levels.ranks[asked.targets[i - asked.rank_count]];
    }
    if (rank < levels.core_begin) {
      store_relaxed(selection.places[rank], wanted_place);
    }
  });
  grid.sync();  // Publishes the targets.

  Rank first_place = levels.core_size();
  for (unsigned level = 0;; ++level) {
    if (grid.is_leader()) {
      selection.level_begins[level] = first_place;
    }
    if (level == levels.level_count) {
      return;
    }
    const Rank begin = levels.level_begins[level];
    for_each_index(grid, levels.level_begins[level + 1] - begin, [&](bool present, Rank index) {
      const bool wanted = present && selection.places[begin + index] == wanted_place;
      place_wanted(levels, selection, wanted, begin + index, first_place, level_sizes[level]);
    });
    grid.sync();  // Publishes the level's size, and what it wants of those above.
    first_place += level_sizes[level];
  }
}

}  // namespace gpusssp::detail::gpu
