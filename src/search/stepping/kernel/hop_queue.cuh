#pragma once

#include <cuda/std/array>

#include "device/kernel/host_device.hpp"
#include "device/kernel/team.cuh"

namespace gpusssp::detail::gpu {

/// The vertices that a warp will visit itself before the next barrier: a ring in shared memory.
/// All lanes make every call.
template <class Key>
class HopQueue {
 public:
  static constexpr unsigned capacity = 64;

  struct Entry {
    Key key;
    Vertex vertex;
  };
  struct Ring {
    cuda::std::array<Key, capacity> keys;
    cuda::std::array<Vertex, capacity> vertices;
  };
  /// Of the whole block.
  struct Storage {
    cuda::std::array<Ring, block_warps> rings;
    cuda::std::array<unsigned, block_warps> sizes;
  };
  /// What the block's queues held when they were shared out.
  struct Load {
    unsigned total;
    unsigned longest;
  };

  __device__ explicit HopQueue(Storage& storage)
      : storage_(&storage), own_(&storage.rings[warp_in_block()]) {}

  [[nodiscard]] __device__ unsigned size() const { return size_; }

  /// Takes the lanes' entries as far as there is room, and says whether it took this lane's.
  __device__ bool push(bool present, Entry entry) {
    const unsigned lanes = lanes_where(present);
    const unsigned position = size_ + rank_among(lanes);
    const bool taken = present && position < capacity;
    if (taken) {
      own_->keys[slot(position)] = entry.key;
      own_->vertices[slot(position)] = entry.vertex;
    }
    size_ = smaller(size_ + __popc(lanes), capacity);
    __syncwarp();  // Publishes the entries.
    return taken;
  }

  /// Garbage at positions from `size()` on.
  [[nodiscard]] __device__ Entry operator[](unsigned position) const {
    return {own_->keys[slot(position)], own_->vertices[slot(position)]};
  }

  /// Removes the first `count` entries, or all if there are fewer.
  __device__ void pop(unsigned count) {
    __syncwarp();     // Frees their slots.
    front_ += count;  // An empty ring may start anywhere.
    size_ -= smaller(count, size_);
  }

  /// By the block: deals all its entries out anew, to warp after warp, 2^`shift` at a time. If any
  /// thread says `stop`, they stay where they are and the load is zero.
  [[nodiscard]] __device__ Load share_out(unsigned shift, bool stop) {
    static_assert(block_warps == warp_threads && capacity == 2 * warp_threads);
    const unsigned warp = warp_in_block();
    const Entry front = (*this)[lane_rank()];
    const Entry back = (*this)[lane_rank() + warp_threads];
    if (lane_rank() == 0) {
      storage_->sizes[warp] = size_;
    }
    // Publishes the sizes, and frees all slots.
    if (any_lane(__syncthreads_or(stop ? 1 : 0) != 0)) {
      return {0, 0};
    }
    const unsigned size = storage_->sizes[lane_rank()];
    const Load load{warp_sum(size), warp_max(size)};
    if (size_ > 0) {
      const unsigned index = warp_sum(lane_rank() < warp ? size : 0) + lane_rank();
      deal(lane_rank() < size_, index, shift, front);
      if (size_ > warp_threads) {
        deal(lane_rank() + warp_threads < size_, index + warp_threads, shift, back);
      }
    }
    const unsigned last_turn = load.total & ((block_warps << shift) - 1);
    size_ = ((load.total - last_turn) / block_warps) +
            smaller(last_turn - smaller(last_turn, warp << shift), 1U << shift);
    front_ = 0;
    __syncthreads();  // Publishes the entries, and frees the sizes.
    return load;
  }

 private:
  __device__ void deal(bool present, unsigned index, unsigned shift, Entry entry) const {
    const unsigned hand = index >> shift;
    const unsigned position = ((hand / block_warps) << shift) + index - (hand << shift);
    if (present) {
      storage_->rings[hand % block_warps].keys[position] = entry.key;
      storage_->rings[hand % block_warps].vertices[position] = entry.vertex;
    }
  }

  [[nodiscard]] __device__ unsigned slot(unsigned position) const {
    return (front_ + position) % capacity;
  }

  Storage* storage_;
  Ring* own_;
  unsigned front_ = 0;
  unsigned size_ = 0;
};

}  // namespace gpusssp::detail::gpu
