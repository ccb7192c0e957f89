#pragma once

// A batch of trees in device memory, and the rows that a query wants of them.

#include <cstddef>
#include <cstdint>

#include <gpusssp/types.hpp>

#include "device/network/twins.hpp"
#include "query/request.hpp"
#include "search/steps.hpp"

namespace gpusssp::detail::gpu {

/// One vertex of one tree: `tree * tree_size + place`. A batch is small enough for that to fit.
using Node = std::uint32_t;
/// Also stands for a row that is unreached.
inline constexpr Node no_node = no_vertex;

/// It comes in three kinds. *Whole* trees have every vertex in its own place. *Local* trees have
/// those that are reached, in rising order. With `steps`, it holds only the ways to some targets,
/// all as one tree, and its nodes are a step apart; only the rows' nodes then have their vertex,
/// distance and root.
struct Forest {
  std::size_t tree_count = 0;
  Vertex tree_size = 0;
  /// Per node, and null in whole trees.
  Vertex* vertices = nullptr;
  /// Per node, and null unless the plan needs them. A predecessor is a place in the same tree.
  Vertex* predecessors = nullptr;
  Vertex* roots = nullptr;
  /// Slots of the kept arcs, or else steps.
  ArcIndex* entering_arcs = nullptr;
  Step* entering_steps = nullptr;
  Steps steps{};
  /// A twin may be a node. It counts as unreached.
  Twins twins{};

  /// With `Plan::reads_rows`, the node of each of the answers' rows, search after search.
  Node* rows = nullptr;
  std::size_t row_count = 0;

  /// In host memory, for each search: itself, and the number of its first row among the plan's.
  /// That is `left_for_later` if another forest is to answer it.
  static constexpr std::size_t left_for_later = ~std::size_t{0};
  std::size_t search_count = 0;
  const Search* searches = nullptr;
  const std::size_t* first_rows = nullptr;

  [[nodiscard]] GPUSSSP_HOST_DEVICE std::size_t size() const { return tree_count * tree_size; }
  [[nodiscard]] GPUSSSP_HOST_DEVICE bool has_steps() const { return steps.serial != 0; }

  [[nodiscard]] GPUSSSP_HOST_DEVICE Vertex vertex_of(Node node) const {
    return vertices == nullptr ? node % tree_size : twins.name_of(vertices[node]);
  }
  /// In whole and in local trees.
  [[nodiscard]] GPUSSSP_HOST_DEVICE Node find(std::size_t tree, Vertex vertex) const {
    const auto first = static_cast<Node>(tree * tree_size);
    if (vertices == nullptr) {
      return first + vertex;
    }
    const Node node = collective::partition_point(
        first, first + tree_size - 1, [&](Node other) { return vertices[other] < vertex; });
    return vertices[node] == vertex ? node : no_node;
  }
  [[nodiscard]] GPUSSSP_HOST_DEVICE Node parent_of(Node node) const {
    const Vertex place = predecessors[node];
    return place == no_vertex ? no_node : (tree_count == 1 ? 0 : node - (node % tree_size)) + place;
  }
  /// Local trees are shallow enough to walk.
  [[nodiscard]] GPUSSSP_HOST_DEVICE Vertex root_of(Node node) const {
    if (roots != nullptr) {
      return twins.name_of(roots[node]);
    }
    while (predecessors[node] != no_vertex) {
      node = parent_of(node);
    }
    return vertex_of(node);
  }
};

}  // namespace gpusssp::detail::gpu
