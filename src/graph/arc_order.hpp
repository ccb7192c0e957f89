#pragma once

// The one place that knows how a graph's CSR arrays relate to its input. A *slot* is an index into
// those arrays, and a *side* is one direction of an edge.

#include <cstddef>
#include <memory>
#include <vector>

#include <gpusssp/collective/detail/min_max.hpp>
#include <gpusssp/turns.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp::detail {

using gpusssp::Side;

[[nodiscard]] GPUSSSP_HOST_DEVICE constexpr Side side_at(ArcIndex position, bool backward = false) {
  return (2 * position) + (backward ? 1 : 0);
}

/// For the host and for kernels.
struct ArcOrderView {
  /// One for each slot; null if the slots are the positions.
  const Side* sides = nullptr;
  ArcIndex edge_count = 0;
  /// Some edge leads backward.
  bool is_two_way = false;

  [[nodiscard]] GPUSSSP_HOST_DEVICE Side side_of(ArcIndex slot) const {
    return sides == nullptr ? side_at(slot) : sides[slot];
  }
  /// `no_arc` stays as it is.
  [[nodiscard]] GPUSSSP_HOST_DEVICE ArcIndex position_of(ArcIndex slot) const {
    return slot == no_arc ? no_arc : side_of(slot) / 2;
  }
  /// Where an arc's value lies among `count` values, which are one or two for each edge.
  [[nodiscard]] GPUSSSP_HOST_DEVICE std::size_t index_among(std::size_t count, Side side) const {
    return count == edge_count ? side / 2 : side;
  }
  [[nodiscard]] GPUSSSP_HOST_DEVICE std::size_t index_of(ArcIndex slot, std::size_t count) const {
    return index_among(count, side_of(slot));
  }
  /// Of parallel arcs, a path takes the lightest, and of those the first in the input.
  template <Weight W>
  [[nodiscard]] GPUSSSP_HOST_DEVICE bool prefers(ArcIndex slot, ArcIndex other,
                                                 const W* weights) const {
    return other == no_arc || weights[slot] < weights[other] ||
           (weights[slot] == weights[other] && side_of(slot) < side_of(other));
  }
  /// How many values tell all arcs apart.
  [[nodiscard]] GPUSSSP_HOST_DEVICE std::size_t side_count() const {
    return (is_two_way ? 2 : 1) * edge_count;
  }

  /// Throws InputError unless there are one or two `things` for each edge.
  void check_length(std::size_t count, const char* things) const;
};

/// An arc of infinite weight. It is no part of the CSR arrays.
struct ClosedArc {
  Vertex tail;
  Vertex head;
  Side side;
};

struct ArcOrder {
  ArcIndex edge_count = 0;
  bool is_two_way = false;
  /// Each edge came with a weight for each direction.
  bool has_two_weights = false;
  std::unique_ptr<Side[]> sides{};
  std::vector<ClosedArc> closed{};

  [[nodiscard]] ArcOrderView view() const { return {sides.get(), edge_count, is_two_way}; }
};

}  // namespace gpusssp::detail
