#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <gpusssp/generate.hpp>

#include "graph/generators/model.hpp"
#include "support/parallel.hpp"

namespace gpusssp::detail::generators {

/// Cells in a square or a cube, each joined to all that touch it. As in a GIS's cost distance, a
/// step costs its length times the mean cost of its two cells.
class CostField {
 public:
  CostField(int dimensions, const GenerateOptions& options)
      : seed_(options.seed),
        side_(side_for(options.vertex_count, dimensions)),
        costs_(options.vertex_count) {
    parallel_slices(costs_.size(), 0, [&](std::size_t begin, std::size_t end) {
      for (std::size_t vertex = begin; vertex < end; ++vertex) {
        costs_[vertex] = unit + ((options.max_weight - 1) * terrain(cell_of(vertex)));
      }
    });
  }

  /// Joins a cell to the neighbours that come before it. A square is a cube's first layer.
  void add_edges(Vertex vertex, Edges& edges) const {
    const auto [x, y, z] = cell_of(vertex);
    constexpr int earlier_neighbours = 13;  // of a block of 3 x 3 x 3, whose middle is next
    for (int place = 0; place < earlier_neighbours; ++place) {
      const int dx = (place % 3) - 1;
      const int dy = (place / 3 % 3) - 1;
      const int dz = (place / 9) - 1;
      // A step below zero wraps round, and so fails the same test as one beyond the side.
      if (x + dx < side_ && y + dy < side_ && z + dz < side_) {
        const auto neighbour =
            static_cast<Vertex>(x + dx + (side_ * (y + dy + (side_ * (z + dz)))));
        const double mean = static_cast<double>(costs_[vertex] + costs_[neighbour]) / (2 * unit);
        edges.push_back({neighbour, vertex, mean * std::sqrt((dx * dx) + (dy * dy) + (dz * dz))});
      }
    }
  }

 private:
  using Cell = std::array<std::uint64_t, 3>;

  /// One, in fixed point.
  static constexpr std::uint64_t unit = 1 << 16;

  [[nodiscard]] Cell cell_of(std::uint64_t vertex) const {
    return {vertex % side_, vertex / side_ % side_, vertex / side_ / side_};
  }

  /// From 0 to `unit`: broad hills, with smaller and lower ones on them.
  [[nodiscard]] std::uint64_t terrain(const Cell& cell) const {
    return ((4 * hills(cell, 64)) + (2 * hills(cell, 16)) + hills(cell, 4)) / 7;
  }

  /// Interpolates between random heights that stand `spacing` cells apart.
  [[nodiscard]] std::uint64_t hills(const Cell& cell, std::uint64_t spacing) const {
    std::uint64_t sum = 0;
    for (unsigned corner = 0; corner < 8; ++corner) {
      std::uint64_t share = 1;
      std::uint64_t stream = spacing;
      for (unsigned axis = 0; axis < 3; ++axis) {
        const unsigned is_far = (corner >> axis) & 1;
        const std::uint64_t offset = cell[axis] % spacing;
        share *= is_far != 0 ? offset : spacing - offset;
        stream = (stream << 16) + (cell[axis] / spacing) + is_far;
      }
      sum += share * Random(seed_, stream).below(unit);
    }
    return sum / (spacing * spacing * spacing);
  }

  std::uint64_t seed_;
  std::uint64_t side_;
  std::vector<std::uint64_t> costs_;
};

}  // namespace gpusssp::detail::generators
