#pragma once

// A hierarchy's lengths are *keys*: integers of 32 or 64 bits, or doubles. Shortcuts change the
// order in which weights are added, which for doubles may change a sum's last digits.

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>

#include <cuda/std/bit>
#include <cuda/std/cmath>

#include <gpusssp/types.hpp>

#include "device/kernel/host_device.hpp"
#include "query/arithmetic.hpp"

#define GPUSSSP_FOR_EACH_KEY_AND_WEIGHT(X) \
  X(std::uint32_t, std::uint32_t)          \
  X(std::uint32_t, std::uint64_t)          \
  X(std::uint64_t, std::uint32_t)          \
  X(std::uint64_t, std::uint64_t)          \
  X(double, float)                         \
  X(double, double)

namespace gpusssp::detail::gpu {

/// What a hierarchy on such weights gives its distances in, whatever its keys.
template <Weight W>
using Sum = std::conditional_t<std::is_integral_v<W>, std::uint64_t, double>;

/// Stands for "no way". For integers half the range, so that the sum of two keys never wraps.
template <class Key>
inline constexpr Key far = std::is_integral_v<Key> ? std::numeric_limits<Key>::max() / 2
                                                   : std::numeric_limits<Key>::infinity();

/// The largest that stands for a way.
template <class Key>
inline constexpr Key last_key =
    std::is_integral_v<Key> ? far<Key> - 1 : std::numeric_limits<Key>::max();

/// No way may be as long as this.
template <class Key>
inline constexpr double longest_way = 0.5 * std::numeric_limits<Key>::max();

template <Weight W>
[[nodiscard]] GPUSSSP_HOST_DEVICE Sum<W> to_key(W weight) {
  return weight == 0 ? 0 : static_cast<Sum<W>>(weight);  // -0 has the sign bit set
}

/// Keys order as these do, so one integer atomic serves all.
template <class Key>
[[nodiscard]] GPUSSSP_HOST_DEVICE std::uint64_t to_ordinal(Key key) {
  if constexpr (std::is_integral_v<Key>) {
    return key;
  } else {
    return cuda::std::bit_cast<std::uint64_t>(key);
  }
}

template <class Key>
[[nodiscard]] GPUSSSP_HOST_DEVICE double length_of_ordinal(std::uint64_t ordinal) {
  return std::is_integral_v<Key> ? static_cast<double>(ordinal)
                                 : cuda::std::bit_cast<double>(ordinal);
}

/// A step this light may be lost in a sum of that size, and so be part of a loop.
template <class Key>
[[nodiscard]] GPUSSSP_HOST_DEVICE bool is_negligible(Key weight, Key whole) {
  return static_cast<double>(weight) <= static_cast<double>(whole) * 0x1p-44;
}

/// The largest key whose distance is within `cutoff`.
template <Weight W>
[[nodiscard]] Sum<W> limit_of(std::optional<Distance<W>> cutoff) {
  if constexpr (std::is_same_v<W, float>) {
    // Half way to the next float, beyond which a key no longer rounds to this one.
    const float wanted = cutoff.value_or(unreached<W>);
    const double edge = (0.5 * wanted) + (0.5 * std::nextafter(wanted, unreached<W>));
    return static_cast<float>(edge) > wanted ? std::nextafter(edge, 0.0) : edge;
  } else {
    return smaller(cutoff.value_or(unreached<W>), far<Sum<W>>);
  }
}

/// What a pass over all weights found.
struct WeightRange {
  double largest = 0;
  /// Every weight is a multiple of two to this power.
  int lowest_bit = 0;

  /// Whether the weights of so many arcs add up to the same in any order, as whole numbers do.
  template <Weight W>
  [[nodiscard]] bool sums_exactly(Vertex arcs) const {
    return std::is_integral_v<W> || largest == 0 ||
           std::ldexp(largest, -lowest_bit) * arcs <
               std::ldexp(1.0, smaller(std::numeric_limits<W>::digits, exact_sum_bits));
  }
};

/// The power of two that a positive real is an odd multiple of.
[[nodiscard]] GPUSSSP_HOST_DEVICE inline int lowest_bit_of(double weight) {
  constexpr int digits = std::numeric_limits<double>::digits;
  int exponent = 0;
  const double fraction = cuda::std::frexp(weight, &exponent);
  return exponent - digits +
         cuda::std::countr_zero(static_cast<std::uint64_t>(cuda::std::ldexp(fraction, digits)));
}

}  // namespace gpusssp::detail::gpu
