#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include <gpusssp/tree.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp::detail::cpu {

/// The distance one arc farther, or `unreached<W>` if that outgrows the type.
template <Weight W>
[[nodiscard]] constexpr Distance<W> extend(Distance<W> distance, Distance<W> weight) {
  if constexpr (std::is_integral_v<W>) {
    return weight > unreached<W> - distance ? unreached<W> : distance + weight;
  } else {
    return distance + weight;
  }
}

template <Weight W>
constexpr void add_reached(Summary<W>& summary, Distance<W> distance) {
  ++summary.reached;
  summary.max_distance = std::max(summary.max_distance, distance);
  summary.checksum += distance;
  if constexpr (std::is_integral_v<W>) {
    summary.checksum %= std::uint64_t{1} << 62;
  }
}

}  // namespace gpusssp::detail::cpu
