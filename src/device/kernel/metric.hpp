#pragma once

#include <cstdint>
#include <type_traits>

#include <cuda/std/bit>
#include <cuda/std/limits>

#include <gpusssp/types.hpp>

#include "device/kernel/host_device.hpp"

namespace gpusssp::detail::gpu {

/// Distances as unsigned keys. Non-negative floats order as their bit patterns, so one integer
/// atomic takes the minimum for every weight type.
template <gpusssp::Weight W, class K>
struct Metric {
  using Weight = W;
  using Key = K;
  static_assert(std::is_unsigned_v<Key> && sizeof(Key) >= sizeof(Weight));

  static constexpr bool is_real = std::is_floating_point_v<W>;
  /// The keys cover only part of `Distance<W>`, so a search may have to go on in wider ones.
  static constexpr bool is_narrow = sizeof(Key) < sizeof(Distance<W>);
  static constexpr Key unreached = [] {
    if constexpr (is_real) {
      return cuda::std::bit_cast<Key>(gpusssp::unreached<W>);
    } else {
      return cuda::std::numeric_limits<Key>::max();
    }
  }();
  static constexpr Key max_key = unreached - 1;

  /// The key one arc further on; `unreached` if the sum overflows.
  GPUSSSP_HOST_DEVICE static constexpr Key extend(Key key, Weight weight) {
    if constexpr (is_real) {
      return cuda::std::bit_cast<Key>(cuda::std::bit_cast<W>(key) + weight);
    } else {
      const Key sum = key + weight;
      return sum < key ? unreached : sum;
    }
  }

  GPUSSSP_HOST_DEVICE static constexpr Distance<W> to_distance(Key key) {
    if constexpr (is_real) {
      return cuda::std::bit_cast<W>(key);
    } else {
      return key == unreached ? gpusssp::unreached<W> : key;
    }
  }

  /// The key of a non-negative distance; `unreached` if it lies beyond every key.
  GPUSSSP_HOST_DEVICE static constexpr Key to_key(Distance<W> distance) {
    if constexpr (is_real) {
      return distance == 0 ? 0 : cuda::std::bit_cast<Key>(distance);  // -0 has the sign bit set
    } else {
      return distance > max_key ? unreached : static_cast<Key>(distance);
    }
  }

  /// How far `last` lies beyond `first`, or zero.
  GPUSSSP_HOST_DEVICE static constexpr double span(Key first, Key last) {
    if (last <= first) {
      return 0;
    }
    if constexpr (is_real) {
      return to_distance(last) - to_distance(first);
    } else {
      return static_cast<double>(last - first);
    }
  }

  /// The key about `width` beyond `key`: never less than `key`, nor more than `max_key`.
  GPUSSSP_HOST_DEVICE static constexpr Key advance(Key key, double width) {
    if (!(width < span(key, max_key))) {
      return max_key;
    }
    Key sum = 0;
    if constexpr (is_real) {
      sum = extend(key, static_cast<W>(width));
    } else {
      sum = key + static_cast<Key>(width);
    }
    return sum < key || sum > max_key ? max_key : sum;
  }
};

/// For a tree over distances that are sums of real weights in doubles, in any order.
template <gpusssp::Weight W>
struct RoundedMetric : Metric<double, std::uint64_t> {
  using Weight = W;
};

inline constexpr std::uint32_t not_tight = ~std::uint32_t{0};

/// Ranks the offers that may be a distance's own, the least first. Of type `T`, both are given as
/// their keys. Two sums of a path's doubles lie a few steps apart, and never hundreds.
template <class T>
[[nodiscard]] GPUSSSP_HOST_DEVICE constexpr std::uint32_t excess_over(std::uint64_t offer,
                                                                      std::uint64_t distance) {
  constexpr std::uint64_t steps = std::is_integral_v<T> ? 0 : 256;
  const std::uint64_t excess = offer + steps - distance;
  return excess <= 2 * steps ? static_cast<std::uint32_t>(excess) : not_tight;
}

/// Every search starts in keys as wide as the weights.
template <Weight W>
using FirstMetric = Metric<W, std::conditional_t<sizeof(W) == 4, std::uint32_t, std::uint64_t>>;

/// Its keys have the very bits of their distances, so that no search outgrows them.
template <Weight W>
using FullMetric =
    Metric<W, std::conditional_t<sizeof(Distance<W>) == 4, std::uint32_t, std::uint64_t>>;

/// Where a search over 32-bit integers goes on when its distances outgrow them.
using WidenedMetric = Metric<std::uint32_t, std::uint64_t>;

}  // namespace gpusssp::detail::gpu
