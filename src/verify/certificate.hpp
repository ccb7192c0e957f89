#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <type_traits>

#include <gpusssp/verify.hpp>

namespace gpusssp::detail {

using Finding = std::optional<Difference>;

/// How far, relatively, two real distances may lie apart and still count as one.
struct Tolerance {
  double relative = 0;

  /// For `HierarchyInfo::rounds_reals`. Dijkstra's own sum of 10^7 weights may drift this far.
  template <Weight W>
  [[nodiscard]] static constexpr Tolerance of_rounded_reals() {
    return {1e-9 + (std::is_same_v<W, float> ? std::numeric_limits<float>::epsilon() / 2.0 : 0)};
  }

  /// For two such values, one of which may have been rounded again in a sum.
  template <Weight W>
  [[nodiscard]] static constexpr Tolerance between_rounded_reals() {
    return {3 * of_rounded_reals<W>().relative};
  }

  template <class Number>
  [[nodiscard]] bool agree(Number one, Number other) const {
    if constexpr (std::is_floating_point_v<Number>) {
      const double gap = std::abs(static_cast<double>(one) - static_cast<double>(other));
      if (gap <= relative * static_cast<double>(std::min(one, other)) && std::isfinite(gap)) {
        return true;
      }
    }
    return one == other;
  }
};

/// `check_optimality`, with an arc counting as tight, and a distance as within the cutoff or beyond
/// it, if it is so within `tolerance`. The arcs out of `no_through` count only for sources.
template <Weight W>
[[nodiscard]] std::optional<Difference> check_certificate(const Graph<W>& graph,
                                                          const Tree<W>& tree,
                                                          std::optional<Distance<W>> cutoff,
                                                          Tolerance tolerance,
                                                          std::span<const Vertex> no_through);

}  // namespace gpusssp::detail
