#pragma once

#include "device/graph/graph_view.hpp"
#include "device/kernel/rows.cuh"

namespace gpusssp::detail::gpu {

/// A vertex's row in `graph.out.arcs`, at least up to and with its first arc that ends beyond
/// `bound`. That is its light row wherever that will do.
template <class Metric>
[[nodiscard]] __device__ Row<typename Metric::Key> row_through(
    const GraphView<typename Metric::Weight>& graph, Vertex vertex, typename Metric::Key key,
    typename Metric::Key bound) {
  auto rows = graph.out;
  if (Metric::extend(key, graph.light.heavy_from) > bound) {
    rows.offsets = graph.light.offsets;
  }
  return whole_row(rows, vertex, key);
}

}  // namespace gpusssp::detail::gpu
