#pragma once

// The way back from each cell follows from the distances alone, and so is the same whichever search
// found those. It leads to the nearest to a source among the neighbours that offer the cell its
// distance, and then to the first. Where steps weigh nothing, none of those may be nearer than the
// cell itself. Such a *flat* cell takes the fewest steps off its plateau.

#include <cstdint>
#include <span>

#include "search/raster/grid.hpp"

namespace gpusssp::detail::raster {

/// Until the directions are chosen, it marks the sources that no other source is a better start
/// for.
inline constexpr std::uint8_t root_mark = 254;

struct WayBack {
  std::uint8_t direction = no_direction;
  /// Only for a flat cell: a bit for each direction in which a neighbour offers its distance.
  std::uint32_t level_directions = 0;
};

/// For a cell that is reached, and no root.
[[nodiscard]] GPUSSSP_HOST_DEVICE inline WayBack find_way_back(const Grid& grid, const Costs& costs,
                                                               const double* distances,
                                                               Vertex cell) {
  const Position position = grid.position_of(cell);
  const bool is_deep_inside = grid.is_deep_inside(position);
  const double own = distances[cell];
  double least = own;
  WayBack way;
  for (int direction = 0; direction < grid.step_count; ++direction) {
    if (!is_deep_inside && !grid.stays_inside(position, direction)) {
      continue;
    }
    const Vertex from = grid.neighbour(cell, direction);
    const double there = distances[from];
    if (there <= least && there + grid.weight(costs, from, grid.opposite(direction)) == own) {
      way.direction = there < least ? static_cast<std::uint8_t>(direction) : way.direction;
      way.level_directions |= 1U << direction;
      least = there;
    }
  }
  return least < own ? WayBack{way.direction} : way;
}

struct FlatCell {
  Vertex cell;
  /// Its level directions, which `leave_plateaus` replaces by the direction that it takes.
  std::uint32_t way;
};

/// For all the flat cells of a search, in any order.
void leave_plateaus(const Grid& grid, std::span<FlatCell> flat_cells);

}  // namespace gpusssp::detail::raster
