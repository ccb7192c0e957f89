#pragma once

// Loads of arcs that tell the caches what is to come.

#include <cstdint>

#include <cuda/cmath>
#include <cuda/std/array>
#include <cuda/std/bit>

#include "gpu/runtime/csr_view.hpp"
#include "gpu/runtime/team.cuh"

namespace gpusssp::detail::gpu {

/// Loads an arc that will not be needed again soon, so that it does not evict the labels from L2.
template <Weight W>
[[nodiscard]] __device__ PackedArc<W> load_once(const PackedArc<W>& arc) {
  if constexpr (sizeof(arc) == sizeof(unsigned long long)) {
    return cuda::std::bit_cast<PackedArc<W>>(
        __ldcs(reinterpret_cast<const unsigned long long*>(&arc)));
  } else {
    const auto* words = reinterpret_cast<const unsigned*>(&arc);
    return cuda::std::bit_cast<PackedArc<W>>(
        cuda::std::array{__ldcs(words), __ldcs(words + 1), __ldcs(words + 2)});
  }
}

inline constexpr unsigned sector_bytes = 32;

template <Weight W>
[[nodiscard]] __host__ __device__ constexpr unsigned leading_sectors(unsigned slots) {
  return cuda::ceil_div(slots * unsigned{sizeof(PackedArc<W>)}, sector_bytes);
}

template <Weight W>
using PrefetchStorage =
    cuda::std::array<std::uint32_t, block_threads * leading_sectors<W>(many_slots)>;

/// Brings a vertex's leading arcs into L1. A prefetch instruction stops at L2, and a load would be
/// waited for, so this copies a word of each sector asynchronously to where nobody reads it.
/// Before sm_80 there is no such copy, and it does nothing.
template <Weight W, unsigned Slots>
class Prefetcher {
  static constexpr unsigned sectors = leading_sectors<W>(Slots);

 public:
  /// By a warp. The shuffle keeps the address in a register, where recomputing it is slow.
  __device__ explicit Prefetcher([[maybe_unused]] PrefetchStorage<W>& storage) {
#if __CUDA_ARCH__ >= 800
    warp_words_ = from_lane(
        static_cast<unsigned>(__cvta_generic_to_shared(&storage[threadIdx.x * sectors])), 0);
#endif
  }

  /// First waits for the lane's copy before, which is a hop old by now.
  __device__ void operator()(const PackedArc<W>* leading_arcs) const {
    wait();
#pragma unroll
    for (unsigned sector = 0; sector < sectors; ++sector) {
      copy_word(warp_words_ + (4 * ((lane_rank() * sectors) + sector)),
                reinterpret_cast<const char*>(leading_arcs) + (sector * sector_bytes));
    }
  }

  __device__ static void wait() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;");
#endif
  }

 private:
  __device__ static void copy_word([[maybe_unused]] unsigned to,
                                   [[maybe_unused]] const void* from) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"(from));
#endif
  }

  unsigned warp_words_ = 0;
};

}  // namespace gpusssp::detail::gpu
