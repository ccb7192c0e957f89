#pragma once

// Rows of arcs that kernels can read, and how they get there.

#include <cstddef>
#include <functional>

#include <gpusssp/types.hpp>

#include "device/kernel/csr_view.hpp"
#include "device/runtime/device_memory.hpp"
#include "graph/csr_arrays.hpp"

namespace gpusssp::detail::gpu {

struct CsrPlaces {
  Place offsets = Place::device;
  Place arcs = Place::device;
};

template <Weight W>
struct DeviceCsr {
  Vertex vertex_count = 0;
  ArcIndex arc_count = 0;
  DeviceArray<PackedArc<W>> arcs;
  DeviceArray<ArcIndex> offsets;

  [[nodiscard]] static DeviceCsr allocate(Vertex vertex_count, ArcIndex arc_count, CsrPlaces places,
                                          const DeviceContext& device) {
    return {vertex_count, arc_count,
            device.allocator->allocate<PackedArc<W>>(arc_count, places.arcs),
            device.allocator->allocate<ArcIndex>(std::size_t{vertex_count} + 1, places.offsets)};
  }

  [[nodiscard]] std::size_t offset_count() const { return std::size_t{vertex_count} + 1; }
  [[nodiscard]] CsrView<W> view() const { return {offsets.get(), arcs.get()}; }
};

/// Each row is sorted by weight, and then by head.
template <Weight W>
struct SortedRows {
  DeviceCsr<W> csr;
  /// Turning every arc round would give the same rows.
  bool is_symmetric = false;
  /// The time that went into copying them from the host.
  double upload_ms = 0;
};

// These wait for the stream. Their scratch memory comes from the allocator's usual place.

/// The graph's rows, or with `reverse` those of its transpose. The calling thread does `meanwhile`
/// once the arcs are on their way.
template <Weight W>
[[nodiscard]] SortedRows<W> load_rows(const CsrArrays<W>& graph, bool reverse, CsrPlaces places,
                                      const DeviceContext& device,
                                      const std::function<void()>& meanwhile);

template <Weight W>
[[nodiscard]] SortedRows<W> sort_rows(DeviceCsr<W> csr, const DeviceContext& device);

/// The same graph with every arc turned round, in sorted rows.
template <Weight W>
[[nodiscard]] DeviceCsr<W> transpose(const DeviceCsr<W>& graph, CsrPlaces places,
                                     const DeviceContext& device);

}  // namespace gpusssp::detail::gpu
