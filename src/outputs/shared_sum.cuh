#pragma once

#include <cstdint>

#include "device/kernel/team.cuh"
#include "outputs/fixed_sum.hpp"

namespace gpusssp::detail::gpu {

/// A `Fixed` that threads add to at once. It is whole whenever no addition is under way.
struct alignas(16) SharedSum {
  std::uint64_t low;
  std::uint64_t high;

  __device__ void add(Fixed amount) {
    const auto amount_low = static_cast<std::uint64_t>(amount);
    const bool carries = amount_low != 0 && fetch_add(low, amount_low) + amount_low < amount_low;
    const std::uint64_t amount_high = static_cast<std::uint64_t>(amount >> 64) + (carries ? 1 : 0);
    if (amount_high != 0) {
      fetch_add(high, amount_high);
    }
  }

  [[nodiscard]] __host__ __device__ Fixed value() const {
    return (Fixed{static_cast<std::int64_t>(high)} << 64) | low;
  }
};

}  // namespace gpusssp::detail::gpu
