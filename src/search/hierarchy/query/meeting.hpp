#pragma once

// A few sources and one target need no descent: the climbs from both ends meet.

#include <cstdint>

#include <cuda_runtime_api.h>

#include "search/hierarchy/levels.hpp"
#include "search/hierarchy/query/climb.hpp"

namespace gpusssp::detail::gpu {

/// A pair is a backward climb, and the forward climbs of its search.
template <class Key>
struct Pairs {
  Levels<Key> levels;
  Climbs<Key> climbs;
  /// Of each climb.
  const std::uint32_t* searches;
  /// Final, and a row for each search; null where there is a table.
  Rows<Sum<Key>> core_estimates;
  /// `unreached<Key>` where there is no way.
  Sum<Key>* keys;

  [[nodiscard]] GPUSSSP_HOST_DEVICE std::uint32_t count() const {
    return climbs.count - climbs.forward_count;
  }
};

template <class Key>
struct MeetingKernels {
  static void load();

  /// It does not wait for the stream.
  static void meet(const Pairs<Key>& pairs, cudaStream_t stream);
};

}  // namespace gpusssp::detail::gpu
