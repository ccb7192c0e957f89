#pragma once

#include <bit>
#include <cstdint>

#include <gpusssp/generate.hpp>

#include "graph/generators/model.hpp"

namespace gpusssp::detail::generators {

/// The kinds whose edges are drawn independently: `uniform`, `kronecker` and `graph500`.
class RandomEdges {
 public:
  RandomEdges(GraphKind kind, const GenerateOptions& options)
      : kind_(kind),
        options_(options),
        levels_(static_cast<int>(std::bit_width(options.vertex_count - 1))) {}

  void add_edges(Vertex vertex, Edges& edges) const {
    Random random(options_.seed, vertex);
    for (std::uint32_t edge = 0; edge < options_.edge_factor; ++edge) {
      const VertexPair ends =
          kind_ == GraphKind::uniform ? uniform_ends(random) : kronecker_ends(random);
      const double weight =
          kind_ == GraphKind::graph500 ? random.fraction() : random.weight(options_.max_weight);
      edges.push_back({ends.source, ends.target, weight});
    }
  }

 private:
  VertexPair uniform_ends(Random& random) const {
    return {random.below(options_.vertex_count), random.below(options_.vertex_count)};
  }

  /// Descends into the adjacency matrix's quadrants with odds 57, 19, 19 and 5.
  VertexPair kronecker_ends(Random& random) const {
    std::uint64_t row = 0;
    std::uint64_t column = 0;
    for (int level = 0; level < levels_; ++level) {
      const std::uint32_t draw = random.below(100);
      row = (2 * row) + (draw >= 76 ? 1 : 0);
      column = (2 * column) + ((draw >= 57 && draw < 76) || draw >= 95 ? 1 : 0);
    }
    return {scramble(row), scramble(column)};
  }

  /// Permutes `[0, 2^levels)`, so that an id says nothing of its degree, and folds it to size.
  [[nodiscard]] Vertex scramble(std::uint64_t id) const {
    const std::uint64_t mask = (std::uint64_t{1} << levels_) - 1;
    for (const std::uint64_t round : {1, 2}) {
      id = ((id + round) * (Random::mix(options_.seed + round) | 1)) & mask;
      id ^= id >> ((levels_ / 2) + 1);
    }
    return static_cast<Vertex>(id % options_.vertex_count);
  }

  GraphKind kind_;
  GenerateOptions options_;
  int levels_;
};

}  // namespace gpusssp::detail::generators
