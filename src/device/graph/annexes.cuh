#pragma once

// A row that is longer than its leading arcs holds up all of a warp's visits for several waits on
// memory. On a sparse graph most such rows are only a little too long, so the rest of each moves to
// an annex: a further vertex, with an estimate and leading arcs but no row, behind an arc of weight
// zero. The hops cannot tell it from any other.

#include <cstddef>

#include "device/kernel/csr_view.hpp"
#include "device/kernel/launching.cuh"
#include "device/runtime/device_memory.hpp"

namespace gpusssp::detail::gpu {

/// Changes `leading_arcs`, of `few_slots` each, and numbers the annexes from `first_annex` in any
/// order. Those that are left over are never reached. It waits for the stream.
template <Weight W>
void link_annexes(const CsrView<W>& graph, Vertex vertex_count, Vertex first_annex,
                  PackedArc<W>* leading_arcs, const DeviceContext& device) {
  constexpr unsigned kept = few_slots - 1;
  const auto counter = device.allocator->allocate<Vertex>(1);
  Vertex* annex_count = counter.get();
  fill_bytes_async(annex_count, 0, 1, device.stream);
  for_each_on_device(vertex_count, device.stream, [=] __device__(std::size_t vertex) {
    const ArcIndex begin = graph.offsets[vertex];
    const ArcIndex length = graph.offsets[vertex + 1] - begin;
    if (length <= few_slots || length > kept + few_slots) {
      return;
    }
    const Vertex annex = first_annex + atomicAdd(annex_count, 1U);
    leading_arcs[(vertex * few_slots) + kept] = {annex, 0};
    for (unsigned slot = 0; slot < few_slots; ++slot) {
      leading_arcs[(std::size_t{annex} * few_slots) + slot] =
          kept + slot < length ? graph.arcs[begin + kept + slot] : PackedArc<W>{no_vertex, 0};
    }
  });
  synchronize(device.stream);
}

}  // namespace gpusssp::detail::gpu
