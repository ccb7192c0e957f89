// A user's kernels for release 646dbd4. The check is that they compile; tests/collective runs such
// calls on a GPU.

#include <array>

#include <cooperative_groups.h>
#include <catch2/catch_test_macros.hpp>
#include <cuda/std/functional>

#include <gpusssp/collective/bucket_heap.cuh>
#include <gpusssp/collective/copy_if.cuh>
#include <gpusssp/collective/merge.cuh>
#include <gpusssp/collective/merge_path.cuh>
#include <gpusssp/collective/reduce.cuh>
#include <gpusssp/collective/sort.cuh>

namespace gpusssp::test {
namespace {

namespace cg = cooperative_groups;
using collective::Count;

struct IsSmall {
  __host__ __device__ bool operator()(int i) const { return i < 4; }
};

[[maybe_unused]] __global__ void released_algorithms(int* a, int* b, int* out, Count count,
                                                     Count* scratch) {
  __shared__ union {
    collective::MergeStorage<int, 32, 1> merge;
    collective::SortStorage<int, 32, 1> sort;
    collective::CopyIfStorage<int, 32, 1> copy;
    collective::ReduceStorage<Count, 32> reduce;
  } storage;
  const auto grid = cg::this_grid();
  const auto block = cg::this_thread_block();
  const cuda::std::identity keep;
  const cuda::std::plus<> plus;
  collective::merge(grid, storage.merge, a, count, b, count, out);
  collective::merge_by_key(block, storage.merge, a, b, count, b, a, count, out, out + count,
                           cuda::std::greater<>());
  collective::sort_by_key(block, storage.sort, a, b, count, out, out + count);
  count = collective::copy_if(grid, storage.copy, a, count, out, keep, scratch);
  count = collective::copy_if(block, storage.copy, a, b, count, out, keep);
  count = collective::reduce(grid, storage.reduce, a, count, 0, plus, scratch);
  count = collective::reduce(block, storage.reduce, count, plus);
  count = collective::warp_merge_path(a, count, b, count, count);
  *scratch = collective::warp_partition_point(0, count, [&](Count i) { return a[i] < 0; }) +
             collective::num_blocks(grid) + collective::block_rank(grid);
}

[[maybe_unused]] __global__ void released_heap(unsigned* keys, int* values,
                                               collective::HeapCounters<unsigned>* counters,
                                               Count* scratch) {
  using Heap = collective::BucketHeap<unsigned, int, 32>;
  __shared__ collective::HeapState<unsigned> state;
  __shared__ union {
    Heap::RoundStorage round;
    Heap::SinkStorage sink;
  } storage;
  const auto block = cg::this_thread_block();
  const Heap heap(collective::HeapMemory<unsigned, int>{keys, values, 64, counters, scratch},
                  state);
  heap.initialize(block);
  if (heap.rescanned() > heap.top_size()) {
    heap.sink(block, storage.sink, [](unsigned key, int /*value*/) { return key > 0; });
  }
  auto round = heap.begin_round(block, storage.round, heap.key_at_rank(1, heap.max_key()));
  while (round.has_more()) {
    const auto entry = round.extract();
    round.insert(entry.present, entry.key + 1, entry.value);
  }
  heap.end_round(block, round);
  if (heap.overflowed()) {
    heap.clear();
  }
  *scratch = heap.size() + heap.min_key() + heap.sorted_levels();
}

}  // namespace

TEST_CASE("released: the collectives' host functions", "[release]") {
  const std::array a{1, 3, 5};
  const std::array b{2, 4, 6};
  CHECK(collective::merge_path(a.data(), 3, b.data(), 3, 3) == 2);
  CHECK(collective::partition_point(0, 9, IsSmall()) == 4);
  CHECK(collective::heap_array_size(64) >= 64);
  CHECK(collective::copy_if_scratch_size(4) >= 4);
  CHECK(collective::reduce_scratch_size(4) >= 4);
}

}  // namespace gpusssp::test
