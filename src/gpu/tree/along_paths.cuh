#pragma once

// What lies on the way from each cell back to its source: sums, and the path itself.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include "gpu/runtime/prefix_sums.hpp"
#include "gpu/tree/forest.cuh"

namespace gpusssp::detail::gpu {

/// The sum over the arcs between a node and one of its ancestors; `no_node` beyond the root.
struct alignas(16) Stretch {
  double sum;
  Node ancestor;
};

inline constexpr int stretches_per_jump = 4;

/// A few cells best walk to their roots arc by arc, while many would repeat each other's steps.
/// Each pass of pointer jumping shortens all walks fourfold, for about five steps a vertex. The
/// depth is a guess, that of a road network; it bears on the time and the order of addition alone.
[[nodiscard]] inline int plan_jumps(double cells_per_row, Vertex vertex_count) {
  double steps = cells_per_row * 2 * std::sqrt(vertex_count);
  int jumps = 0;
  while (steps > (stretches_per_jump + 1.0) * vertex_count) {
    steps /= stretches_per_jump;
    ++jumps;
  }
  return jumps;
}

/// Joins up to `limit` stretches, from `node` towards its root.
[[nodiscard]] __device__ inline Stretch follow(const Stretch* stretches, Node node, Node limit) {
  Stretch whole{0, node};
  for (Node taken = 0; taken < limit && whole.ancestor != no_node; ++taken) {
    const Stretch next = stretches[whole.ancestor];
    whole = {whole.sum + next.sum, next.ancestor};
  }
  return whole;
}

struct SumScratch {
  /// An element for each node; `spare` only if there are jumps.
  Stretch* stretches;
  Stretch* spare;
  int jumps;
};

/// Writes every `stride`-th element of `sums`.
inline void sum_along_paths(Forest forest, Cells cells, const double* column, SumScratch scratch,
                            double* sums, std::size_t stride, cudaStream_t stream) {
  constexpr double no_path = std::numeric_limits<double>::infinity();
  Stretch* stretches = scratch.stretches;
  Stretch* spare = scratch.spare;
  for_each_on_device(forest.size(), stream, [=] __device__(std::size_t node) {
    const Node parent = forest.parent_of(static_cast<Node>(node));
    stretches[node] = {parent == no_node ? 0 : column[forest.entering_arcs[node]], parent};
  });
  for (int jump = 0; jump < scratch.jumps; ++jump) {
    for_each_on_device(forest.size(), stream, [=] __device__(std::size_t node) {
      spare[node] = follow(stretches, static_cast<Node>(node), stretches_per_jump);
    });
    std::swap(stretches, spare);
  }
  for_each_on_device(cells.count, stream, [=] __device__(std::size_t cell) {
    const Node node = cells.nodes[cell];
    sums[cell * stride] =
        node == no_node ? no_path : follow(stretches, node, forest.vertex_count).sum;
  });
}

/// Fills `offsets` as in `Paths`.
inline void measure_paths(Forest forest, Cells cells, std::uint64_t* offsets,
                          PrefixSums& prefix_sums, cudaStream_t stream) {
  for_each_on_device(cells.count, stream, [=] __device__(std::size_t cell) {
    std::uint64_t length = 0;
    for (Node node = cells.nodes[cell]; node != no_node; node = forest.parent_of(node)) {
      ++length;
    }
    offsets[cell] = length;
  });
  prefix_sums(offsets, cells.count);
}

/// `arcs` may be null.
inline void write_paths(Forest forest, Cells cells, const std::uint64_t* offsets, Vertex* vertices,
                        ArcIndex* arcs, cudaStream_t stream) {
  for_each_on_device(cells.count, stream, [=] __device__(std::size_t cell) {
    std::uint64_t place = offsets[cell + 1];
    for (Node node = cells.nodes[cell]; node != no_node; node = forest.parent_of(node)) {
      vertices[--place] = forest.vertex_of(node);
      if (arcs != nullptr) {
        arcs[place] = forest.entering_arcs[node];
      }
    }
  });
}

}  // namespace gpusssp::detail::gpu
