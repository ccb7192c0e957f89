#pragma once

#include <cstdint>

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>

#include <gpusssp/collective/detail/atomic.cuh>

#include "device/kernel/shape.hpp"

namespace gpusssp::detail::gpu {

namespace cg = cooperative_groups;

using collective::detail::all_lanes;
using collective::detail::lane_rank;
using collective::detail::warp_threads;

inline constexpr int block_warps = block_threads / warp_threads;

/// The shuffle tells the compiler that a warp agrees on this, and so on every loop that it bounds.
__device__ inline unsigned warp_in_block() {
  return __shfl_sync(all_lanes, threadIdx.x / warp_threads, 0);
}

/// The blocks that share one search: the whole grid, or in a batch each block by itself.
class Team {
 public:
  __device__ Team(bool whole_grid, std::uint32_t delay_ns)
      : whole_grid_(whole_grid), delay_ns_(delay_ns) {}

  __device__ void sync() const {
    if (whole_grid_) {
      cg::this_grid().sync();
    }
    // After the grid's barrier too: only this one tells the compiler that warps are whole again.
    __syncthreads();
    if (delay_ns_ != 0) {
      __nanosleep((blockIdx.x + (clock() >> 16)) % 3 == 0 ? delay_ns_ : 0);
    }
  }

  /// Which of the launch's teams this is, and how many there are.
  [[nodiscard]] __device__ unsigned index() const { return whole_grid_ ? 0 : blockIdx.x; }
  [[nodiscard]] __device__ unsigned count() const { return whole_grid_ ? 1 : gridDim.x; }

  [[nodiscard]] __device__ unsigned num_blocks() const { return whole_grid_ ? gridDim.x : 1; }
  [[nodiscard]] __device__ unsigned block_rank() const { return whole_grid_ ? blockIdx.x : 0; }
  [[nodiscard]] __device__ unsigned num_threads() const { return num_blocks() * block_threads; }
  [[nodiscard]] __device__ unsigned num_warps() const { return num_blocks() * block_warps; }
  [[nodiscard]] __device__ bool is_leader() const { return block_rank() == 0 && threadIdx.x == 0; }

  /// Neighbouring ranks lie in different blocks, so that a little work reaches every SM.
  [[nodiscard]] __device__ unsigned warp_rank() const {
    return (warp_in_block() * num_blocks()) + block_rank();
  }
  [[nodiscard]] __device__ unsigned thread_rank() const {
    return (warp_rank() * warp_threads) + (threadIdx.x % warp_threads);
  }

 private:
  bool whole_grid_;
  std::uint32_t delay_ns_;
};

__device__ inline auto this_warp() {
  return cg::tiled_partition<warp_threads>(cg::this_thread_block());
}

template <class T>
__device__ T warp_sum(T value) {
  return cg::reduce(this_warp(), value, cg::plus<T>());
}
template <class T>
__device__ T warp_min(T value) {
  return cg::reduce(this_warp(), value, cg::less<T>());
}
template <class T>
__device__ T warp_max(T value) {
  return cg::reduce(this_warp(), value, cg::greater<T>());
}

/// The sum over this lane and those before it.
template <class T>
__device__ T warp_prefix_sum(T value) {
  return cg::inclusive_scan(this_warp(), value);
}

/// A bit for each lane in which it holds.
__device__ inline unsigned lanes_where(bool holds) {
  return __ballot_sync(all_lanes, holds ? 1 : 0);
}

__device__ inline bool any_lane(bool holds) {
  return __any_sync(all_lanes, holds ? 1 : 0) != 0;
}

template <class T>
__device__ T from_lane(T value, unsigned lane) {
  return __shfl_sync(all_lanes, value, static_cast<int>(lane));
}

/// By a warp. The compiler cannot see through a shuffle, so it keeps the value and does not compute
/// it anew at every use, which would lengthen a chain of dependent instructions.
template <class T>
__device__ T in_register(T value) {
  return __shfl_xor_sync(all_lanes, value, 0);
}
template <class T>
__device__ T* in_register(T* global) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): shuffles take integers
  T* kept = reinterpret_cast<T*>(in_register(reinterpret_cast<std::uintptr_t>(global)));
  __builtin_assume(__isGlobal(kept));
  return kept;
}

/// Rounded down.
__device__ inline unsigned log2_of(unsigned positive) {
  return 31 - __clz(static_cast<int>(positive));
}

/// How many of the lanes in `mask` come before this one.
__device__ inline unsigned rank_among(unsigned mask) {
  return __popc(mask & ((1U << lane_rank()) - 1));
}

using collective::detail::fetch_add;
using collective::detail::fetch_max;
using collective::detail::fetch_min;

/// Doubles that are not negative order as their bits do.
__device__ inline void fetch_min(double& value, double operand) {
  fetch_min(reinterpret_cast<std::uint64_t&>(value), __double_as_longlong(operand));
}
__device__ inline void fetch_max(double& value, double operand) {
  fetch_max(reinterpret_cast<std::uint64_t&>(value), __double_as_longlong(operand));
}

/// For a value that other threads may be writing.
template <class T>
__device__ T load_relaxed(T& value) {
  return cuda::atomic_ref<T, cuda::thread_scope_device>(value).load(cuda::memory_order_relaxed);
}
template <class T>
__device__ void store_relaxed(T& value, T desired) {
  cuda::atomic_ref<T, cuda::thread_scope_device>(value).store(desired, cuda::memory_order_relaxed);
}

/// It lies in host memory, so this crosses the bus.
__device__ inline Signal read_signal(Signal& signal) {
  return cuda::atomic_ref<Signal, cuda::thread_scope_system>(signal).load(
      cuda::memory_order_relaxed);
}

}  // namespace gpusssp::detail::gpu
