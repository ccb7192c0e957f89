#pragma once

#include <cstddef>

#include "device/runtime/device_memory.hpp"
#include "graph/csr_arrays.hpp"

namespace gpusssp::detail::gpu {

/// Plain CSR arrays that kernels can read.
template <Weight W>
struct OwnedCsr {
  Vertex vertex_count = 0;
  ArcIndex arc_count = 0;
  DeviceArray<ArcIndex> offsets{};
  DeviceArray<Vertex> heads{};
  DeviceArray<W> weights{};

  [[nodiscard]] static OwnedCsr allocate(Vertex vertex_count, ArcIndex arc_count,
                                         const DeviceContext& device,
                                         Place place = Place::device_or_host) {
    return {vertex_count, arc_count,
            device.allocator->allocate<ArcIndex>(std::size_t{vertex_count} + 1, place),
            device.allocator->allocate<Vertex>(arc_count, place),
            device.allocator->allocate<W>(arc_count, place)};
  }
  /// It does not wait for the stream.
  [[nodiscard]] static OwnedCsr copy_of(const CsrArrays<W>& graph, const DeviceContext& device) {
    return {graph.vertex_count(), graph.heads.size(), upload(graph.offsets, device),
            upload(graph.heads, device), upload(graph.weights, device)};
  }

  [[nodiscard]] CsrArrays<W> arrays() const {
    return {{offsets.get(), std::size_t{vertex_count} + 1},
            {heads.get(), arc_count},
            {weights.get(), arc_count},
            true};
  }
};

}  // namespace gpusssp::detail::gpu
