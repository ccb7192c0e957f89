#pragma once

#include <cstdint>

#include <gpusssp/graph.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp {

enum class GraphKind : std::uint8_t {
  /// A square lattice, filled row by row.
  grid,
  /// A connected, uneven street plan with 2.8 arcs a vertex, crossed by fast highways.
  road,
  /// Graph500's skewed Kronecker graph, with scrambled ids.
  kronecker,
  /// Both ends of every edge drawn uniformly.
  uniform,
};

struct GenerateOptions {
  Vertex vertex_count = Vertex{1} << 20;
  /// Edges drawn per vertex, for `kronecker` and `uniform`. Loops and parallel edges are kept.
  std::uint32_t edge_factor = 16;
  /// Weights are whole numbers from 1 to this: lengths for `road`, and otherwise uniform.
  std::uint32_t max_weight = 255;
  /// One arc per edge and not two.
  bool directed = false;
  std::uint64_t seed = 0;
};

/// The same options give the same graph on any machine, with any number of cores.
template <Weight W>
[[nodiscard]] Graph<W> generate_graph(GraphKind kind, const GenerateOptions& options = {});

}  // namespace gpusssp
