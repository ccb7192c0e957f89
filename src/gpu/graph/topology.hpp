#pragma once

#include <span>

#include <gpusssp/types.hpp>

#include "gpu/runtime/csr_view.hpp"
#include "gpu/runtime/device_memory.hpp"

namespace gpusssp::detail::gpu {

/// Rows of weighted arcs in device memory.
template <Weight W>
struct DeviceCsr {
  Vertex vertex_count = 0;
  ArcIndex arc_count = 0;
  DeviceArray<ArcIndex> offsets;
  DeviceArray<PackedArc<W>> arcs;
  /// Each arc's position in the input; null unless they are kept.
  DeviceArray<ArcIndex> positions;

  [[nodiscard]] static DeviceCsr allocate(Vertex vertex_count, ArcIndex arc_count,
                                          bool with_positions, const DeviceContext& device) {
    return {vertex_count, arc_count,
            device.allocator->allocate<ArcIndex>(std::size_t{vertex_count} + 1),
            device.allocator->allocate<PackedArc<W>>(arc_count),
            with_positions ? device.allocator->allocate<ArcIndex>(arc_count) : nullptr};
  }

  [[nodiscard]] CsrView<W> view() const { return {offsets.get(), arcs.get()}; }
};

/// A graph without its weights.
struct TopologyArrays {
  std::span<const ArcIndex> offsets;
  std::span<const Vertex> heads;
  /// Each arc's position in the input. If it is empty, that is the arc's place in `heads`.
  std::span<const ArcIndex> positions;
  /// Arrays on the host have been validated; those on the device have not.
  bool on_device = false;
};

/// A graph without its weights, in device memory. It can be given any number of sets of them.
class Topology {
 public:
  /// Refers to arrays that are on the device, and uploads others. It waits for the stream.
  Topology(const TopologyArrays& arrays, const DeviceContext& device);

  /// `weights` lie beside the heads, on the host or the device as those did. With `keep_positions`
  /// the result knows where each arc stood in the input. It waits for the stream.
  template <Weight W>
  [[nodiscard]] DeviceCsr<W> with_weights(std::span<const W> weights, bool keep_positions);

  /// The time that went into copying from the host so far.
  [[nodiscard]] double upload_ms() const { return upload_ms_; }

 private:
  /// The array in device memory, which `copy` owns if it had to be made.
  template <class T>
  [[nodiscard]] std::span<const T> on_device(std::span<const T> array, DeviceArray<T>& copy);

  DeviceContext device_;
  bool given_on_device_;
  double upload_ms_ = 0;
  DeviceArray<ArcIndex> own_offsets_;
  DeviceArray<Vertex> own_heads_;
  DeviceArray<ArcIndex> own_positions_;
  std::span<const ArcIndex> offsets_;
  std::span<const Vertex> heads_;
  std::span<const ArcIndex> positions_;
};

}  // namespace gpusssp::detail::gpu
