#pragma once

// Loads and totals are summed as 128-bit integers. Integer addition is associative, so the result
// is the same in any order and on either backend, and it is rounded only once, at the end.

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

namespace gpusssp::detail {

__extension__ using Fixed = __int128;

/// A value counts as `static_cast<Fixed>(value * scale)`. This gives the largest power of two at
/// which no sum of these finite values overflows.
[[nodiscard]] inline double fixed_point_scale(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) {
    largest = std::max(largest, std::abs(value));
  }
  int exponent = 0;
  std::frexp(largest, &exponent);
  const int sum_bits = exponent + static_cast<int>(std::bit_width(values.size()));
  return std::ldexp(1.0, std::min(126 - sum_bits, 1023));
}

[[nodiscard]] inline double from_fixed_point(Fixed sum, double scale) {
  return static_cast<double>(sum) / scale;
}

}  // namespace gpusssp::detail
