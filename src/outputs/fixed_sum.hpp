#pragma once

// Loads and totals are summed as 128-bit integers. Integer addition is associative, so the result
// is the same in any order and on either backend, and it is rounded only once, at the end.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>

#include "support/parallel.hpp"

namespace gpusssp::detail {

__extension__ using Fixed = __int128;

/// A value counts as `static_cast<Fixed>(value * scale)`. This gives the largest power of two at
/// which no sum of these finite values overflows.
[[nodiscard]] inline double fixed_point_scale(std::span<const double> values) {
  if (values.empty()) {
    return 1;
  }
  double largest = 0;
  std::mutex mutex;
  parallel_slices(values.size(), 0, [&](std::size_t begin, std::size_t end) {
    double own = 0;
    for (const double value : values.subspan(begin, end - begin)) {
      own = std::max(own, std::abs(value));
    }
    const std::scoped_lock lock(mutex);
    largest = std::max(largest, own);
  });
  int exponent = 0;
  std::frexp(largest, &exponent);
  const int sum_bits = exponent + static_cast<int>(std::bit_width(values.size()));
  return std::ldexp(1.0, std::min(126 - sum_bits, 1023));
}

/// A cast would round the same way, but by a slow library call.
[[nodiscard]] inline double from_fixed_point(Fixed sum, double scale) {
  const Fixed magnitude = sum < 0 ? -sum : sum;
  const auto shift = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(magnitude >> 64)));
  const auto leading = static_cast<std::uint64_t>(magnitude >> shift);
  // The lowest bit stands for all that were shifted out, which only a tie needs to know of.
  const std::uint64_t rest = (Fixed{leading} << shift) == magnitude ? 0 : 1;
  const double value =
      static_cast<double>(leading | rest) * static_cast<double>(std::uint64_t{1} << shift) / scale;
  return sum < 0 ? -value : value;
}

}  // namespace gpusssp::detail
