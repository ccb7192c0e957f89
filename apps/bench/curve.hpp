#pragma once

// Points along a curve: a deep graph whose rows are long, and whose weights are real.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <utility>
#include <vector>

#include <gpusssp/graph.hpp>

namespace gpusssp::bench {

struct Point {
  double x;
  double y;
};

/// About one to each unit of x, in its order, and up to two units above a wide sine wave.
inline std::vector<Point> points_along_curve(Vertex count, std::uint64_t seed) {
  constexpr double amplitude = 200;
  std::mt19937_64 random(seed);
  const auto below_two = [&] { return std::ldexp(static_cast<double>(random() >> 11), -52); };
  std::vector<Point> points(count);
  double x = 0;
  for (Point& point : points) {
    x += below_two();
    point = {x, (amplitude * std::sin(x / amplitude)) + below_two()};
  }
  return points;
}

inline double distance_between(Point from, Point to) {
  return std::sqrt(((from.x - to.x) * (from.x - to.x)) + ((from.y - to.y) * (from.y - to.y)));
}

/// The `count` nearest other points, which must exist. The points are in the order of x.
inline std::vector<Vertex> nearest_to(std::size_t centre, std::span<const Point> points,
                                      std::size_t count) {
  std::vector<std::pair<double, Vertex>> found;
  const auto look_at = [&](std::size_t other) {
    if (found.size() == count &&
        std::abs(points[other].x - points[centre].x) > found.back().first) {
      return false;
    }
    const std::pair entry(distance_between(points[centre], points[other]),
                          static_cast<Vertex>(other));
    found.insert(std::ranges::upper_bound(found, entry), entry);
    found.resize(std::min(found.size(), count));
    return true;
  };
  bool goes_on = count > 0;
  for (std::size_t step = 1; goes_on; ++step) {
    const bool goes_left = step <= centre && look_at(centre - step);
    const bool goes_right = centre + step < points.size() && look_at(centre + step);
    goes_on = goes_left || goes_right;
  }
  std::vector<Vertex> nearest(found.size());
  std::ranges::transform(found, nearest.begin(), &std::pair<double, Vertex>::second);
  return nearest;
}

/// An edge joins two points, by their distance, if either is among the other's 20 nearest.
inline Graph<float> curve(Vertex vertex_count, std::uint64_t seed) {
  constexpr std::size_t neighbours = 20;
  const std::vector<Point> points = points_along_curve(vertex_count, seed);
  std::vector<std::vector<Vertex>> nearest(vertex_count);
  for (Vertex vertex = 0; vertex < vertex_count; ++vertex) {
    nearest[vertex] = nearest_to(vertex, points, std::min(neighbours, points.size() - 1));
  }
  std::vector<Arc<float>> arcs;
  for (Vertex tail = 0; tail < vertex_count; ++tail) {
    for (const Vertex head : nearest[tail]) {
      const auto weight = static_cast<float>(distance_between(points[tail], points[head]));
      arcs.push_back({tail, head, weight});
      if (std::ranges::count(nearest[head], tail) == 0) {
        arcs.push_back({head, tail, weight});
      }
    }
  }
  return Graph<float>::from_arcs(vertex_count, arcs, ArcPositions::drop);
}

}  // namespace gpusssp::bench
