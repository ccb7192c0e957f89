#pragma once

// The device arrays of one batch of trees, of which a query needs only some.

#include <cstddef>
#include <cstdint>

#include "engine/tree_engine.hpp"
#include "gpu/runtime/arena.hpp"
#include "gpu/tree/accumulate.cuh"
#include "gpu/tree/along_paths.cuh"
#include "gpu/tree/forest.cuh"

namespace gpusssp::detail::gpu {

/// Whatever the query does not need is null.
template <Weight W>
struct ForestBatch {
  Forest forest;
  /// Per node.
  Distance<W>* distances;
  Vertex* roots;
  std::uint64_t* ranks;
  SumScratch sum_scratch;
  LoadScratch load_scratch;

  /// Per row.
  RowStart* row_starts;
  SharedSum* totals;

  Cells cells;
  Vertex* targets;
  double* amounts;
  std::uint32_t* has_unserved;
  /// Per cell, as in `Answer`.
  Distance<W>* cell_distances;
  Vertex* cell_predecessors;
  Vertex* cell_roots;
  ArcIndex* cell_arcs;
  double* cell_sums;
  std::uint64_t* path_offsets;

  struct Size {
    std::size_t rows;
    Vertex vertex_count;
    /// Over all rows; zero for searches without.
    std::size_t targets;
    int jumps;
  };

  [[nodiscard]] static ForestBatch lay_out(Carver& carver, Size size, const Request<W>& request,
                                           const Query& query) {
    const auto take = [&]<class T>(T*& array, bool is_needed, std::size_t count) {
      array = is_needed ? carver.take<T>(count) : nullptr;
    };
    const std::size_t nodes = size.rows * size.vertex_count;
    const bool has_sums = !query.sums.empty();
    const bool has_demand = !query.demand.empty();
    ForestBatch batch{};
    batch.forest = {size.rows, size.vertex_count, nullptr, nullptr};
    take(batch.distances, true, nodes);
    if (query.k_nearest != 0) {
      return batch;
    }
    take(batch.forest.predecessors, request.predecessors || query.paths || query.needs_arcs(),
         nodes);
    take(batch.forest.entering_arcs, query.needs_arcs(), nodes);
    take(batch.roots, request.nearest_sources, nodes);
    take(batch.ranks, query.reached_only, nodes + 1);
    take(batch.sum_scratch.stretches, has_sums, nodes);
    take(batch.sum_scratch.spare, has_sums && size.jumps > 0, nodes);
    batch.sum_scratch.jumps = size.jumps;
    take(batch.load_scratch.passing, has_demand, nodes);
    take(batch.load_scratch.expected, has_demand, nodes);
    take(batch.load_scratch.arrived, has_demand, nodes);
    take(batch.row_starts, size.targets != 0, size.rows);
    take(batch.totals, !query.vertex_values.empty(), size.rows);

    const bool has_cells = size.targets != 0 || query.reached_only || request.distances ||
                           request.predecessors || request.nearest_sources || query.needs_arcs();
    const std::size_t cells = size.targets != 0 ? size.targets : nodes;
    take(batch.cells.nodes, has_cells, cells);
    take(batch.targets, size.targets != 0, cells);
    take(batch.amounts, has_demand, cells);
    take(batch.has_unserved, has_demand, 1);
    take(batch.cell_distances, request.distances, cells);
    take(batch.cell_predecessors, request.predecessors, cells);
    take(batch.cell_roots, request.nearest_sources, cells);
    take(batch.cell_arcs, query.arcs && !query.paths, cells);
    take(batch.cell_sums, has_sums, cells * query.sums.size());
    take(batch.path_offsets, query.paths, cells + 1);
    return batch;
  }
};

}  // namespace gpusssp::detail::gpu
