#pragma once

#include <cstddef>

#include <gpusssp/types.hpp>

#include "gpu/graph/graph_view.hpp"
#include "gpu/graph/topology.hpp"
#include "gpu/runtime/device_memory.hpp"
#include "gpu/runtime/tuning.hpp"

namespace gpusssp::detail::gpu {

/// Owns all that follows from one set of weights: a graph in the form that the kernels read.
template <Weight W>
class DeviceGraph {
 public:
  /// `reverse` turns every arc round. `reserved_bytes` are left free, and what only saves time is
  /// left out to that end. It waits for the stream.
  DeviceGraph(DeviceCsr<W> graph, bool reverse, const Tuning& tuning, std::size_t reserved_bytes,
              const DeviceContext& device);

  [[nodiscard]] GraphView<W> view() const {
    return {out_.vertex_count,   out_.arc_count, out_.view(), in_.view(),
            leading_arcs_.get(), leading_slots_, profile_};
  }

  /// The position in the input of each arc of `view().out`; null unless they are kept.
  [[nodiscard]] const ArcIndex* positions() const { return out_.positions.get(); }

  [[nodiscard]] static std::size_t csr_bytes(Vertex vertex_count, ArcIndex arc_count,
                                             bool with_positions) {
    return ((std::size_t{vertex_count} + 1) * sizeof(ArcIndex)) +
           (arc_count * (sizeof(PackedArc<W>) + (with_positions ? sizeof(ArcIndex) : 0)));
  }
  [[nodiscard]] static std::size_t leading_bytes(Vertex vertex_count, unsigned slots) {
    return std::size_t{vertex_count} * slots * sizeof(PackedArc<W>);
  }

 private:
  DeviceCsr<W> out_;
  DeviceCsr<W> in_;
  DeviceArray<PackedArc<W>> leading_arcs_;
  unsigned leading_slots_ = few_slots;
  GraphProfile profile_{};
};

}  // namespace gpusssp::detail::gpu
