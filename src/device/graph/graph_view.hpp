#pragma once

#include <gpusssp/types.hpp>

#include "device/kernel/csr_view.hpp"

namespace gpusssp::detail::gpu {

/// What preparation learned about a graph.
struct GraphProfile {
  float vertices;
  float arcs;
  double typical_weight;
  /// A weight that only a few arcs per vertex stay within, and their share of all arcs. It is
  /// infinite on a sparse graph, unless the weights are widely spread.
  double light_weight;
  float light_share;
  /// A weight that nine arcs in ten stay within.
  double heavy_weight;
  /// Most arcs are heavy, and a search need never read them.
  bool is_dense;
  bool has_in_arcs;
  /// Each arc has one back of the same weight. `in` is then the same memory as `out`.
  bool is_symmetric;
};

/// A copy on the device of the start of each row: its arcs that are lighter than `heavy_from`, and
/// the next. The host and the device share one address space, so these offsets too count from
/// `out.arcs`. Without such a copy they are those of `out`.
template <Weight W>
struct LightView {
  const ArcIndex* offsets;
  W heavy_from;
};

/// A prepared graph as the kernel sees it. `out` and `in` may lie in mapped host memory.
template <Weight W>
struct GraphView {
  Vertex vertex_count;
  /// Of the vertices and, from the next group on, of any annexes (annexes.cuh).
  Vertex estimate_count;
  ArcIndex arc_count;
  /// Each row is sorted by weight, and then by head.
  CsrView<W> out;
  /// Only where `profile.has_in_arcs`. An arc's `head()` is here its tail. Sorted likewise.
  CsrView<W> in;
  /// Each vertex's first `leading_slots` arcs again, at a fixed place, so that a hop does not
  /// wait for an offset. Unused slots lead to `no_vertex`. In a longer row the last slot keeps its
  /// weight but leads back to the vertex itself, which means "go on in `out` from here",
  /// unless it leads to the vertex's annex.
  /// Null if there is no room for them; `leading_arc` then gives each from `out`.
  const PackedArc<W>* leading_arcs;
  unsigned leading_slots;
  GraphProfile profile;
  LightView<W> light;
};

}  // namespace gpusssp::detail::gpu
