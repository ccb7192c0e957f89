#pragma once

// Loads of arcs that tell the caches what is to come.

#include <cstdint>

#include <cuda/cmath>
#include <cuda/std/array>
#include <cuda/std/bit>

#include "device/kernel/csr_view.hpp"
#include "device/kernel/team.cuh"

namespace gpusssp::detail::gpu {

/// Loads an arc that will not be needed again soon, so that it does not evict the estimates from
/// L2.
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

/// The same for its weight alone.
template <Weight W>
[[nodiscard]] __device__ W load_weight_once(const PackedArc<W>& arc) {
  if constexpr (sizeof(W) == sizeof(unsigned)) {
    return cuda::std::bit_cast<W>(__ldcs(reinterpret_cast<const unsigned*>(&arc) + 1));
  } else {
    return load_once(arc).weight();
  }
}

inline constexpr unsigned sector_bytes = 32;

template <Weight W>
inline constexpr unsigned prefetched_sectors = many_slots * sizeof(PackedArc<W>) / sector_bytes;

template <Weight W>
using PrefetchStorage = cuda::std::array<std::uint32_t, block_threads * prefetched_sectors<W>>;

/// Brings a vertex's leading arcs into L1. A prefetch instruction stops at L2, and a load would be
/// waited for, so this copies a word of each sector asynchronously to where nobody reads it.
/// Before sm_80 there is no such copy, and it does nothing.
template <Weight W>
class Prefetcher {
 public:
  /// By a warp. With more slots than it has room for, a prefetch would cost more than it saves.
  __device__ Prefetcher([[maybe_unused]] PrefetchStorage<W>& storage, unsigned slots)
      : bytes_(slots <= many_slots ? slots * unsigned{sizeof(PackedArc<W>)} : 0) {
#if __CUDA_ARCH__ >= 800
    word_ = in_register(static_cast<unsigned>(__cvta_generic_to_shared(&storage[threadIdx.x])));
#endif
  }

  /// First waits for the lane's copy before, which is a hop old by now.
  __device__ void operator()(bool active, const void* leading_arcs) const {
    wait();
#pragma unroll
    for (unsigned sector = 0; sector < prefetched_sectors<W>; ++sector) {
      copy_word(active && sector * sector_bytes < bytes_, word_ + (4 * block_threads * sector),
                static_cast<const char*>(leading_arcs) + (sector * sector_bytes));
    }
  }

  __device__ static void wait() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;");
#endif
  }

 private:
  __device__ static void copy_word([[maybe_unused]] bool active, [[maybe_unused]] unsigned to,
                                   [[maybe_unused]] const void* from) {
#if __CUDA_ARCH__ >= 800
    if (active) {
      asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"(from));
    }
#endif
  }

  unsigned bytes_;
  unsigned word_ = 0;
};

}  // namespace gpusssp::detail::gpu
