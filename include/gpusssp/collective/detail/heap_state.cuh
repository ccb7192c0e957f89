#pragma once

#include <gpusssp/collective/group.cuh>

#include <cstdint>

#include <cuda/std/array>

#include <gpusssp/collective/detail/heap_buckets.cuh>
#include <gpusssp/collective/detail/heap_levels.cuh>
#include <gpusssp/collective/detail/heap_top.cuh>

namespace gpusssp::collective {

/// A few kilobytes of global memory through which the blocks of a bucket heap agree.
/// Its members are not part of the interface.
template <class Key>
struct HeapCounters {
  /// While one is written, slow blocks may still read the one before, so a third is being reset.
  cuda::std::array<detail::TopCounters<Key>, 3> generations;
  cuda::std::array<std::uint64_t, detail::HeapBuckets<Key>::count> bucket_sizes;
};

/// How many keys, and how many values, a bucket heap of `capacity` needs: its levels, and two top
/// buffers that are read and written in turn.
[[nodiscard]] __host__ __device__ constexpr Count heap_array_size(Count capacity) {
  return 3 * capacity;
}

/// A bucket heap's global memory. None of it needs initialising.
template <class Key, class Value>
struct HeapMemory {
  /// `heap_array_size(capacity)` elements each.
  Key* keys;
  Value* values;
  Count capacity;
  HeapCounters<Key>* counters;
  /// `copy_if_scratch_size` elements.
  Count* scratch;
};

/// Shared memory in which every block keeps the same picture of a bucket heap, from first use to
/// last. Its members are not part of the interface.
template <class Key>
struct HeapState {
  detail::HeapLevels<Key> levels;
  Count top_size;
  Count size;
  /// How many entries rounds have carried along in the top buffer since it last sank.
  Count carried;
  Key min_key;
  Key max_key;
  /// Counts rounds modulo 6, which picks both a top buffer and a generation of counters.
  unsigned turn;
  unsigned merges;
  bool overflowed;
};

namespace detail {

template <class Key, class Value>
[[nodiscard]] __device__ Count top_offset(const HeapMemory<Key, Value>& memory, unsigned turn) {
  return turn % 2 == 0 ? memory.capacity : 2 * memory.capacity;
}

/// One thread of the block changes its state.
template <class Change>
__device__ void update(Change change) {
  __syncthreads();  // Everyone has read the old state.
  if (thread_rank() == 0) {
    change();
  }
  __syncthreads();  // Publishes the new one.
}

/// By one thread: derives the whole heap's size and bounds from its parts.
template <class Key>
__device__ void summarize(HeapState<Key>& state, const TopCounters<Key>& top, Count capacity) {
  state.levels.drop_empty();
  state.overflowed = static_cast<Count>(top.size) > capacity;
  state.top_size = smaller(static_cast<Count>(top.size), capacity);
  state.size = state.top_size;
  state.min_key = top.min_key;
  state.max_key = state.levels.count == 0 ? top.max_key : larger(state.max_key, top.max_key);
  for (int i = 0; i < state.levels.count; ++i) {
    state.size += state.levels.level[i].size();
    state.min_key = smaller(state.min_key, state.levels.level[i].front);
  }
}

}  // namespace detail
}  // namespace gpusssp::collective
