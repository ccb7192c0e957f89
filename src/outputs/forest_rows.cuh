#pragma once

// The three ways in which an answer's rows are found among a forest's nodes.

#include <cstddef>
#include <cstdint>

#include <gpusssp/collective/merge_path.cuh>

#include "device/kernel/launching.cuh"
#include "device/runtime/prefix_sums.hpp"
#include "outputs/forest.cuh"

namespace gpusssp::detail::gpu {

template <Weight D>
void list_all_nodes(Forest forest, const D* distances, cudaStream_t stream) {
  for_each_on_device(forest.size(), stream, [=] __device__(std::size_t node) {
    forest.rows[node] = distances[node] == unreached<D> ? no_node : static_cast<Node>(node);
  });
}

/// `ranks` is scratch, with an element for each node and one more.
template <Weight D>
void list_reached_nodes(Forest forest, const D* distances, std::uint64_t* ranks,
                        PrefixSums& prefix_sums, cudaStream_t stream) {
  for_each_on_device(forest.size(), stream, [=] __device__(std::size_t node) {
    ranks[node] = distances[node] == unreached<D> ? 0 : 1;
  });
  prefix_sums(ranks, forest.size());
  for_each_on_device(forest.size(), stream, [=] __device__(std::size_t node) {
    if (distances[node] != unreached<D>) {
      forest.rows[ranks[node]] = static_cast<Node>(node);
    }
  });
}

/// Where a tree's rows begin, and its targets, which the trees of a matrix share.
struct TreeStart {
  std::size_t row;
  std::size_t target;
};

template <Weight D>
void list_target_nodes(Forest forest, const D* distances, const TreeStart* starts,
                       const Vertex* targets, cudaStream_t stream) {
  for_each_on_device(forest.row_count, stream, [=] __device__(std::size_t row) {
    const std::size_t tree = collective::partition_point(
        0, forest.tree_count - 1,
        [&](std::size_t before) { return starts[before + 1].row <= row; });
    const std::size_t node =
        (tree * forest.tree_size) + targets[starts[tree].target + row - starts[tree].row];
    forest.rows[row] = distances[node] == unreached<D> ? no_node : static_cast<Node>(node);
  });
}

}  // namespace gpusssp::detail::gpu
