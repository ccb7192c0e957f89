#pragma once

#include <gpusssp/types.hpp>

#include "device/kernel/host_device.hpp"

namespace gpusssp::detail::gpu {

/// Zones and their twins (zones.hpp), as kernels see them. Any other vertex stands for itself.
struct Twins {
  Vertex vertex_count = 0;
  const Vertex* zones = nullptr;
  Vertex count = 0;

  [[nodiscard]] GPUSSSP_HOST_DEVICE Vertex of(Vertex vertex) const {
    const Vertex index =
        collective::partition_point(0, count, [&](Vertex i) { return zones[i] < vertex; });
    return index < count && zones[index] == vertex ? vertex_count + index : vertex;
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE bool is_twin(Vertex vertex) const {
    return vertex - vertex_count < count;
  }
  /// What the user calls it.
  [[nodiscard]] GPUSSSP_HOST_DEVICE Vertex name_of(Vertex vertex) const {
    return is_twin(vertex) ? zones[vertex - vertex_count] : vertex;
  }
};

}  // namespace gpusssp::detail::gpu
