#pragma once

// Appending to a bucket heap's top buffer. One counter takes about one atomic per nanosecond, so a
// warp gathers entries in shared memory first, and at the end a block reserves for all its warps.

#include <gpusssp/collective/group.cuh>

#include <cstdint>

#include <cooperative_groups/reduce.h>
#include <cub/warp/warp_scan.cuh>
#include <cuda/std/array>
#include <cuda/std/limits>

#include <gpusssp/collective/detail/atomic.cuh>
#include <gpusssp/collective/detail/tile.cuh>

namespace gpusssp::collective::detail {

/// Describes one generation of the top buffer.
template <class Key>
struct alignas(32) TopCounters {
  /// Counts the entries that found no room too.
  std::uint64_t size;
  /// How many of them were in the generation before.
  std::uint64_t carried;
  Key min_key;
  Key max_key;

  [[nodiscard]] __host__ __device__ static constexpr TopCounters empty() {
    return {0, 0, cuda::std::numeric_limits<Key>::max(), 0};
  }
};

template <class Key, class Value, int BlockThreads>
struct TopStaging {
  static constexpr int warps = BlockThreads / warp_threads;
  /// A warp empties its part as soon as another entry from each lane might not fit.
  static constexpr int warp_capacity = (sizeof(Key) + sizeof(Value) <= 8 ? 4 : 2) * warp_threads;

  struct WarpTotals {
    unsigned staged;
    unsigned carried;
    Key min_key;
    Key max_key;
  };

  struct WarpEntries {
    cuda::std::array<Key, warp_capacity> keys;
    cuda::std::array<Value, warp_capacity> values;
  };

  cuda::std::array<WarpEntries, warps> entries;
  cuda::std::array<WarpTotals, warps> totals;
  cuda::std::array<std::uint64_t, warps> positions;
  cub::WarpScan<unsigned>::TempStorage scan;
};

/// Where a generation of the top buffer goes.
template <class Key, class Value>
struct TopBuffer {
  Key* keys;
  Value* values;
  TopCounters<Key>* counters;
  std::uint64_t capacity;
};

/// One warp's appender. All its lanes make every call.
template <class Key, class Value, int BlockThreads>
class TopWriter {
 public:
  using Staging = TopStaging<Key, Value, BlockThreads>;
  using Buffer = TopBuffer<Key, Value>;

  __device__ explicit TopWriter(Staging& staging, int warp)
      : staging_(&staging), entries_(&staging.entries[warp]) {}

  /// Adds an entry from each lane that has one. `buffer()` is asked for only when it is needed.
  template <class BufferOf>
  __device__ void append(bool present, Key key, const Value& value, BufferOf buffer) {
    const unsigned lanes = __ballot_sync(all_lanes, present);
    if (present) {
      const unsigned slot = staged_ + __popc(lanes & ((1U << lane_rank()) - 1));
      entries_->keys[slot] = key;
      entries_->values[slot] = value;
    }
    staged_ += __popc(lanes);
    if (staged_ > Staging::warp_capacity - warp_threads) [[unlikely]] {
      const Buffer to = buffer();
      const std::uint64_t position = lane_rank() == 0 ? fetch_add(to.counters->size, staged_) : 0;
      bound_keys();
      write(to, __shfl_sync(all_lanes, position, 0));
    }
  }

  /// By the whole block: writes what is still staged, and adds to the counters.
  __device__ void finish(const Buffer& to, unsigned carried_by_lane) {
    bound_keys();
    const auto mine = reduce_lanes({staged_, carried_by_lane, min_key_, max_key_});
    if (lane_rank() == 0) {
      staging_->totals[warp_rank()] = mine;
    }
    __syncthreads();  // Publishes each warp's totals.
    if (uniform(warp_rank()) == 0) {
      reserve_for_block(to);
    }
    __syncthreads();  // Publishes each warp's position.
    write(to, staging_->positions[warp_rank()]);
  }

 private:
  using WarpTotals = Staging::WarpTotals;

  /// Reduces all but `staged`.
  [[nodiscard]] __device__ static WarpTotals reduce_lanes(const WarpTotals& lane) {
    namespace cg = cooperative_groups;
    const auto warp = cg::tiled_partition<warp_threads>(cg::this_thread_block());
    return {lane.staged, cg::reduce(warp, lane.carried, cg::plus<unsigned>()),
            cg::reduce(warp, lane.min_key, cg::less<Key>()),
            cg::reduce(warp, lane.max_key, cg::greater<Key>())};
  }

  __device__ void reserve_for_block(const Buffer& to) {
    const bool has_warp = lane_rank() < Staging::warps;
    const WarpTotals of_warp = has_warp
                                   ? staging_->totals[lane_rank()]
                                   : WarpTotals{0, 0, cuda::std::numeric_limits<Key>::max(), 0};
    unsigned before = 0;
    unsigned staged = 0;
    cub::WarpScan<unsigned>(staging_->scan).ExclusiveSum(of_warp.staged, before, staged);
    const std::uint64_t position =
        lane_rank() == 0 && staged > 0 ? fetch_add(to.counters->size, staged) : 0;

    const WarpTotals block = reduce_lanes(of_warp);
    if (lane_rank() == 0 && block.min_key <= block.max_key) {
      fetch_min(to.counters->min_key, block.min_key);
      fetch_max(to.counters->max_key, block.max_key);
      fetch_add(to.counters->carried, block.carried);
    }
    const std::uint64_t first = __shfl_sync(all_lanes, position, 0);
    if (has_warp) {
      staging_->positions[lane_rank()] = first + before;
    }
  }

  __device__ void bound_keys() {
    __syncwarp();  // Publishes the staged entries.
#pragma unroll 1
    for (unsigned i = lane_rank(); i < staged_; i += warp_threads) {
      min_key_ = smaller(min_key_, entries_->keys[i]);
      max_key_ = larger(max_key_, entries_->keys[i]);
    }
  }

  __device__ void write(const Buffer& to, std::uint64_t position) {
#pragma unroll 1
    for (unsigned i = lane_rank(); i < staged_ && position + i < to.capacity; i += warp_threads) {
      to.keys[position + i] = entries_->keys[i];
      to.values[position + i] = entries_->values[i];
    }
    __syncwarp();  // Frees their slots.
    staged_ = 0;
  }

  Staging* staging_;
  Staging::WarpEntries* entries_;
  unsigned staged_ = 0;
  Key min_key_ = cuda::std::numeric_limits<Key>::max();
  Key max_key_ = 0;
};

}  // namespace gpusssp::collective::detail
