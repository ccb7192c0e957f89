#include <gpusssp/raster.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

#include "graph/checks.hpp"

namespace gpusssp {
namespace {

using detail::concat;

template <class Array>
std::string joined(const Array& numbers, std::size_t count, const char* separator) {
  std::string text;
  for (std::size_t axis = 0; axis < count; ++axis) {
    detail::append(text, axis == 0 ? "" : separator, numbers[axis]);
  }
  return text;
}

Vertex count_cells(const std::vector<std::size_t>& shape) {
  if (shape.size() != 2 && shape.size() != 3) {
    throw InputError(concat("a raster has 2 or 3 dimensions, not ", shape.size()));
  }
  double count = 1;
  for (const std::size_t extent : shape) {
    count *= static_cast<double>(extent);
  }
  if (count == 0 || count > detail::max_vertex_count) {
    throw InputError(concat("a raster has from 1 to ", detail::max_vertex_count, " cells, not ",
                            joined(shape, shape.size(), " x ")));
  }
  return static_cast<Vertex>(count);
}

void complete(CellArray& array, const std::vector<std::size_t>& shape, const char* name) {
  const auto [kind, bytes] = array.type;
  if (array.first == nullptr || !std::has_single_bit(bytes) || bytes > 8 ||
      (kind == CellType::Kind::real && bytes == 1)) {
    throw InputError(
        concat("the ", name, " must be an array of integers or reals of up to 64 bits"));
  }
  if (array.strides.empty()) {
    array.strides.assign(shape.size(), 1);
    for (std::size_t axis = shape.size() - 1; axis > 0; --axis) {
      array.strides[axis - 1] = array.strides[axis] * static_cast<std::ptrdiff_t>(shape[axis]);
    }
  }
  if (array.strides.size() != shape.size()) {
    throw InputError(concat("the ", name, " must have a stride for each axis"));
  }
}

void complete_spacing(RasterOptions& options, std::size_t dimensions) {
  std::vector<double>& spacing = options.spacing;
  if (spacing.size() <= 1) {
    spacing.resize(dimensions, spacing.empty() ? 1 : double{spacing.front()});
  }
  if (spacing.size() != dimensions) {
    throw InputError(concat("the spacing needs ", dimensions, " numbers, one for each axis, not ",
                            spacing.size()));
  }
  for (const double length : spacing) {
    if (length <= 0 || !std::isnormal(16 * length * length)) {
      throw InputError(concat("a spacing must be positive and finite, not ", length));
    }
    if (options.step_cost == StepCost::entered && length != 1) {
      throw InputError(
          "a spacing does not go with the cost of the entered cell, which no length changes");
    }
  }
}

void complete_neighbours(std::optional<int>& neighbours, std::size_t dimensions) {
  const std::array allowed = dimensions == 2 ? std::array{4, 8, 16} : std::array{6, 18, 26};
  const int count = neighbours.value_or(dimensions == 2 ? 8 : 26);
  if (std::ranges::count(allowed, count) == 0) {
    throw InputError(concat("in ", dimensions, " dimensions a cell has ", allowed[0], ", ",
                            allowed[1], " or ", allowed[2], " neighbours, not ", count));
  }
  neighbours = count;
}

}  // namespace

Raster::Raster(CellArray costs, std::vector<std::size_t> shape, RasterOptions options,
               std::shared_ptr<const void> owner)
    : costs_(std::move(costs)),
      shape_(std::move(shape)),
      options_(std::move(options)),
      owner_(std::move(owner)),
      vertex_count_(count_cells(shape_)) {
  complete(costs_, shape_, "costs");
  if (options_.mask) {
    complete(*options_.mask, shape_, "mask");
    if (options_.mask->is_on_device != costs_.is_on_device) {
      throw InputError("the costs and their mask must both be on the host, or both on the GPU");
    }
  }
  complete_spacing(options_, shape_.size());
  complete_neighbours(options_.neighbours, shape_.size());
}

void Raster::check_size(std::size_t size) const {
  if (size != vertex_count_) {
    throw InputError(
        concat("there are ", size, " costs for ", joined(shape_, shape_.size(), " x "), " cells"));
  }
}

Vertex Raster::vertex_at(const Cell& cell) const {
  std::size_t vertex = 0;
  for (std::size_t axis = 0; axis < cell.size(); ++axis) {
    const std::size_t extent = axis < shape_.size() ? shape_[axis] : 1;
    if (cell[axis] < 0 || std::cmp_greater_equal(cell[axis], extent)) {
      throw InputError(concat("the cell (", joined(cell, std::max(axis + 1, shape_.size()), ", "),
                              ") is outside the raster of ", joined(shape_, shape_.size(), " x ")));
    }
    vertex = (vertex * extent) + cell[axis];
  }
  return static_cast<Vertex>(vertex);
}

Cell Raster::cell_of(Vertex vertex) const {
  detail::check_vertex(vertex, vertex_count_, "vertex");
  Cell cell{};
  for (std::size_t axis = shape_.size(), rest = vertex; axis-- > 0; rest /= shape_[axis]) {
    cell[axis] = static_cast<std::int64_t>(rest % shape_[axis]);
  }
  return cell;
}

std::vector<Cell> Raster::steps() const {
  // A neighbourhood is all that lies within some distance, but for steps that repeat a shorter one.
  const int neighbours = options_.neighbours.value_or(0);
  const auto is_step = [&](std::int64_t square) {
    switch (square) {
      case 1:
        return true;
      case 2:
        return neighbours >= 8;
      case 3:
        return neighbours == 26;
      default:
        return square == 5 && neighbours == 16;
    }
  };
  const std::int64_t depth = shape_.size() == 3 ? 1 : 0;
  std::vector<Cell> steps;
  for (std::int64_t first = -2; first <= 2; ++first) {
    for (std::int64_t second = -2; second <= 2; ++second) {
      for (std::int64_t third = -depth; third <= depth; ++third) {
        if (is_step((first * first) + (second * second) + (third * third))) {
          steps.push_back({first, second, third});
        }
      }
    }
  }
  return steps;
}

}  // namespace gpusssp
