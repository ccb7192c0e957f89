#pragma once

// The three ways in which an answer's rows are found among a forest's nodes.

#include <cstddef>
#include <cstdint>

#include "device/kernel/launching.cuh"
#include "device/runtime/prefix_sums.hpp"
#include "search/forest.hpp"
#include "search/target_rows.hpp"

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

template <Weight D>
void list_target_nodes(Forest forest, const D* distances, TargetRows targets, cudaStream_t stream) {
  for_each_on_device(forest.row_count, stream, [=] __device__(std::size_t row) {
    const std::size_t tree = targets.search_of(row);
    const Node node = forest.find(tree, targets.target_of(tree, row));
    forest.rows[row] = node == no_node || distances[node] == unreached<D> ? no_node : node;
  });
}

}  // namespace gpusssp::detail::gpu
