#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <type_traits>

#include <gpusssp/types.hpp>

namespace gpusssp::detail {

/// A `double` up to this many times a cutoff lies within it.
inline constexpr double cutoff_allowance = 1 + 1e-12;

/// Sums of reals that need no more bits than this are exact in a hierarchy. Beyond it,
/// `excess_over` could not tell a longer way from the shortest.
inline constexpr int exact_sum_bits = 44;

/// The distance one arc farther, or `unreached<W>` if that outgrows the type.
template <Weight W>
[[nodiscard]] constexpr Distance<W> extend(Distance<W> distance, Distance<W> weight) {
  if constexpr (std::is_integral_v<W>) {
    return weight > unreached<W> - distance ? unreached<W> : distance + weight;
  } else {
    return distance + weight;
  }
}

/// The farthest that counts as within a user's cutoff.
template <Weight W>
[[nodiscard]] constexpr std::optional<Distance<W>> reach_of(std::optional<Distance<W>> cutoff) {
  if constexpr (std::is_same_v<W, double>) {
    if (cutoff && *cutoff != unreached<W>) {
      return std::min(*cutoff * cutoff_allowance, std::numeric_limits<double>::max());
    }
  }
  return cutoff;
}

}  // namespace gpusssp::detail
