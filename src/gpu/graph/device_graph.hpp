#pragma once

#include <cstddef>

#include <gpusssp/types.hpp>

#include "gpu/backend.hpp"
#include "gpu/graph/graph_view.hpp"
#include "gpu/runtime/device_memory.hpp"

namespace gpusssp::detail::gpu {

template <Weight W>
struct DeviceCsr {
  Vertex vertex_count = 0;
  ArcIndex arc_count = 0;
  DeviceArray<ArcIndex> offsets;
  DeviceArray<PackedArc<W>> arcs;

  [[nodiscard]] CsrView<W> view() const { return {offsets.get(), arcs.get()}; }
};

/// Owns a graph in the form that the kernel reads. Making one waits for the stream.
template <Weight W>
class DeviceGraph {
 public:
  /// `reserved_bytes` are left free. What only saves time is left out to that end.
  DeviceGraph(const CsrArrays<W>& graph, const EngineOptions& options, std::size_t reserved_bytes,
              const DeviceContext& device);

  [[nodiscard]] GraphView<W> view() const {
    return {out_.vertex_count,   out_.arc_count, out_.view(), in_.view(),
            leading_arcs_.get(), leading_slots_, profile_};
  }

  /// The part of the making that went into copying from the host.
  [[nodiscard]] double upload_ms() const { return upload_ms_; }

 private:
  double upload_ms_ = 0;
  DeviceCsr<W> out_;
  DeviceCsr<W> in_;
  DeviceArray<PackedArc<W>> leading_arcs_;
  unsigned leading_slots_ = few_slots;
  GraphProfile profile_{};
};

}  // namespace gpusssp::detail::gpu
