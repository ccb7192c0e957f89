#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <gpusssp/generate.hpp>

#include "graph/generators/model.hpp"
#include "support/parallel.hpp"

namespace gpusssp::detail::generators {

/// Random points in a square, sorted into cells so that a point's neighbours are quick to find.
class PointCloud {
 public:
  /// A squared distance and the point at that distance, whose number breaks ties.
  using Neighbour = std::pair<std::uint64_t, Vertex>;

  PointCloud(Vertex count, std::uint64_t seed)
      : seed_(seed),
        side_(side_for(count / 2, 2)),
        cell_width_((std::int64_t{1} << 31) / side_),
        cell_starts_((side_ * side_) + 1),
        points_(count) {
    for (Vertex vertex = 0; vertex < count; ++vertex) {
      ++cell_starts_[cell_of(point(vertex))];
    }
    std::inclusive_scan(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
    for (Vertex vertex = 0; vertex < count; ++vertex) {
      const Point placed = point(vertex);
      points_[--cell_starts_[cell_of(placed)]] = placed;
    }
  }

  /// The `count` nearest other points, which must exist, in order of distance.
  [[nodiscard]] std::vector<Neighbour> nearest(Vertex vertex, std::size_t count) const {
    const Point centre = point(vertex);
    std::vector<Neighbour> found;
    for (std::int64_t reach = 2; found.size() < count; reach += reach / 2) {
      found = within(centre, reach);
    }
    std::ranges::sort(found);
    found.resize(count);
    return found;
  }

 private:
  struct Point {
    std::uint32_t x;
    std::uint32_t y;
    Vertex vertex;
  };

  [[nodiscard]] Point point(Vertex vertex) const {
    Random random(seed_, vertex);
    return {random.below(side_ * cell_width_), random.below(side_ * cell_width_), vertex};
  }

  [[nodiscard]] std::int64_t cell_of(const Point& point) const {
    return (point.y / cell_width_ * side_) + (point.x / cell_width_);
  }

  /// The other points in the circle whose radius is `reach` cells.
  [[nodiscard]] std::vector<Neighbour> within(const Point& centre, std::int64_t reach) const {
    const auto cells_around = [&](std::int64_t coordinate) {
      const std::int64_t cell = coordinate / cell_width_;
      return std::pair(std::max<std::int64_t>(cell - reach, 0), std::min(cell + reach + 1, side_));
    };
    const auto [left, right] = cells_around(centre.x);
    const auto [top, bottom] = cells_around(centre.y);
    // No two points are as far apart as this bound, whose square fits 64 bits.
    const std::uint64_t radius = std::min<std::uint64_t>(reach * cell_width_, no_vertex);
    std::vector<Neighbour> found;
    for (std::int64_t row = top; row < bottom; ++row) {
      const Vertex begin = cell_starts_[(row * side_) + left];
      const Vertex end = cell_starts_[(row * side_) + right];
      for (const Point& other : std::span(points_).subspan(begin, end - begin)) {
        const std::int64_t dx = std::int64_t{other.x} - centre.x;
        const std::int64_t dy = std::int64_t{other.y} - centre.y;
        const std::uint64_t squared = (dx * dx) + (dy * dy);
        if (squared <= radius * radius && other.vertex != centre.vertex) {
          found.emplace_back(squared, other.vertex);
        }
      }
    }
    return found;
  }

  std::uint64_t seed_;
  std::int64_t side_;
  std::int64_t cell_width_;
  std::vector<Vertex> cell_starts_;
  std::vector<Point> points_;
};

/// Joins each point to its nearest, by their distance, scaled so that the longest is `max_weight`.
class NearestNeighbours {
 public:
  explicit NearestNeighbours(const GenerateOptions& options)
      : options_(options),
        count_(std::min(options.edge_factor, options.vertex_count - 1)),
        cloud_(options.vertex_count, options.seed),
        farthest_(options.vertex_count) {
    if (count_ == 0) {
      return;
    }
    parallel_slices(farthest_.size(), 0, [&](std::size_t begin, std::size_t end) {
      for (std::size_t vertex = begin; vertex < end; ++vertex) {
        farthest_[vertex] = cloud_.nearest(static_cast<Vertex>(vertex), count_).back();
      }
    });
    longest_ = std::max(longest_, static_cast<double>(std::ranges::max(farthest_).first));
  }

  void add_edges(Vertex vertex, Edges& edges) const {
    for (const auto& [squared, other] : cloud_.nearest(vertex, count_)) {
      const bool other_adds_it =
          !options_.directed && other < vertex && std::pair(squared, vertex) <= farthest_[other];
      if (!other_adds_it) {
        const double length = std::sqrt(static_cast<double>(squared) / longest_);
        edges.push_back({vertex, other, length * options_.max_weight});
      }
    }
  }

 private:
  GenerateOptions options_;
  Vertex count_;
  PointCloud cloud_;
  /// The last of each point's neighbours.
  std::vector<PointCloud::Neighbour> farthest_;
  /// Squared.
  double longest_ = 1;
};

}  // namespace gpusssp::detail::generators
