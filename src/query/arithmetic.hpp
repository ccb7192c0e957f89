#pragma once

#include <type_traits>

#include <gpusssp/types.hpp>

namespace gpusssp::detail {

/// The distance one arc farther, or `unreached<W>` if that outgrows the type.
template <Weight W>
[[nodiscard]] constexpr Distance<W> extend(Distance<W> distance, Distance<W> weight) {
  if constexpr (std::is_integral_v<W>) {
    return weight > unreached<W> - distance ? unreached<W> : distance + weight;
  } else {
    return distance + weight;
  }
}

}  // namespace gpusssp::detail
