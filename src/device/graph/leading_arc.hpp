#pragma once

#include <cstddef>

#include <gpusssp/types.hpp>

#include "device/kernel/csr_view.hpp"

namespace gpusssp::detail::gpu {

/// What one of a vertex's `slots` holds in `GraphView::leading_arcs`.
template <Weight W>
[[nodiscard]] GPUSSSP_HOST_DEVICE PackedArc<W> leading_arc(const CsrView<W>& graph, Vertex vertex,
                                                           unsigned slot, unsigned slots) {
  const ArcIndex index = graph.offsets[vertex] + slot;
  const ArcIndex end = graph.offsets[std::size_t{vertex} + 1];
  if (index >= end) {
    return {no_vertex, 0};
  }
  const PackedArc<W> arc = graph.arcs[index];
  const bool goes_on = slot + 1 == slots && index + 1 < end;
  return {goes_on ? vertex : arc.head(), arc.weight()};
}

}  // namespace gpusssp::detail::gpu
