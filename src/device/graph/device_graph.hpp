#pragma once

#include <cstddef>

#include <gpusssp/types.hpp>

#include "device/graph/device_csr.hpp"
#include "device/graph/graph_view.hpp"
#include "device/graph/light_rows.hpp"
#include "device/kernel/tuning.hpp"
#include "device/runtime/resources.hpp"

namespace gpusssp::detail::gpu {

/// Owns all that follows from one set of weights: a graph in the form that the kernels read.
template <Weight W>
class DeviceGraph {
 public:
  /// Adds the copies that only save time, as far as `room_for_copies` goes.
  DeviceGraph(SortedRows<W> rows, std::size_t room_for_copies, const Tuning& tuning,
              DeviceResources& device);

  [[nodiscard]] GraphView<W> view() const {
    return {out_.vertex_count,
            estimate_count_,
            out_.arc_count,
            out_.view(),
            (profile_.is_symmetric ? out_ : in_).view(),
            leading_arcs_.get(),
            leading_slots_,
            profile_,
            {(light_.offsets ? light_.offsets : out_.offsets).get(), light_.heavy_from}};
  }

 private:
  void add_leading_arcs(Vertex annexes, DeviceResources& device);

  DeviceCsr<W> out_;
  DeviceCsr<W> in_;
  Vertex estimate_count_ = out_.vertex_count;
  DeviceArray<PackedArc<W>> leading_arcs_;
  LightRows<W> light_;
  unsigned leading_slots_ = few_slots;
  GraphProfile profile_{};
};

}  // namespace gpusssp::detail::gpu
