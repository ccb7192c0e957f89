#pragma once

// A workspace whose heap lies in host memory. The heap is read and written in whole lines, and
// takes no atomics, so the bus costs it little. The kernels do not notice: the host and the device
// share one address space, so an offset from the workspace's start can reach either.

#include <cstddef>
#include <cstdint>

#include "device/graph/memory_plan.hpp"
#include "search/stepping/workspace.hpp"
#include "search/tree/tree_launch.hpp"

namespace gpusssp::detail::gpu {

struct SplitWorkspace {
  WorkspaceLayout search;
  TreeLayout tree;
  WorkspaceFit fit;
  std::size_t device_bytes;
  /// All from the heap on, or nothing.
  std::size_t host_bytes;

  template <Weight W>
  [[nodiscard]] static SplitWorkspace plan(Vertex vertex_count, unsigned blocks, Tuning tuning,
                                           WorkspaceFit fit) {
    if (fit == WorkspaceFit::tight) {
      tuning.heap_slack = 0;
    }
    const auto search = WorkspaceLayout::plan<W>(vertex_count, blocks, tuning);
    const auto tree = TreeLayout::plan(vertex_count, tuning);
    if (fit >= WorkspaceFit::tight) {
      return {search, tree, fit, search.bytes, 0};
    }
    const std::size_t predecessor_bytes =
        fit == WorkspaceFit::predecessors ? padded_count(vertex_count) * sizeof(Vertex) : 0;
    return {search, tree, fit, search.tree + tree.links + predecessor_bytes,
            search.bytes - search.heap_keys};
  }

  /// With room beside it for the buffers of ordinary queries.
  template <Weight W>
  [[nodiscard]] static WorkspaceNeeds needs(Vertex vertex_count, unsigned blocks,
                                            const Tuning& tuning) {
    WorkspaceNeeds needs{};
    for (std::size_t fit = 0; fit < needs.on_device.size(); ++fit) {
      const auto split = plan<W>(vertex_count, blocks, tuning, static_cast<WorkspaceFit>(fit));
      needs.on_device.at(fit) = footprint(split.device_bytes) + query_bytes;
      needs.on_host.at(fit) = split.host_bytes;
    }
    return needs;
  }

  /// Once, when both parts have been allocated: points the layouts at the host's.
  void attach(const std::byte* device_part, const std::byte* host_part) {
    if (host_bytes == 0) {
      return;
    }
    const std::size_t shift = reinterpret_cast<std::uintptr_t>(host_part) -
                              reinterpret_cast<std::uintptr_t>(device_part + search.heap_keys);
    // The links leave their place on the device to the predecessors.
    tree.predecessors = fit == WorkspaceFit::predecessors ? tree.links : tree.predecessors + shift;
    for (std::size_t* offset : {&search.heap_keys, &search.heap_values, &tree.links, &tree.queue,
                                &tree.nearest_sources}) {
      *offset += shift;
    }
  }
};

}  // namespace gpusssp::detail::gpu
