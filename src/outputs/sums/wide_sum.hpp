#pragma once

#include <cmath>

#include <gpusssp/collective/detail/min_max.hpp>

namespace gpusssp::detail {

/// A sum with its rounding error beside it (Knuth's two-sum). It is exact while it spans no more
/// than 104 bits, so every search gives the same, in whatever order it adds.
struct alignas(16) WideSum {
  /// The sum, rounded once.
  double high;
  double low;

  [[nodiscard]] GPUSSSP_HOST_DEVICE friend WideSum operator+(WideSum one, WideSum other) {
    const WideSum highs = of(one.high, other.high);
    return std::isfinite(highs.high) ? of(highs.high, highs.low + (one.low + other.low))
                                     : WideSum{highs.high, 0};
  }

 private:
  [[nodiscard]] GPUSSSP_HOST_DEVICE static WideSum of(double one, double other) {
    const double sum = one + other;
    const double taken = sum - one;
    return {sum, (one - (sum - taken)) + (other - taken)};
  }
};

}  // namespace gpusssp::detail
