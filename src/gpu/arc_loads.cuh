#pragma once

// Loads of arcs that tell the caches what is to come.

#include <cstdint>

#include <cuda/std/array>
#include <cuda/std/bit>

#include "gpu/graph_view.hpp"
#include "gpu/team.cuh"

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

/// Brings a vertex's leading arcs into L1. A prefetch instruction stops at L2, and a load would be
/// waited for, so this copies a word of them asynchronously to where nobody reads it.
/// Before sm_80 there is no such copy, and it does nothing.
class Prefetcher {
 public:
  using Storage = cuda::std::array<std::uint32_t, block_threads>;

  /// By a warp. The shuffle keeps the address in a register, where recomputing it is slow.
  __device__ explicit Prefetcher([[maybe_unused]] Storage& storage) {
#if __CUDA_ARCH__ >= 800
    warp_words_ =
        from_lane(static_cast<unsigned>(__cvta_generic_to_shared(&storage[threadIdx.x])), 0);
#endif
  }

  template <Weight W>
  __device__ void operator()(const PackedArc<W>* leading_arcs) const {
    touch(leading_arcs);
    if constexpr (sizeof(W) == 8) {
      touch(leading_arcs + leading_arc_count - 1);  // They span two sectors.
    }
  }

 private:
  __device__ void touch([[maybe_unused]] const void* address) const {
    [[maybe_unused]] const unsigned word = warp_words_ + (lane_rank() * 4);
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(word), "l"(address));
#endif
  }

  unsigned warp_words_ = 0;
};

}  // namespace gpusssp::detail::gpu
