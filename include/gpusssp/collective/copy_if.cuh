#pragma once

// A stable compaction by a block or a grid. The group moves over the input in waves of one tile to
// a block. Each block packs what it keeps into shared memory; after a barrier it knows what the
// blocks before it kept, and so where to write. A wave is read before any of it is overwritten,
// which is what lets the output trail the input in the same array.

#include <gpusssp/collective/group.cuh>

#include <cassert>

#include <cub/block/block_scan.cuh>
#include <cub/util_type.cuh>
#include <cuda/cmath>
#include <cuda/std/array>
#include <cuda/std/functional>

#include <gpusssp/collective/detail/tile.cuh>
#include <gpusssp/collective/reduce.cuh>

namespace gpusssp::collective {
namespace detail {

/// How many elements a wave keeps: in the blocks before this one, and in all.
struct WaveCounts {
  int before;
  int total;

  [[nodiscard]] __device__ WaveCounts operator+(WaveCounts other) const {
    return {.before = before + other.before, .total = total + other.total};
  }
};

}  // namespace detail

/// Shared memory for `copy_if` of elements of type `T`. Its members are not part of the interface.
template <class T, int BlockThreads,
          int ItemsPerThread = detail::items_in_tile(BlockThreads, sizeof(T), sizeof(T))>
struct CopyIfStorage {
  static constexpr int tile_items = BlockThreads * ItemsPerThread;
  static_assert(ItemsPerThread <= 32, "a thread's verdicts are the bits of one word");

  using Scan = cub::BlockScan<int, BlockThreads, cub::BLOCK_SCAN_WARP_SCANS>;

  Scan::TempStorage scan;
  ReduceStorage<detail::WaveCounts, BlockThreads> counts;
  cub::Uninitialized<cuda::std::array<T, tile_items>> kept;
};

/// How many `Count`s in global memory `copy_if` needs as scratch, for a group of `blocks`.
[[nodiscard]] __host__ __device__ constexpr Count copy_if_scratch_size(int blocks) {
  return Count{2} * blocks;  // A block may be one wave ahead of those that read its count.
}

namespace detail {

/// One thread's items of a tile. A warp holds consecutive elements, an item at a time across its
/// lanes, so that its loads coalesce and a ballot ranks them in order.
template <class T, int BlockThreads, int ItemsPerThread>
class WarpStripedTile {
 public:
  using Storage = CopyIfStorage<T, BlockThreads, ItemsPerThread>;

  template <class In>
  __device__ void load(In first, Interval tile) {
    begin_ = tile.begin;
    count_ = static_cast<int>(tile.size());
    const In in = first + begin_;
#pragma unroll
    for (int item = 0; item < ItemsPerThread; ++item) {
      if (position(item) < count_) {
        items_[item] = in[position(item)];
      }
    }
  }

  /// A bit for each item, set where `keep(index, element)` holds.
  template <class Keep>
  [[nodiscard]] __device__ unsigned judge(Keep keep) const {
    unsigned verdicts = 0;
#pragma unroll
    for (int item = 0; item < ItemsPerThread; ++item) {
      if (position(item) < count_ && keep(begin_ + position(item), items_[item])) {
        verdicts |= 1U << item;
      }
    }
    return verdicts;
  }

  /// The block packs the items with a verdict into `storage.kept`, and learns their number.
  [[nodiscard]] __device__ int pack(Storage& storage, unsigned verdicts) const {
    const unsigned warp = all_lanes >> (warp_threads - lanes());
    const unsigned lanes_before = (1U << lane_rank()) - 1;
    int next = 0;
    int kept = 0;
    typename Storage::Scan(storage.scan).ExclusiveSum(__popc(verdicts), next, kept);
    next = __shfl_sync(warp, next, 0);
#pragma unroll
    for (int item = 0; item < ItemsPerThread; ++item) {
      const bool keeps = ((verdicts >> item) & 1U) != 0;
      const unsigned keepers = __ballot_sync(warp, static_cast<int>(keeps));
      if (keeps) {
        storage.kept.Alias()[next + __popc(keepers & lanes_before)] = items_[item];
      }
      next += __popc(keepers);
    }
    return kept;
  }

 private:
  /// The last warp of a block may be short.
  [[nodiscard]] __device__ static int lanes() {
    return BlockThreads % warp_threads == 0
               ? warp_threads
               : smaller(warp_threads, BlockThreads - (warp_rank() * warp_threads));
  }

  [[nodiscard]] __device__ static int position(int item) {
    const auto lane = static_cast<int>(lane_rank());
    return (warp_rank() * warp_threads * ItemsPerThread) + lane + (item * lanes());
  }

  cuda::std::array<T, ItemsPerThread> items_{};
  Count begin_ = 0;
  int count_ = 0;
};

/// Tells the group that this block keeps `kept` elements of a wave, and learns what others keep.
template <class Group, int BlockThreads>
[[nodiscard]] __device__ WaveCounts count_wave(const Group& group,
                                               ReduceStorage<WaveCounts, BlockThreads>& storage,
                                               int kept, Count wave, Count* scratch) {
  const int blocks = collective::num_blocks(group);
  const int rank = collective::block_rank(group);
  if (blocks == 1) {
    __syncthreads();  // Publishes the packed tile.
    return {.before = 0, .total = kept};
  }
  assert(scratch != nullptr);
  Count* kept_by = scratch + ((wave % 2) * blocks);
  if (thread_rank() == 0) {
    kept_by[rank] = kept;
  }
  group.sync();  // Publishes the packed tile, every block's count, and that the wave has been read.

  WaveCounts counts{};
  for (int block = thread_rank(); block < blocks; block += BlockThreads) {
    const auto count = static_cast<int>(kept_by[block]);
    counts = counts + WaveCounts{.before = block < rank ? count : 0, .total = count};
  }
  return reduce_threads(storage, counts, BlockThreads, cuda::std::plus<>{});
}

/// Copies the elements for which `keep(index, element)` holds.
template <class Group, class T, int BlockThreads, int ItemsPerThread, class In, class Out,
          class Keep>
__device__ Count compact(const Group& group,
                         CopyIfStorage<T, BlockThreads, ItemsPerThread>& storage, In first,
                         Count count, Out out, Keep keep, Count* scratch) {
  assert_block_shape<BlockThreads>();
  const int blocks = collective::num_blocks(group);
  const int rank = collective::block_rank(group);
  const Count length = smaller(share_length(count, blocks), Count{BlockThreads} * ItemsPerThread);

  WarpStripedTile<T, BlockThreads, ItemsPerThread> tile;
  tile.load(first, piece(count, length, rank));
  Count written = 0;
  for (Count wave = 0; wave * blocks * length < count; ++wave) {
    // The scan's barrier also frees the tile that the last wave packed.
    const int kept = tile.pack(storage, tile.judge(keep));
    // The next wave's loads are in flight while the group waits and writes.
    tile.load(first, piece(count, length, ((wave + 1) * blocks) + rank));
    const WaveCounts counts = count_wave(group, storage.counts, kept, wave, scratch);

    const Out to = out + (written + counts.before);
#pragma unroll 4
    for (int i = thread_rank(); i < kept; i += BlockThreads) {
      to[i] = storage.kept.Alias()[i];
    }
    written += counts.total;
  }
  group.sync();  // Publishes the output.
  return written;
}

}  // namespace detail

/// Copies, in order, the elements for which `predicate` holds, and returns their number to every
/// thread. The predicate sees each element once. The output may overlap the input if it starts no
/// later. `scratch` has `copy_if_scratch_size` elements; one block needs none.
template <BlockOrGrid Group, class T, int BlockThreads, int ItemsPerThread, class In, class Out,
          class Predicate>
__device__ Count copy_if(const Group& group,
                         CopyIfStorage<T, BlockThreads, ItemsPerThread>& storage, In first,
                         Count count, Out out, Predicate predicate, Count* scratch = nullptr) {
  const auto keep = [&](Count /*index*/, const T& element) { return predicate(element); };
  return detail::compact(group, storage, first, count, out, keep, scratch);
}

/// `copy_if` that keeps `first[i]` where `predicate(stencil[i])` holds.
template <BlockOrGrid Group, class T, int BlockThreads, int ItemsPerThread, class In, class Stencil,
          class Out, class Predicate>
__device__ Count copy_if(const Group& group,
                         CopyIfStorage<T, BlockThreads, ItemsPerThread>& storage, In first,
                         Stencil stencil, Count count, Out out, Predicate predicate,
                         Count* scratch = nullptr) {
  const auto keep = [&](Count index, const T& /*element*/) {
    return predicate(static_cast<detail::ValueOf<Stencil>>(stencil[index]));
  };
  return detail::compact(group, storage, first, count, out, keep, scratch);
}

}  // namespace gpusssp::collective
