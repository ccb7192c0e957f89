#pragma once

// A counting sort into a few hundred buckets, by a block or a grid, in two passes. In the first,
// each block counts its share and reserves that much of every bucket. In the second it orders a
// tile at a time in shared memory, so that what goes to one bucket is written together.

#include <gpusssp/collective/group.cuh>

#include <cassert>
#include <cstdint>

#include <cub/block/block_scan.cuh>
#include <cub/util_type.cuh>
#include <cuda/cmath>
#include <cuda/std/array>
#include <cuda/std/utility>

#include <gpusssp/collective/detail/atomic.cuh>
#include <gpusssp/collective/detail/tile.cuh>

namespace gpusssp::collective::detail {

template <class Key, class Value, int Buckets, int BlockThreads>
struct DistributeStorage {
  /// The tables below take a fifth of the room that a tile may have.
  static constexpr int items_per_thread = items_in_tile(BlockThreads, sizeof(Key) + sizeof(Value),
                                                        (sizeof(Key) + sizeof(Value)) * 5 / 4);
  static constexpr int tile_items = BlockThreads * items_per_thread;

  using Scan = cub::BlockScan<Count, BlockThreads, cub::BLOCK_SCAN_WARP_SCANS>;

  Scan::TempStorage scan;
  cuda::std::array<unsigned, Buckets> counts;
  /// Where each bucket starts in the ordered tile, and how far from there it goes in the output.
  cuda::std::array<int, Buckets> starts;
  cuda::std::array<Count, Buckets> offsets;
  cub::Uninitialized<cuda::std::array<Key, tile_items>> keys;
  cub::Uninitialized<cuda::std::array<Value, tile_items>> values;
};

/// A block's part in `distribute`. Each thread keeps the books of a few consecutive buckets.
template <class Key, class Value, int Buckets, int BlockThreads, class BucketOf>
class Distributor {
 public:
  using Storage = DistributeStorage<Key, Value, Buckets, BlockThreads>;

  __device__ Distributor(Storage& storage, BucketOf bucket_of)
      : storage_(&storage), bucket_of_(bucket_of) {
    for_own_buckets([&](int bucket, int /*slot*/) { storage_->counts[bucket] = 0; });
    __syncthreads();  // Publishes the zeros.
  }

  template <class In>
  __device__ void count_tile(const In& tile) const {
    copy_tile<BlockThreads, items>(
        static_cast<int>(tile.count), [&](int i) -> Key { return tile.keys[i]; },
        [&](int /*i*/, Key key) { atomicAdd(&storage_->counts[bucket_of_(key)], 1); });
  }

  /// Takes room within each bucket for what was counted.
  __device__ void reserve(std::uint64_t* totals) {
    for_own_buckets([&](int bucket, int slot) {
      const unsigned count = take_count(bucket);
      next_[slot] = count == 0 ? 0 : static_cast<Count>(fetch_add(totals[bucket], count));
    });
  }

  /// Lays the buckets end to end, once all blocks have reserved.
  __device__ void place_buckets(const std::uint64_t* totals) {
    scan_buckets(
        [&](int bucket) { return static_cast<Count>(totals[bucket]); },
        [&](int /*bucket*/, int slot, Count start, Count /*size*/) { next_[slot] += start; });
  }

  template <class In, class Out>
  __device__ void move_tile(const In& tile, const Out& out) {
    order_tile(tile);
#pragma unroll
    for (int item = 0; item < items; ++item) {
      if (const int i = position(item); i < tile.count) {
        const Key key = storage_->keys.Alias()[i];
        const Count to = storage_->offsets[bucket_of_(key)] + i;
        out.keys[to] = key;
        out.values[to] = storage_->values.Alias()[i];
      }
    }
  }

 private:
  static constexpr int items = Storage::items_per_thread;
  static constexpr int own_buckets = cuda::ceil_div(Buckets, BlockThreads);

  struct Item {
    Key key;
    Value value;
    int bucket;
    unsigned rank_in_bucket;
  };

  template <class In>
  __device__ void order_tile(const In& tile) {
    cuda::std::array<Item, items> mine{};
    const auto for_own_items = [&](auto visit) {
#pragma unroll
      for (int item = 0; item < items; ++item) {
        if (position(item) < tile.count) {
          visit(mine[item], position(item));
        }
      }
    };
    for_own_items([&](Item& item, int i) {
      item.key = tile.keys[i];
      item.value = tile.values[i];
    });
    for_own_items([&](Item& item, int /*i*/) {
      item.bucket = bucket_of_(item.key);
      item.rank_in_bucket = atomicAdd(&storage_->counts[item.bucket], 1);
    });
    __syncthreads();  // Publishes the counts, and frees the tile before.
    scan_buckets([&](int bucket) -> Count { return take_count(bucket); },
                 [&](int bucket, int slot, Count start, Count size) {
                   storage_->starts[bucket] = static_cast<int>(start);
                   storage_->offsets[bucket] = next_[slot] - start;
                   next_[slot] += size;
                 });
    __syncthreads();  // Publishes the starts and offsets.
    for_own_items([&](const Item& item, int /*i*/) {
      const unsigned to = storage_->starts[item.bucket] + item.rank_in_bucket;
      storage_->keys.Alias()[to] = item.key;
      storage_->values.Alias()[to] = item.value;
    });
    __syncthreads();  // Publishes the ordered tile.
  }

  /// Calls `visit(bucket, slot, start, size)`, where `start` sums the sizes of the buckets before.
  template <class SizeOf, class Visit>
  __device__ void scan_buckets(SizeOf size_of, Visit visit) const {
    cuda::std::array<Count, own_buckets> sizes{};
    Count start = 0;
    for_own_buckets([&](int bucket, int slot) { start += sizes[slot] = size_of(bucket); });
    typename Storage::Scan(storage_->scan).ExclusiveSum(start, start);
    for_own_buckets([&](int bucket, int slot) {
      visit(bucket, slot, start, sizes[slot]);
      start += sizes[slot];
    });
  }

  template <class Visit>
  __device__ static void for_own_buckets(Visit visit) {
#pragma unroll
    for (int slot = 0; slot < own_buckets; ++slot) {
      if (const int bucket = (thread_rank() * own_buckets) + slot; bucket < Buckets) {
        visit(bucket, slot);
      }
    }
  }

  [[nodiscard]] __device__ unsigned take_count(int bucket) const {
    return cuda::std::exchange(storage_->counts[bucket], 0);
  }

  [[nodiscard]] __device__ static int position(int item) {
    return thread_rank() + (item * BlockThreads);
  }

  Storage* storage_;
  BucketOf bucket_of_;
  /// Where the block's next entry of each bucket goes.
  cuda::std::array<Count, own_buckets> next_{};
};

/// Copies the pairs of `in` to `out`, which must not overlap it, ordered by `bucket_of(key)` and
/// within a bucket in any order. `totals` is scratch in global memory, an element for each bucket.
template <BlockOrGrid Group, class Key, class Value, int Buckets, int BlockThreads, class In,
          class Out, class BucketOf>
__device__ void distribute(const Group& group,
                           DistributeStorage<Key, Value, Buckets, BlockThreads>& storage,
                           const In& in, const Out& out, BucketOf bucket_of,
                           std::uint64_t* totals) {
  assert_block_shape<BlockThreads>();
  constexpr Count tile_items = DistributeStorage<Key, Value, Buckets, BlockThreads>::tile_items;
  const int rank = collective::block_rank(group);
  const In share =
      in.slice(piece(in.count, share_length(in.count, collective::num_blocks(group)), rank));
  assert(share.count < Count{1} << 32);
  const auto for_each_tile = [&](auto visit) {
    for (Count tile = 0; tile * tile_items < share.count; ++tile) {
      visit(share.slice(piece(share.count, tile_items, tile)));
    }
  };

  for (int bucket = thread_rank(); rank == 0 && bucket < Buckets; bucket += BlockThreads) {
    totals[bucket] = 0;
  }
  Distributor distributor(storage, bucket_of);
  for_each_tile([&](const In& tile) { distributor.count_tile(tile); });
  group.sync();  // Publishes the block's counts, and the zeroed totals.
  distributor.reserve(totals);
  group.sync();  // Publishes the totals.
  distributor.place_buckets(totals);
  for_each_tile([&](const In& tile) { distributor.move_tile(tile, out); });
  group.sync();  // Publishes the output.
}

}  // namespace gpusssp::collective::detail
