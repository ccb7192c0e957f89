#pragma once

#include <cstdint>

#include <gpusssp/generate.hpp>

#include "graph/generators/model.hpp"

namespace gpusssp::detail::generators {

class Grid {
 public:
  explicit Grid(const GenerateOptions& options)
      : options_(options), width_(side_for(options.vertex_count, 2)) {}

  void add_edges(Vertex vertex, Edges& edges) const {
    Random random(options_.seed, vertex);
    if (vertex % width_ != 0) {
      edges.push_back({vertex - 1, vertex, random.weight(options_.max_weight)});
    }
    if (vertex >= width_) {
      edges.push_back({vertex - width_, vertex, random.weight(options_.max_weight)});
    }
  }

 private:
  GenerateOptions options_;
  Vertex width_;
};

/// Every crossing keeps its street to the west or to the north, which connects the map.
class StreetPlan {
 public:
  explicit StreetPlan(const GenerateOptions& options)
      : options_(options), width_(side_for(options.vertex_count, 2)) {}

  void add_edges(Vertex vertex, Edges& edges) const {
    constexpr Vertex highway_spacing = 32;
    Random random(options_.seed, vertex);
    const Vertex row = vertex / width_;
    const Vertex column = vertex % width_;
    const bool keeps_both = random.below(100) < 36;
    const bool keeps_west = random.below(2) == 0;
    const auto add_road = [&](Vertex neighbour, bool is_kept, Vertex lane) {
      const bool is_highway = lane % highway_spacing == 0;
      // The product of two draws gives many short streets and a few long ones.
      const std::uint64_t span = random.below(options_.max_weight);
      const std::uint64_t length = span * (64 + random.below(192)) / 256;
      const std::uint64_t weight = 1 + (is_highway ? length / 4 : length);
      if (keeps_both || is_kept || is_highway) {
        edges.push_back({neighbour, vertex, static_cast<double>(weight)});
      }
    };
    if (column > 0) {
      add_road(vertex - 1, keeps_west, row);
    }
    if (row > 0) {
      add_road(vertex - width_, !keeps_west, column);
    }
  }

 private:
  GenerateOptions options_;
  Vertex width_;
};

}  // namespace gpusssp::detail::generators
