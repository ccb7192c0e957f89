#pragma once

// A block compacts an array in shared memory by a stencil. Two source files do it, so that they
// instantiate the same templates: these must link, with and without relocatable device code.

#include <gpusssp/collective/copy_if.cuh>

#include <cooperative_groups.h>
#include <cuda/std/array>
#include <cuda/std/functional>

namespace gpusssp::test {

inline constexpr int compaction_threads = 128;
inline constexpr int compaction_items = 1000;

struct CompactionRow {
  cuda::std::array<int, compaction_items> items;
  cuda::std::array<bool, compaction_items> stencil;
  /// The count as each thread learnt it.
  cuda::std::array<collective::Count, compaction_threads> counts;
};

__device__ inline void compact_row(CompactionRow& row) {
  __shared__ cuda::std::array<int, compaction_items> items;
  __shared__ collective::CopyIfStorage<int, compaction_threads> storage;
  const auto block = cooperative_groups::this_thread_block();
  for (auto i = threadIdx.x; i < compaction_items; i += compaction_threads) {
    items[i] = row.items[i];
  }
  __syncthreads();  // Publishes the items.

  const collective::Count count =
      collective::copy_if(block, storage, items.data(), row.stencil.data(), compaction_items,
                          items.data(), cuda::std::identity{});

  row.counts[threadIdx.x] = count;
  for (collective::Count i = threadIdx.x; i < count; i += compaction_threads) {
    row.items[i] = items[i];
  }
}

/// A kernel of the other source file, which gives each block a row.
__global__ void compact_rows_elsewhere(CompactionRow* rows);

/// A function of the other source file, which only relocatable device code can call.
__device__ void compact_row_elsewhere(CompactionRow& row);

}  // namespace gpusssp::test
