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
  /// A square of cells whose cost varies smoothly, each joined to its 8 neighbours. A step weighs
  /// its length times the mean cost of its two cells.
  raster,
  /// The same in a cube, with 26 neighbours.
  voxels,
  /// Random points in a square, each joined to its nearest by their distance.
  neighbours,
  /// The edges of `kronecker`, with Graph500's weights: uniform in [0, 1). It needs a real type.
  graph500,
};

struct GenerateOptions {
  Vertex vertex_count = Vertex{1} << 20;
  /// Edges drawn per vertex for `kronecker`, `graph500` and `uniform`; for `neighbours`, how many.
  std::uint32_t edge_factor = 16;
  /// Weights are whole numbers from 1 to this: lengths for `road`, and otherwise uniform. For
  /// `raster` and `voxels` it bounds a cell's cost, and for `neighbours` it is the longest edge;
  /// their weights are reals, which an integer type rounds up.
  std::uint32_t max_weight = 255;
  /// One arc per edge and not two.
  bool directed = false;
  std::uint64_t seed = 0;
  /// Drops self-loops, and all but the lightest of parallel edges.
  bool simple = false;
};

/// The same options give the same graph on any machine, with any number of cores.
template <Weight W>
[[nodiscard]] Graph<W> generate_graph(GraphKind kind, const GenerateOptions& options = {});

}  // namespace gpusssp
