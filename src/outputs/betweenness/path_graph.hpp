#pragma once

// The arcs that betweenness counts paths on: open, no loops, and leading the way of the searches.
// Both backends read the same arrays, in the same order.

#include <cstdint>
#include <span>
#include <vector>

#include "graph/arc_order.hpp"
#include "graph/csr_arrays.hpp"

namespace gpusssp::detail::brandes {

/// An arc's index in the rows.
using Link = std::uint32_t;

/// Each vertex's arcs in one direction, for the host and for kernels.
template <Weight D>
struct RowsView {
  const Link* offsets;
  const Vertex* ends;
  const D* weights;
  /// Not zero for an arc on a cycle of zero weights.
  const std::uint8_t* circles;
};

template <Weight D>
struct Rows {
  std::vector<Link> offsets;
  std::vector<Vertex> ends;
  std::vector<D> weights;
  std::vector<std::uint8_t> circles;
};

template <Weight D>
struct PathGraph {
  /// `closures` has one for each slot.
  template <Weight W>
  PathGraph(const CsrArrays<W>& arcs, std::span<const std::uint8_t> closures, ArcOrderView order,
            bool reverse, std::span<const Vertex> zones);

  Rows<D> leaving;
  Rows<D> entering;
  /// Of each arc in `leaving`.
  std::vector<Side> sides;
  /// Per vertex; empty if there are no zones.
  std::vector<std::uint8_t> is_zone;
};

}  // namespace gpusssp::detail::brandes
