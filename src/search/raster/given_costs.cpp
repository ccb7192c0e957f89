#include "search/raster/given_costs.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "graph/checks.hpp"
#include "support/parallel.hpp"

namespace gpusssp::detail::raster {
namespace {

/// As the costs' own type holds it, so that a float of 999.9 is the nodata 999.9.
double nodata_of(const Raster& raster) {
  const double nodata = raster.options().nodata.value_or(infinity);
  const CellType type = raster.costs().type;
  if (type.kind == CellType::Kind::real && type.bytes == sizeof(Half) && std::isnormal(nodata)) {
    // It has 11 significant bits, and none below 2^-24.
    const int last_bit = std::max(std::ilogb(nodata) - 10, -24);
    return std::ldexp(std::nearbyint(std::ldexp(nodata, -last_bit)), last_bit);
  }
  return type == CellType::of<float>() ? static_cast<float>(nodata) : nodata;
}

}  // namespace

GivenArray::GivenArray(const CellArray& array) : first_(array.first), type_(array.type) {
  std::ranges::reverse_copy(array.strides, std::begin(strides_));
}

GivenCosts::GivenCosts(const Raster& raster)
    : costs_(raster.costs()),
      nodata_(nodata_of(raster)),
      has_narrow_type_(raster.costs().type.bytes <= 2 ||
                       raster.costs().type == CellType::of<float>()) {
  if (const std::optional<CellArray>& mask = raster.options().mask) {
    mask_ = GivenArray(*mask);
  }
}

template <class Take>
void GivenCosts::for_each(const Grid& grid, std::size_t first, std::size_t count, Take take) const {
  costs_.with_cells([&](const auto* cells) {
    const GivenCosts own = *this;  // The compiler knows that `take` cannot change a copy.
    for (std::size_t index = 0; index < count;) {
      Position cell = grid.position_of(static_cast<Vertex>(first + index));
      const std::size_t end = std::min<std::size_t>(count, index + grid.extents[0] - cell.at[0]);
      for (; index < end; ++index, ++cell.at[0]) {
        take(index, own.cost_of(static_cast<double>(cells[own.costs_.index_of(cell)]), cell));
      }
    }
  });
}

std::vector<Vertex> GivenCosts::positive_cells(const Grid& grid) const {
  std::vector<Vertex> cells;
  for_each(grid, 0, grid.cell_count, [&](std::size_t cell, double value) {
    if (value != 0 && value != infinity) {
      cells.push_back(static_cast<Vertex>(cell));
    }
  });
  return cells;
}

bool GivenCosts::need_doubles(const Grid& grid) const {
  std::atomic<bool> need = false;
  parallel_slices(
      has_narrow_type_ ? 0 : grid.cell_count, 0, [&](std::size_t begin, std::size_t end) {
        bool all_fit = true;
        for_each(grid, begin, need ? 0 : end - begin,
                 [&](std::size_t /*index*/, double cost) { all_fit &= fits_float(cost); });
        if (!all_fit) {
          need = true;
        }
      });
  return need;
}

void GivenCosts::copy(const Grid& grid, std::size_t first, std::size_t count, bool as_doubles,
                      void* to) const {
  const auto copy_as = [&]<class Cost>(Cost* cells) {
    this->for_each(grid, first, count, [cells](std::size_t index, double cost) {
      cells[index] = static_cast<Cost>(cost);
    });
  };
  as_doubles ? copy_as(static_cast<double*>(to)) : copy_as(static_cast<float*>(to));
}

}  // namespace gpusssp::detail::raster

namespace gpusssp {
namespace {

detail::raster::GivenCosts on_host(const Raster& raster) {
  if (raster.costs().is_on_device) {
    throw InputError("only a solver can read a raster in device memory");
  }
  return detail::raster::GivenCosts(raster);
}

}  // namespace

std::vector<Vertex> Raster::marked_cells() const {
  return on_host(*this).positive_cells({*this, false});
}

std::vector<double> Raster::values_at(std::span<const Vertex> vertices) const {
  const detail::raster::GivenCosts given = on_host(*this);
  const detail::raster::Grid grid(*this, false);
  std::vector<double> values;
  values.reserve(vertices.size());
  for (const Vertex vertex : vertices) {
    const bool is_none = vertex == no_vertex;
    detail::check_vertex(is_none ? 0 : vertex, vertex_count_, "vertex");
    values.push_back(is_none ? detail::raster::infinity : given[grid.position_of(vertex)]);
  }
  return values;
}

}  // namespace gpusssp
