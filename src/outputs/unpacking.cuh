#pragma once

// The whole path of each of a forest's rows, end to end as in `Paths`.

#include <cstddef>
#include <cstdint>

#include "device/kernel/launching.cuh"
#include "device/runtime/prefix_sums.hpp"
#include "search/forest.hpp"

namespace gpusssp::detail::gpu {

struct Unpacked {
  /// One more than there are rows.
  std::uint64_t* offsets = nullptr;
  /// Either may be null. A path's first vertex has `no_arc`.
  Vertex* vertices = nullptr;
  ArcIndex* slots = nullptr;

  __device__ void put_vertex(std::uint64_t place, Vertex vertex) const {
    if (vertices != nullptr) {
      vertices[place] = vertex;
    }
  }
};

/// Fills the offsets, and returns the place of the last.
inline const std::uint64_t* measure_paths(Forest forest, std::uint64_t* offsets,
                                          PrefixSums& prefix_sums, cudaStream_t stream) {
  for_each_on_device(forest.row_count, stream, [=] __device__(std::size_t row) {
    std::uint64_t length = 0;
    for (Node node = forest.rows[row]; node != no_node;) {
      const Node parent = forest.parent_of(node);
      length += parent != no_node && forest.has_steps()
                    ? forest.steps.lengths[forest.entering_steps[node]]
                    : 1;
      node = parent;
    }
    offsets[row] = length;
  });
  return prefix_sums(offsets, forest.row_count);
}

/// A thread to each row.
inline void walk_arcs(Forest forest, Unpacked paths, cudaStream_t stream) {
  for_each_on_device(forest.row_count, stream, [=] __device__(std::size_t row) {
    std::uint64_t place = paths.offsets[row + 1];
    for (Node node = forest.rows[row]; node != no_node; node = forest.parent_of(node)) {
      paths.put_vertex(--place, forest.vertex_of(node));
      if (paths.slots != nullptr) {
        paths.slots[place] = forest.entering_arcs[node];
      }
    }
  });
}

/// A thread to each vertex of each path, which finds the arc that leaves it.
inline void split_steps(Forest forest, Unpacked paths, std::uint64_t count, cudaStream_t stream) {
  for_each_on_device(count, stream, [=] __device__(std::uint64_t place) {
    const Steps& steps = forest.steps;
    const std::size_t row = collective::partition_point(
        0, forest.row_count, [&](std::size_t other) { return paths.offsets[other + 1] <= place; });
    Node node = forest.rows[row];
    const bool is_last = place + 1 == paths.offsets[row + 1];
    if (is_last) {
      paths.put_vertex(place, forest.vertex_of(node));
      if (paths.slots != nullptr) {
        paths.slots[paths.offsets[row]] = no_arc;
      }
      return;
    }
    auto later = static_cast<std::uint32_t>(paths.offsets[row + 1] - place - 2);
    for (; later >= steps.lengths[forest.entering_steps[node]]; node = forest.parent_of(node)) {
      later -= steps.lengths[forest.entering_steps[node]];
    }
    const Step arc = steps.arc_before(forest.entering_steps[node], later);
    paths.put_vertex(place, forest.twins.name_of(steps.tail_of(arc)));
    if (paths.slots != nullptr) {
      paths.slots[place + 1] = steps.slots[arc];
    }
  });
}

/// After `measure_paths`, which found `count` vertices.
inline void unpack_paths(const Forest& forest, const Unpacked& paths, std::uint64_t count,
                         cudaStream_t stream) {
  if (forest.has_steps()) {
    split_steps(forest, paths, count, stream);
  } else {
    walk_arcs(forest, paths, stream);
  }
}

}  // namespace gpusssp::detail::gpu
