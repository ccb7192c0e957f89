#pragma once

// Shortcuts change the order in which weights are added, so the hierarchy works on integers, for
// which that makes no difference. A real weight becomes a multiple of a power of two.

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>

#include <cuda/std/bit>
#include <cuda/std/cmath>

#include <gpusssp/graph.hpp>
#include <gpusssp/types.hpp>

#include "device/kernel/host_device.hpp"

namespace gpusssp::detail::gpu {

/// Stands for "no way". Half the range, so that the sum of two keys never wraps.
template <class Key>
inline constexpr Key far = std::numeric_limits<Key>::max() / 2;

/// The same between kernels of either key width, and towards the search and tree kernels.
inline constexpr std::uint64_t no_key = unreached<std::uint64_t>;

/// What a pass over all weights found.
struct WeightRange {
  double smallest_positive;
  double largest;
  /// Every weight is a multiple of two to this power.
  int lowest_bit;
};

/// The power of two that a positive real is an odd multiple of.
[[nodiscard]] GPUSSSP_HOST_DEVICE inline int lowest_bit_of(double weight) {
  constexpr int digits = std::numeric_limits<double>::digits;
  int exponent = 0;
  const double fraction = cuda::std::frexp(weight, &exponent);
  return exponent - digits +
         cuda::std::countr_zero(static_cast<std::uint64_t>(cuda::std::ldexp(fraction, digits)));
}

/// A key counts units of two to the power of `exponent`.
struct FixedPoint {
  WeightType type = WeightType::u64;
  int exponent = 0;
  /// No weight had to be rounded.
  bool is_lossless = true;

  /// Nothing if the weights span too many binary orders.
  template <Weight W>
  [[nodiscard]] static std::optional<FixedPoint> choose(const WeightRange& range) {
    FixedPoint scale{.type = weight_type_of<W>};
    if (std::is_floating_point_v<W> && range.largest > 0) {
      // This moves no weight by more than 2^-31 of itself, and so no distance. Floats lose nothing.
      scale.exponent = larger(range.lowest_bit, std::ilogb(range.smallest_positive) - 30);
      scale.is_lossless = scale.exponent == range.lowest_bit;
    }
    if (scale.in_units(range.largest) >= static_cast<double>(far<std::uint64_t>) / 4) {
      return std::nullopt;
    }
    return scale;
  }

  [[nodiscard]] double in_units(double length) const { return std::ldexp(length, -exponent); }

  /// Whether distances of up to `units` come out as Dijkstra's algorithm would add them up.
  template <Weight W>
  [[nodiscard]] bool is_exact_up_to(double units) const {
    return std::is_integral_v<W> ||
           (is_lossless && units < std::ldexp(1.0, std::numeric_limits<W>::digits));
  }

  template <Weight W>
  [[nodiscard]] bool is_finite_up_to(double units) const {
    return std::ldexp(units, exponent) <
           static_cast<double>(std::numeric_limits<Distance<W>>::max());
  }

  template <Weight W>
  [[nodiscard]] GPUSSSP_HOST_DEVICE std::uint64_t to_key(W weight) const {
    if constexpr (std::is_integral_v<W>) {
      return weight;
    } else {
      return static_cast<std::uint64_t>(
          cuda::std::rint(cuda::std::ldexp(double{weight}, -exponent)));
    }
  }

  template <Weight W>
  [[nodiscard]] GPUSSSP_HOST_DEVICE Distance<W> to_distance(std::uint64_t key) const {
    if constexpr (std::is_integral_v<W>) {
      return key;
    } else {
      return key == no_key ? unreached<W> : cuda::std::ldexp(static_cast<W>(key), exponent);
    }
  }

  /// The largest key within `cutoff`. Rounding must not put a vertex that lies at it beyond it.
  template <Weight W>
  [[nodiscard]] std::uint64_t limit_of(std::optional<Distance<W>> cutoff) const {
    constexpr std::uint64_t most = far<std::uint64_t>;
    if constexpr (std::is_integral_v<W>) {
      return smaller(cutoff.value_or(most), most);
    } else {
      const W wanted = cutoff.value_or(unreached<W>);
      // Half way to the next real, beyond which a key no longer rounds to this one.
      const long double edge = (0.5L * wanted) + (0.5L * std::nextafter(wanted, unreached<W>));
      const long double units = std::ldexp(edge, -exponent);
      if (units >= static_cast<long double>(most) / 1.001L) {
        return most;
      }
      auto key = static_cast<std::uint64_t>(units);
      key -= to_distance<W>(key) > wanted ? 1 : 0;
      return is_lossless ? key : key + (key >> 31) + 1;
    }
  }
};

}  // namespace gpusssp::detail::gpu
