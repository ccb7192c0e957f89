#pragma once

// One source and one target need no descent: the climbs from both ends meet.

#include <cstdint>

#include <cuda_runtime_api.h>

#include "search/hierarchy/levels.hpp"
#include "search/hierarchy/query/climb.hpp"

namespace gpusssp::detail::gpu {

template <class Key>
struct Meeting {
  /// `unreached<Key>` if there is no way.
  Sum<Key> key;
  /// The highest vertex on the way, or the one at which it leaves the core.
  Rank rank;
};

/// Pair `i` is backward climb `i`, and forward climb `searches[i]`.
template <class Key>
struct Pairs {
  Levels<Key> levels;
  Climbs<Key> climbs;
  const std::uint32_t* searches;
  /// Final, and a row for each forward climb. Where there is a table, only paths need them.
  Rows<Sum<Key>> core_estimates;
  Meeting<Key>* meetings;

  [[nodiscard]] GPUSSSP_HOST_DEVICE std::uint32_t count() const {
    return climbs.count - climbs.forward_count;
  }
};

/// A vertex of a path. A list lets every shortcut be opened at once, wherever its neighbours are.
struct PathNode {
  static constexpr std::uint32_t last = ~std::uint32_t{0};

  Vertex vertex;
  std::uint32_t next;
  /// Whether the step to the next may still be a shortcut.
  std::uint32_t is_open;
};

struct PathHead {
  std::uint32_t first;
  std::uint32_t length;
  /// The nodes ran out, or a step weighs next to nothing, and so might be part of a loop.
  bool failed;
};

/// Neither waits for the stream.
template <class Key>
struct MeetingKernels {
  static void load();

  static void meet(const Pairs<Key>& pairs, cudaStream_t stream);

  /// After `meet`, where each forward climb is in one pair. It uses up the lists of gates.
  static void unpack(const Pairs<Key>& pairs, PathHead* heads, Rows<PathNode> nodes,
                     cudaStream_t stream);
};

}  // namespace gpusssp::detail::gpu
