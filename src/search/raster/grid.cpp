#include "search/raster/grid.hpp"

#include <cmath>
#include <cstdlib>

namespace gpusssp::detail::raster {

Grid::Grid(const Raster& raster, bool reverse) : cell_count(raster.vertex_count()) {
  const std::size_t dimensions = raster.shape().size();
  const bool is_mean = raster.options().step_cost == StepCost::mean;
  rule.share_of_left = is_mean || reverse ? 1 : 0;
  rule.share_of_entered = is_mean || !reverse ? 1 : 0;
  rule.share_of_passed = is_mean ? 1 : 0;
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    extents[axis] = static_cast<Vertex>(raster.shape()[dimensions - 1 - axis]);
  }
  const auto offset_of = [&](std::ptrdiff_t x, std::ptrdiff_t y, std::ptrdiff_t z) {
    return x + (extents[0] * (y + (extents[1] * z)));
  };

  for (const Cell& indices : raster.steps()) {
    Step& step = steps[step_count++];
    double square = 0;
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      const double length = raster.options().spacing[axis] * static_cast<double>(indices[axis]);
      square += length * length;
      const std::size_t own = dimensions - 1 - axis;
      step.by[own] = static_cast<int>(indices[axis]);
      reach[own] = larger(reach[own], step.by[own]);
    }
    const auto [x, y, z] = step.by;
    const bool is_knights = std::abs(x * y) == 2;
    step.offset = offset_of(x, y, z);
    if (is_knights) {
      step.passed[0] = offset_of(x / 2, y / 2, 0);
      step.passed[1] = step.offset - step.passed[0];
    }
    const double cells = is_knights ? 4 : 2;
    step.factor = is_mean ? std::sqrt(square) / cells : 1;
    rule.factors[std::abs(z)][std::abs(y)][std::abs(x)] = step.factor;
  }
}

}  // namespace gpusssp::detail::raster
