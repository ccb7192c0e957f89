#pragma once

// A batch of trees in device memory, side by side, and the cells that a query wants of them.

#include <cstddef>
#include <cstdint>

#include <gpusssp/collective/merge_path.cuh>
#include <gpusssp/query.hpp>

#include "gpu/runtime/launching.cuh"
#include "gpu/runtime/prefix_sums.hpp"

namespace gpusssp::detail::gpu {

/// One vertex of one tree: `row * vertex_count + vertex`. A batch is small enough for that to fit.
using Node = std::uint32_t;
/// Also stands for a cell that is unreached.
inline constexpr Node no_node = no_vertex;

struct Forest {
  std::size_t rows;
  Vertex vertex_count;
  /// Per node; null unless the query needs them.
  Vertex* predecessors;
  ArcIndex* entering_arcs;

  [[nodiscard]] __host__ __device__ std::size_t size() const { return rows * vertex_count; }
  [[nodiscard]] __device__ Vertex vertex_of(Node node) const { return node % vertex_count; }
  [[nodiscard]] __device__ Node parent_of(Node node) const {
    const Vertex predecessor = predecessors[node];
    return predecessor == no_vertex ? no_node : node - vertex_of(node) + predecessor;
  }
};

/// The node of each cell, row after row.
struct Cells {
  Node* nodes;
  std::size_t count;
};

/// Where a row's cells begin, and its targets, which the rows of a matrix share.
struct RowStart {
  std::size_t cell;
  std::size_t target;
};

template <Weight D>
void list_all_nodes(Cells cells, const D* distances, cudaStream_t stream) {
  for_each_on_device(cells.count, stream, [=] __device__(std::size_t node) {
    cells.nodes[node] = distances[node] == unreached<D> ? no_node : static_cast<Node>(node);
  });
}

/// `ranks` is scratch, with an element for each node and one more.
template <Weight D>
void list_reached_nodes(Cells cells, Forest forest, const D* distances, std::uint64_t* ranks,
                        PrefixSums& prefix_sums, cudaStream_t stream) {
  for_each_on_device(forest.size(), stream, [=] __device__(std::size_t node) {
    ranks[node] = distances[node] == unreached<D> ? 0 : 1;
  });
  prefix_sums(ranks, forest.size());
  for_each_on_device(forest.size(), stream, [=] __device__(std::size_t node) {
    if (distances[node] != unreached<D>) {
      cells.nodes[ranks[node]] = static_cast<Node>(node);
    }
  });
}

template <Weight D>
void list_target_nodes(Cells cells, Forest forest, const D* distances, const RowStart* starts,
                       const Vertex* targets, cudaStream_t stream) {
  for_each_on_device(cells.count, stream, [=] __device__(std::size_t cell) {
    const std::size_t row = collective::partition_point(
        0, forest.rows - 1, [&](std::size_t before) { return starts[before + 1].cell <= cell; });
    const std::size_t node =
        (row * forest.vertex_count) + targets[starts[row].target + cell - starts[row].cell];
    cells.nodes[cell] = distances[node] == unreached<D> ? no_node : static_cast<Node>(node);
  });
}

/// From an element for each node to one for each cell.
template <class T>
void gather(Cells cells, const T* values, T if_unreached, T* gathered, cudaStream_t stream) {
  for_each_on_device(cells.count, stream, [=] __device__(std::size_t cell) {
    gathered[cell] = cells.nodes[cell] == no_node ? if_unreached : values[cells.nodes[cell]];
  });
}

}  // namespace gpusssp::detail::gpu
