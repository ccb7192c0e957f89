#pragma once

// What new weights do to one arc, for the host and for kernels.

#include <cmath>
#include <cstddef>
#include <cstdint>

#include <gpusssp/error.hpp>

#include "graph/arc_order.hpp"
#include "support/text.hpp"

namespace gpusssp::detail {

/// Bits for why an arc is closed. Each lasts until an update speaks of it.
struct Closure {
  static constexpr std::uint8_t masked = 1;
  static constexpr std::uint8_t infinite = 2;
};

/// One or two values for each edge, or none.
template <class T>
struct ArcValues {
  const T* values = nullptr;
  std::size_t count = 0;

  [[nodiscard]] GPUSSSP_HOST_DEVICE T at(const ArcOrderView& order, ArcIndex slot) const {
    return values[order.index_of(slot, count)];
  }
};

/// `NewWeights`, in memory that the caller of `apply` can read.
template <Weight W>
struct WeightUpdate {
  ArcValues<W> weights;
  ArcValues<std::uint8_t> closed;
  ArcValues<std::uint8_t> infinite;

  /// Says whether the arc's new weight, if it gets one, is valid.
  [[nodiscard]] GPUSSSP_HOST_DEVICE bool apply(const ArcOrderView& order, ArcIndex slot, W& weight,
                                               std::uint8_t& closure) const {
    bool is_masked = (closure & Closure::masked) != 0;
    bool is_infinite = (closure & Closure::infinite) != 0;
    if (closed.count != 0) {
      is_masked = closed.at(order, slot) != 0;
    }
    if (weights.count != 0) {
      weight = weights.at(order, slot);
      is_infinite = std::isinf(static_cast<double>(weight)) ||
                    (infinite.count != 0 && infinite.at(order, slot) != 0);
    }
    closure = (is_masked ? Closure::masked : 0) | (is_infinite ? Closure::infinite : 0);
    return static_cast<double>(weight) >= 0;
  }
};

[[noreturn]] inline void refuse_weight(ArcIndex position) {
  throw InputError(concat("new weight ", position, " is negative or not a number"));
}

}  // namespace gpusssp::detail
