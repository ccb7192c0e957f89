#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <stop_token>

#include "device/graph/graph_view.hpp"
#include "device/runtime/resources.hpp"
#include "search/hierarchy/hierarchy_policy.hpp"
#include "search/hierarchy/keys.hpp"
#include "search/hierarchy/query/shortcuts.hpp"

namespace gpusssp::detail::gpu {

struct BuildRequest {
  /// It starts no round that it expects to end later, and keeps what it has if that is of use.
  double budget_ms = std::numeric_limits<double>::infinity();
  std::stop_token stop{};
};

template <Weight W>
struct Built {
  /// Null if there is no hierarchy worth having, or no memory for one.
  std::unique_ptr<Shortcuts<W>> shortcuts{};
  HierarchyShape shape{};
  /// The keys have room for sources that start no later than this.
  double latest_start = 0;
  /// More time or memory would have given a better one.
  bool cut_short = false;
};

/// CUDA loads code when it is first used, which would take half as long as a small build.
template <Weight W>
void load_hierarchy_code(cudaStream_t stream);

/// Throws Interrupted on a stop request. It waits for the stream.
template <Weight W>
[[nodiscard]] Built<W> build_hierarchy(const GraphView<W>& graph, const BuildRequest& request,
                                       DeviceResources& device, const Tuning& tuning);

}  // namespace gpusssp::detail::gpu
