#pragma once

// A descent gives every vertex its distance, level by level from the core down, each from the
// vertices above it (PHAST, by Delling, Goldberg, Nowatzyk and Werneck). It needs no queue and no
// atomics. Many searches go side by side, as columns, so that each arc is read once for all. For a
// matrix it visits only what lies above the targets (their RPHAST).

#include <cstddef>
#include <cstdint>

#include <cuda_runtime_api.h>

#include "device/kernel/tuning.hpp"
#include "search/hierarchy/fixed_point.hpp"
#include "search/hierarchy/levels.hpp"
#include "search/hierarchy/query/climb.hpp"

namespace gpusssp::detail::gpu {

/// The vertices that a descent visits. Each has a place among the estimates.
struct Selection {
  static constexpr Rank unwanted = no_rank;

  Vertex count = 0;
  /// The place of the core's first vertex, which the others follow.
  Rank core_begin = 0;
  /// The first place of each level, and the end of the last.
  Rank* level_begins = nullptr;
  /// By place, and by rank. They are null if all vertices are visited, each in the place of its
  /// rank.
  Rank* ranks = nullptr;
  Rank* places = nullptr;

  [[nodiscard]] GPUSSSP_HOST_DEVICE Rank rank_at(Rank place) const {
    return ranks == nullptr ? place : ranks[place];
  }
  [[nodiscard]] GPUSSSP_HOST_DEVICE Rank place_of(Rank rank) const {
    return places == nullptr ? rank : places[rank];
  }
};

/// The estimates of some searches. A place has `width` of them side by side, a power of two.
template <class Key>
struct Columns {
  Key* estimates;
  std::uint32_t width;
  std::uint32_t count;
};

template <class Key>
struct Descent {
  Levels<Key> levels;
  Selection selection;
  Climbs<Key> climbs;
  /// The column of each climb.
  const std::uint32_t* searches;
  /// Final, and a row for each column.
  Rows<std::uint64_t> core_estimates;
  Columns<Key> columns;
  /// A bit for each place that a climb reached. Only those places are read before they are written,
  /// which saves clearing all estimates.
  std::uint32_t* seeded;
};

/// Over the reached vertices of one search. The sum comes in halves, so that it is exact.
struct KeyTotals {
  std::uint64_t reached;
  std::uint64_t max_key;
  std::uint64_t sum_of_low_halves;
  std::uint64_t sum_of_high_halves;
};

/// From estimates to distances in the user's order.
struct Gather {
  /// Null for all, in order.
  const Vertex* vertices = nullptr;
  std::size_t count = 0;
  /// How far apart the rows lie.
  std::size_t stride = 0;
  /// Larger keys count as unreached.
  std::uint64_t limit = 0;
  FixedPoint scale;
  /// A row of `count` for each column, in the distance type that `scale` names.
  void* distances = nullptr;
  /// One for each column, zero at first; or null.
  KeyTotals* totals = nullptr;
};

/// None of these waits for the stream. The first two launch cooperatively.
template <class Key>
struct DescentKernels {
  static void load(WeightType type);

  /// Fills the arrays of `selection` with the targets, all above them, and the core, which comes
  /// first. `level_sizes` is scratch.
  static void select(const Levels<Key>& levels, const Vertex* targets, std::size_t target_count,
                     const Selection& selection, std::uint32_t* level_sizes, const Tuning& tuning,
                     cudaStream_t stream);

  static void descend(const Descent<Key>& descent, const Tuning& tuning, cudaStream_t stream);

  static void gather(const Descent<Key>& descent, const Gather& gather, cudaStream_t stream);
};

}  // namespace gpusssp::detail::gpu
