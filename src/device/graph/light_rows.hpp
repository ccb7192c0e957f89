#pragma once

// Where the arcs lie in host memory, the start of each row lies on the device too. Rows are sorted,
// and a search of a dense graph seldom reads beyond the lightest fifth of the arcs.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>

#include <gpusssp/types.hpp>

#include "device/graph/device_csr.hpp"

namespace gpusssp::detail::gpu {

/// What `GraphView::light` refers to.
template <Weight W>
struct LightRows {
  DeviceArray<ArcIndex> offsets;
  DeviceArray<PackedArc<W>> arcs;
  W heavy_from = 0;
};

/// The weight below which at most about `share` of all arcs lie, going by a sorted sample; nothing
/// if too few would to be worth the second set of offsets.
[[nodiscard]] inline std::optional<double> choose_heavy_from(std::span<const double> sample,
                                                             double share) {
  constexpr double sampling_error = 0.015;
  constexpr double most_that_is_read = 0.5;
  const double safe_share = std::min(share - sampling_error, most_that_is_read);
  if (safe_share < sampling_error || sample.empty()) {
    return std::nullopt;
  }
  const double weight =
      sample[static_cast<std::size_t>(safe_share * static_cast<double>(sample.size()))];
  return weight > sample.front() ? std::optional(weight) : std::nullopt;
}

/// As many as fit in `room`, which may be none. `sample` is of the weights, and sorted. It waits
/// for the stream.
template <Weight W>
[[nodiscard]] LightRows<W> copy_light_rows(const DeviceCsr<W>& graph, Vertex rows_not_empty,
                                           std::span<const double> sample, std::size_t room,
                                           const DeviceContext& device);

}  // namespace gpusssp::detail::gpu
