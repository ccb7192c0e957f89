#pragma once

// What a graph shows before any search. It is the same in every run. Both wait for the stream.

#include "device/graph/graph_view.hpp"
#include "device/runtime/device_memory.hpp"
#include "search/hierarchy/keys.hpp"

namespace gpusssp::detail::gpu {

template <Weight W>
[[nodiscard]] WeightRange survey_weights(const GraphView<W>& graph, const DeviceContext& device);

/// About how many hops deep the trees of a graph are that is mostly like a line; zero for others.
template <Weight W>
[[nodiscard]] double survey_thinness(const GraphView<W>& graph, const DeviceContext& device);

}  // namespace gpusssp::detail::gpu
