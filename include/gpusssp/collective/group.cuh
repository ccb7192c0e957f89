#pragma once

// The groups that run a collective, and the contract that all collectives share:
//
// - Every thread of the group makes the call, with the same arguments.
// - Blocks are one-dimensional, with as many threads as the storage's type says.
// - The input is visible to the whole group before the call.
// - The call ends with the group synchronised: its output is visible, and its storage and scratch
//   may be reused at once.

#include <gpusssp/collective/detail/require_cuda.cuh>

#include <cassert>
#include <concepts>
#include <cstdint>

#include <cooperative_groups.h>

namespace gpusssp::collective {

/// A number of elements, or a position among them.
using Count = std::int64_t;

/// Whole blocks that can wait for each other, such as a `grid_group`. Its `sync()` is a barrier for
/// all their threads, and orders their earlier writes before their later reads.
template <class G>
concept GroupOfBlocks = requires(const G& group) {
  group.sync();
  { group.num_blocks() } -> std::integral;
  { group.block_rank() } -> std::integral;
};

template <class G>
concept BlockOrGrid = std::same_as<G, cooperative_groups::thread_block> || GroupOfBlocks<G>;

/// How many blocks `group` has.
template <BlockOrGrid Group>
[[nodiscard]] __device__ int num_blocks([[maybe_unused]] const Group& group) {
  if constexpr (GroupOfBlocks<Group>) {
    return static_cast<int>(group.num_blocks());
  } else {
    return 1;
  }
}

/// Which block of `group` the calling thread is in.
template <BlockOrGrid Group>
[[nodiscard]] __device__ int block_rank([[maybe_unused]] const Group& group) {
  if constexpr (GroupOfBlocks<Group>) {
    return static_cast<int>(group.block_rank());
  } else {
    return 0;
  }
}

namespace detail {

inline constexpr int warp_threads = 32;
inline constexpr int max_block_threads = 1024;
inline constexpr unsigned all_lanes = 0xffffffffU;

/// Read anew each time. Otherwise the compiler hoists every address that follows from it out of a
/// persistent kernel's main loop, and then spills what the loop needs.
[[nodiscard]] __device__ inline int thread_rank() {
  int rank = 0;  // NOLINT(misc-const-correctness): the instruction writes it
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(rank));
  __builtin_assume(rank >= 0 && rank < max_block_threads);
  return rank;
}

/// For a tile's inner loops. They gain from that hoisting, which a smaller block can afford.
template <int BlockThreads>
[[nodiscard]] __device__ int tile_rank() {
  return BlockThreads < max_block_threads ? static_cast<int>(threadIdx.x) : thread_rank();
}

[[nodiscard]] __device__ inline int warp_rank() {
  return static_cast<int>(static_cast<unsigned>(thread_rank()) / warp_threads);
}

/// By a whole warp, whose lanes agree on `value`. The shuffle tells the compiler so. One loop that
/// it cannot see them leave together makes it guard every vote and shuffle in the loops around it.
[[nodiscard]] __device__ inline int uniform(int value) {
  return __shfl_sync(all_lanes, value, 0);
}

/// By the block: a barrier that counts the threads in which it holds.
[[nodiscard]] __device__ inline int count_in_block(bool holds) {
  return uniform(__syncthreads_count(holds ? 1 : 0));
}

[[nodiscard]] __device__ inline unsigned lane_rank() {
  return threadIdx.x % warp_threads;
}

template <int BlockThreads>
__device__ void assert_block_shape() {
  assert(blockDim.x == BlockThreads && blockDim.y == 1 && blockDim.z == 1);
}

}  // namespace detail
}  // namespace gpusssp::collective
