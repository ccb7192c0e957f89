#pragma once

// A batch of trees in device memory, side by side, and the rows that a query wants of them.

#include <cstddef>
#include <cstdint>

#include <gpusssp/types.hpp>

#include "query/request.hpp"

namespace gpusssp::detail::gpu {

/// One vertex of one tree: `tree * tree_size + place`. A batch is small enough for that to fit.
using Node = std::uint32_t;
/// Also stands for a row that is unreached.
inline constexpr Node no_node = no_vertex;

struct Forest {
  std::size_t tree_count;
  Vertex tree_size;
  /// Per node. Where each tree has every vertex in its own place, there are no `vertices`. The
  /// others are null unless the plan needs them.
  Vertex* vertices;
  Vertex* predecessors;
  Vertex* roots;
  /// Slots of the kept arcs.
  ArcIndex* entering_arcs;

  /// With `Plan::reads_rows`, the node of each of the answers' rows, tree after tree.
  Node* rows;
  std::size_t row_count;
  /// In host memory, one for each tree; null where the trees are only paths.
  const Search* searches;

  [[nodiscard]] __host__ __device__ std::size_t size() const { return tree_count * tree_size; }
  [[nodiscard]] __device__ Vertex vertex_of(Node node) const {
    return vertices == nullptr ? node % tree_size : vertices[node];
  }
  [[nodiscard]] __device__ Node parent_of(Node node) const {
    const Vertex predecessor = predecessors[node];
    return predecessor == no_vertex ? no_node : node - (node % tree_size) + predecessor;
  }
};

}  // namespace gpusssp::detail::gpu
