#pragma once

// A stable merge sort by a block or a grid. CUB sorts runs of up to a tile; then each pass merges
// the runs two by two, with all blocks at work and one barrier at its end.

#include <gpusssp/collective/group.cuh>

#include <cstdint>
#include <utility>

#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_store.cuh>
#include <cuda/cmath>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/functional>

#include <gpusssp/collective/detail/tile.cuh>
#include <gpusssp/collective/merge.cuh>

namespace gpusssp::collective {

/// Shared memory for `sort_by_key`. Its members are not part of the interface.
template <class Key, int BlockThreads,
          int ItemsPerThread =
              detail::items_in_tile(BlockThreads, sizeof(Key) + sizeof(detail::Source),
                                    detail::larger(sizeof(Key), sizeof(detail::Source)))>
union SortStorage {
  static constexpr int tile_items = BlockThreads * ItemsPerThread;
  static_assert(std::in_range<detail::Source>(tile_items));
  static_assert(cuda::std::has_single_bit(unsigned{BlockThreads}),
                "sort_by_key needs a block whose size is a power of two");

  using Load = cub::BlockLoad<Key, BlockThreads, ItemsPerThread, cub::BLOCK_LOAD_TRANSPOSE>;
  using Sort = cub::BlockMergeSort<Key, BlockThreads, ItemsPerThread, detail::Source>;
  using Store = cub::BlockStore<Key, BlockThreads, ItemsPerThread, cub::BLOCK_STORE_TRANSPOSE>;

  Load::TempStorage load;
  Sort::TempStorage sort;
  Store::TempStorage store;
  cuda::std::array<detail::Source, tile_items> sources;
  MergeStorage<Key, BlockThreads> merge;
};

namespace detail {

/// A sort starts from 2^passes runs of one length, so that no pass has a run left over.
struct SortPlan {
  int passes;
  Count run_length;
};

[[nodiscard]] __host__ __device__ constexpr SortPlan plan_sort(Count count, Count tile_items) {
  const auto last = larger<Count>(count - 1, 0);
  const int passes = cuda::std::bit_width(static_cast<std::uint64_t>(last / tile_items));
  return {.passes = passes, .run_length = (last >> passes) + 1};
}

/// Picks by value: to pick a reference would force both into local memory.
template <class Keys, class Values>
[[nodiscard]] __device__ Pairs<Keys, Values> pick(bool first, Pairs<Keys, Values> a,
                                                  Pairs<Keys, Values> b) {
  return {first ? a.keys : b.keys, first ? a.values : b.values, a.count};
}

/// The block sorts a tile of keys, and leaves in `storage.sources` where each came from.
template <class Key, int BlockThreads, int ItemsPerThread, class Keys, class Less>
__device__ void sort_tile(SortStorage<Key, BlockThreads, ItemsPerThread>& storage, Keys in,
                          int count, Keys out, Less less) {
  using Storage = SortStorage<Key, BlockThreads, ItemsPerThread>;
  const int first = tile_rank<BlockThreads>() * ItemsPerThread;
  Key keys[ItemsPerThread]{};      // NOLINT(*-avoid-c-arrays): CUB takes nothing else.
  Source sources[ItemsPerThread];  // NOLINT(*-avoid-c-arrays)
#pragma unroll
  for (int item = 0; item < ItemsPerThread; ++item) {
    sources[item] = static_cast<Source>(first + item);
  }

  typename Storage::Load(storage.load).Load(in, keys, count);
  __syncthreads();  // Frees the storage for the sort.
  // CUB pads a thread's keys with the largest of them, which it seeks from the last argument on.
  typename Storage::Sort(storage.sort).StableSort(keys, sources, less, count, keys[0]);
  __syncthreads();  // Frees it for the store.
  typename Storage::Store(storage.store).Store(out, keys, count);
  __syncthreads();  // Frees it for the sources.
#pragma unroll
  for (int item = 0; item < ItemsPerThread; ++item) {
    storage.sources[first + item] = sources[item];
  }
  __syncthreads();  // Publishes the sources.
}

/// The block sorts the run in `data`, either in place or into `spare`.
template <class Key, int BlockThreads, int ItemsPerThread, class Run, class Less>
__device__ void sort_run(SortStorage<Key, BlockThreads, ItemsPerThread>& storage, const Run& data,
                         const Run& spare, bool in_place, Less less) {
  using Value = ValueOf<decltype(data.values)>;
  const auto count = static_cast<int>(data.count);
  if (in_place) {
    // Values cannot be gathered onto themselves. The barriers of `sort_tile` publish this copy.
    copy_tile<BlockThreads, ItemsPerThread>(
        count, [&](int i) -> Value { return data.values[i]; },
        [&](int i, const Value& value) { spare.values[i] = value; });
  }
  const Run from = pick(in_place, spare, data);
  const Run out = pick(in_place, data, spare);
  sort_tile(storage, data.keys, count, out.keys, less);
  copy_tile<BlockThreads, ItemsPerThread>(
      count, [&](int i) -> Value { return from.values[storage.sources[i]]; },
      [&](int i, const Value& value) { out.values[i] = value; });
  __syncthreads();  // Frees the sources.
}

/// Does this block's part in `merges` merges, each of two neighbouring runs.
template <class Group, class Storage, class Runs, class Less>
__device__ void merge_runs(const Group& group, Storage& storage, const Runs& in, const Runs& out,
                           Count run_length, int merges, Less less) {
  // No share spans two merges: its block would search twice, and all others would wait for it.
  const int blocks = collective::num_blocks(group);
  const int shares = larger(blocks / merges, 1);
  const Count length = share_length(2 * run_length, shares);
  for (int job = collective::block_rank(group); job < merges * shares; job += blocks) {
    const Count merge = job / shares;
    const Interval a = piece(in.count, run_length, 2 * merge);
    const Interval b = piece(in.count, run_length, (2 * merge) + 1);
    const Interval both{.begin = a.begin, .end = b.end};
    merge_share(storage, in.slice(a), in.slice(b), out.slice(both),
                piece(both.size(), length, job % shares), less);
  }
}

}  // namespace detail

/// Sorts `keys`, and `values` along with them. Equal keys keep their order.
/// `spare_keys` and `spare_values` have room for `count` elements, and are overwritten.
template <BlockOrGrid Group, class Key, int BlockThreads, int ItemsPerThread, class Keys,
          class Values, class Less = cuda::std::less<>>
__device__ void sort_by_key(const Group& group,
                            SortStorage<Key, BlockThreads, ItemsPerThread>& storage, Keys keys,
                            Values values, Count count, Keys spare_keys, Values spare_values,
                            Less less = {}) {
  detail::assert_block_shape<BlockThreads>();
  const detail::Pairs<Keys, Values> data{keys, values, count};
  const detail::Pairs<Keys, Values> spare{spare_keys, spare_values, count};
  auto [passes, run_length] = detail::plan_sort(count, Count{BlockThreads} * ItemsPerThread);

  // Every pass changes sides, so the runs start on the side that makes the last pass end in `data`.
  for (Count run = collective::block_rank(group); run * run_length < count;
       run += collective::num_blocks(group)) {
    const detail::Interval part = detail::piece(count, run_length, run);
    detail::sort_run(storage, data.slice(part), spare.slice(part), passes % 2 == 0, less);
  }
  group.sync();  // Publishes the runs.

  for (; passes > 0; --passes, run_length *= 2) {
    const bool in_data = passes % 2 == 0;
    detail::merge_runs(group, storage.merge, detail::pick(in_data, data, spare),
                       detail::pick(in_data, spare, data), run_length, 1 << (passes - 1), less);
    group.sync();  // Publishes runs of twice the length.
  }
}

}  // namespace gpusssp::collective
