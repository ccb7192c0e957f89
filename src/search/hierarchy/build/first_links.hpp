#pragma once

// From the arcs of a prepared graph to the first links.

#include <cstdint>
#include <stop_token>

#include "device/graph/graph_view.hpp"
#include "device/runtime/device_memory.hpp"
#include "search/hierarchy/build/contraction_policy.hpp"
#include "search/hierarchy/build/link_graph.hpp"
#include "search/hierarchy/keys.hpp"

namespace gpusssp::detail::gpu {

/// Has the driver load this file's code.
void load_first_links_code(cudaStream_t stream);

/// Fills `links` with the arcs that a shortest path may use, and says whether that was worth it.
template <class Key, Weight W>
[[nodiscard]] bool load_links(const GraphView<W>& graph, const ContractionPolicy& policy,
                              LinkGraph<Key>& links, const DeviceContext& device,
                              const std::stop_token& stop);

}  // namespace gpusssp::detail::gpu
