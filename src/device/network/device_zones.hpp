#pragma once

#include <cstddef>
#include <utility>

#include "device/network/owned_csr.hpp"
#include "device/network/twins.hpp"
#include "device/network/zones.hpp"

namespace gpusssp::detail::gpu {

/// The part of `Zones` that works on device memory.
class DeviceZones {
 public:
  DeviceZones(Zones zones, const DeviceContext& device)
      : host_(std::move(zones)),
        list_(host_.list().empty() ? nullptr : upload(host_.list(), device)) {}

  [[nodiscard]] const Zones& host() const { return host_; }
  [[nodiscard]] Twins twins() const {
    return {host_.vertex_count(), list_.get(), static_cast<Vertex>(host_.list().size())};
  }

  /// The graph with its twins, for searches in that direction. It waits for the stream.
  template <Weight W>
  [[nodiscard]] OwnedCsr<W> add_twins(const CsrArrays<W>& graph, bool reverse,
                                      const DeviceContext& device) const;

  /// Puts zones for their twins in `count` arrays that name a vertex for each vertex.
  void hide_twins(Rows<Vertex> arrays, std::size_t count, cudaStream_t stream) const;

 private:
  Zones host_;
  DeviceArray<Vertex> list_;
};

}  // namespace gpusssp::detail::gpu
