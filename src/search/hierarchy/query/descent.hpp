#pragma once

// A descent gives every vertex its distance, level by level from the core down, each from the
// vertices above it (PHAST, by Delling, Goldberg, Nowatzyk and Werneck). It needs no queue and no
// atomics. Many searches go side by side, as columns, so that each arc is read once for all. For a
// matrix it visits only what lies above the targets (their RPHAST).

#include <cstddef>
#include <cstdint>

#include <cuda_runtime_api.h>

#include "device/kernel/tuning.hpp"
#include "device/runtime/arena.hpp"
#include "search/hierarchy/keys.hpp"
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

/// What a selection starts from, in device memory.
struct WantedVertices {
  const Vertex* targets = nullptr;
  std::size_t target_count = 0;
  /// Some may be `no_rank`.
  const Rank* ranks = nullptr;
  std::size_t rank_count = 0;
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
  Rows<Sum<Key>> core_estimates;
  Columns<Key> columns;
  /// A bit for each place that a climb reached. Only those places are read before they are written,
  /// which saves clearing all estimates.
  std::uint32_t* seeded;
};

/// Over the reached vertices of one search. An integer sum may wrap.
template <class S>
struct KeyTotals {
  std::uint64_t reached;
  S max_key;
  S sum;
};

/// From estimates to distances in the user's order.
template <class S>
struct Gather {
  static constexpr unsigned max_blocks = 4096;

  /// Null for all, in order.
  const Vertex* vertices = nullptr;
  std::size_t count = 0;
  /// How far apart the rows lie.
  std::size_t stride = 0;
  /// Larger keys count as unreached.
  S limit = 0;
  /// A row of `count` for each column, of floats or else of `S`.
  bool as_floats = false;
  void* distances = nullptr;
  /// One for each column, zero at first; or null.
  KeyTotals<S>* totals = nullptr;
  /// Scratch for the totals of reals, which are added in a fixed order: `max_blocks` for each of
  /// up to 32 columns.
  double* block_sums = nullptr;
};

/// `select` and `descend` launch cooperatively.
template <class Key>
struct DescentKernels {
  static void load(bool as_floats);

  /// What is wanted, all above it, and the core, which comes first. It alone waits for the stream.
  [[nodiscard]] static Selection select(const Levels<Key>& levels, const WantedVertices& wanted,
                                        Arena& memory, const Tuning& tuning, cudaStream_t stream);

  static void descend(const Descent<Key>& descent, const Tuning& tuning, cudaStream_t stream);

  static void gather(const Descent<Key>& descent, const Gather<Sum<Key>>& gather,
                     cudaStream_t stream);
};

}  // namespace gpusssp::detail::gpu
