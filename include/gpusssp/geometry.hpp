#pragma once

// Where a graph lies.

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <gpusssp/types.hpp>

namespace gpusssp {

/// In degrees, or as the x and y of whatever plane the graph uses; NaN where unknown.
struct Place {
  double longitude = std::numeric_limits<double>::quiet_NaN();
  double latitude = std::numeric_limits<double>::quiet_NaN();

  friend bool operator==(const Place&, const Place&) = default;
};

struct Geometry {
  /// One for each vertex.
  std::vector<Place> vertices{};
  /// The bends of edge `e` lie from `bend_offsets[e]` up to `bend_offsets[e + 1]`, from its tail to
  /// its head and without those two. With no offsets, all edges are straight.
  std::vector<std::uint64_t> bend_offsets{};
  std::vector<Place> bends{};
  /// Edges on which no place lands, such as ferries.
  std::vector<ArcIndex> no_stopping{};
  /// The coordinates are not degrees, even if all of them could be.
  bool is_projected = false;

  [[nodiscard]] std::span<const Place> bends_of(ArcIndex edge) const {
    return bend_offsets.empty()
               ? std::span<const Place>()
               : std::span(bends).subspan(bend_offsets[edge],
                                          bend_offsets[edge + 1] - bend_offsets[edge]);
  }
};

/// Where a place joins a graph.
struct Landing {
  ArcIndex edge = no_arc;
  /// Of the edge's length, from its tail. At 0 and 1 the place is that vertex.
  double fraction = 0;
  Place point{};
  /// From the place to `point`; in a plane, in that plane's unit.
  double metres = 0;
};

}  // namespace gpusssp
