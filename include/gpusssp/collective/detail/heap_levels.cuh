#pragma once

#include <gpusssp/collective/group.cuh>

#include <cuda/std/array>

#include <gpusssp/collective/detail/heap_buckets.cuh>
#include <gpusssp/collective/detail/min_max.hpp>

namespace gpusssp::collective::detail {

/// A run of entries that is sorted by bucket. Extraction eats whole buckets from its front.
template <class Key>
struct HeapLevel {
  /// The open window holds [window_begin, begin); [begin, end) still waits.
  Count window_begin;
  Count begin;
  Count end;
  /// No key that waits here is smaller.
  Key front;
  HeapBuckets<Key> buckets;

  [[nodiscard]] __host__ __device__ Count size() const { return end - begin; }
  [[nodiscard]] __host__ __device__ Count window_size() const { return begin - window_begin; }
};

/// The levels lie one after another in one array, deepest and largest first. They are kept growing
/// geometrically with depth, so an entry takes part in a logarithmic number of merges.
template <class Key>
struct HeapLevels {
  static constexpr int max_count = 12;
  static constexpr int growth = 2;

  cuda::std::array<HeapLevel<Key>, max_count> level;
  int count;

  /// Where the first `levels` levels end.
  [[nodiscard]] __host__ __device__ Count end_of(int levels) const {
    return levels == 0 ? 0 : level[levels - 1].end;
  }

  /// Whether the two shallowest levels should become one. One slot is always left free.
  [[nodiscard]] __host__ __device__ bool needs_merge(int unmerged) const {
    return count == max_count || (count > larger(unmerged, 1) &&
                                  level[count - 2].size() < growth * level[count - 1].size());
  }

  __host__ __device__ void drop_empty() {
    int kept = 0;
    for (int i = 0; i < count; ++i) {
      if (level[i].size() > 0) {
        level[kept++] = level[i];
      }
    }
    count = kept;
  }

  /// Where the `index`th of all waiting entries lies, counting level by level.
  [[nodiscard]] __host__ __device__ Count waiting_position(Count index) const {
    int i = 0;
    for (; index >= level[i].size(); ++i) {
      index -= level[i].size();
    }
    return level[i].begin + index;
  }

  /// The same for the entries of the open window.
  [[nodiscard]] __host__ __device__ Count window_position(Count index) const {
    int i = 0;
    for (; index >= level[i].window_size(); ++i) {
      index -= level[i].window_size();
    }
    return level[i].window_begin + index;
  }
};

}  // namespace gpusssp::collective::detail
