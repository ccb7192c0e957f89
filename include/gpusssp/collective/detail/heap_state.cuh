#pragma once

#include <gpusssp/collective/group.cuh>

#include <cstdint>

#include <cuda/std/array>

#include <gpusssp/collective/detail/heap_levels.cuh>
#include <gpusssp/collective/detail/heap_top.cuh>

namespace gpusssp::collective {

/// A few words of global memory through which the blocks of a bucket heap agree.
/// Its members are not part of the interface.
template <class Key>
struct HeapCounters {
  /// While one is written, slow blocks may still read the one before, so a third is being reset.
  cuda::std::array<detail::TopCounters<Key>, 3> generations;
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
  bool overflowed;
};

}  // namespace gpusssp::collective
