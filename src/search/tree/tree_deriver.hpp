#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <gpusssp/error.hpp>

#include "device/runtime/download.hpp"
#include "device/runtime/resources.hpp"
#include "search/delivery.hpp"
#include "search/tree/tree_launch.hpp"

namespace gpusssp::detail::gpu {

/// Runs the tree kernel, for any algorithm that has left final estimates on the device.
template <Weight W>
class TreeDeriver {
 public:
  /// Its grids take at most `blocks` blocks.
  TreeDeriver(const GraphView<W>& graph, DeviceResources& device, const Tuning& tuning,
              unsigned blocks, const TreeLayout& layout)
      : graph_(graph), layout_(layout), device_(&device), tuning_(tuning), blocks_(blocks) {}
  TreeDeriver(const GraphView<W>& graph, DeviceResources& device, const Tuning& tuning,
              unsigned blocks)
      : TreeDeriver(graph, device, tuning, blocks, TreeLayout::plan(graph.vertex_count, tuning)) {}

  [[nodiscard]] const TreeLayout& layout() const { return layout_; }

  /// Waits for the trees of `count` tasks, which `task_of(index)` gives. Only with a
  /// `RoundedMetric` can that fail.
  template <class Metric, class TaskOf>
  bool derive(std::size_t count, const TaskOf& task_of, bool nearest_sources, const Turn& turn) {
    reserve(count);
    const std::span tasks(tasks_.get(), count);
    TreeLaunch<W> launch = plan_launch(count, nearest_sources, turn);
    DeviceArray<std::uint64_t> walks;
    const auto any_is = [&](TreeStatus status) {
      return std::ranges::find(tasks, status, &TreeTask<W>::status) != tasks.end();
    };
    for (;; walks = provide_walks(launch)) {
      for (std::size_t index = 0; index < count; ++index) {
        tasks[index] = task_of(index);
      }
      TreeKernel<Metric>::start(launch, blocks_of(launch), device_->stream());
      synchronize(device_->stream());
      if (any_is(TreeStatus::waiting)) {
        throw Interrupted();
      }
      if (!any_is(TreeStatus::needs_walks)) {
        return !any_is(TreeStatus::unlinked);
      }
    }
  }

  /// The results of tasks whose workspaces are `workspaces`, beside their `distances`.
  [[nodiscard]] TreeRows<W> rows(Rows<std::byte> workspaces,
                                 Rows<const Distance<W>> distances) const {
    const auto array = [&](std::size_t offset) {
      return Rows<Vertex>{reinterpret_cast<Vertex*>(workspaces.first + offset),
                          workspaces.stride / sizeof(Vertex)};
    };
    return {distances, array(layout_.predecessors), array(layout_.nearest_sources)};
  }

  /// The path that a task of the last call found, from its source on. It waits for the copy.
  [[nodiscard]] std::vector<Vertex> fetch_path(std::size_t index) const {
    const TreeTask<W>& task = tasks_.get()[index];
    std::vector<Vertex> path =
        download(reinterpret_cast<const Vertex*>(task.workspace + layout_.queue), task.path_length,
                 device_->stream());
    std::ranges::reverse(path);
    return path;
  }

 private:
  static constexpr std::uint32_t never = std::numeric_limits<std::uint32_t>::max();

  void reserve(std::size_t count) {
    if (!tasks_ || count > capacity_) {
      const std::size_t capacity = std::max<std::size_t>(count, blocks_);
      tasks_ = allocate_pinned<TreeTask<W>>(capacity);
      capacity_ = capacity;
    }
  }

  [[nodiscard]] TreeLaunch<W> plan_launch(std::size_t count, bool nearest_sources,
                                          const Turn& turn) const {
    // The grid's barriers for one tree take about as long as one block needs for this many arcs.
    constexpr std::size_t arcs_per_barriers = 1 << 15;
    constexpr ArcIndex max_arcs_per_block = 1 << 26;
    const std::size_t work = graph_.arc_count + graph_.vertex_count;
    const bool block_each = count > 1 && graph_.arc_count <= max_arcs_per_block &&
                            (2 * count >= blocks_ || work < count * arcs_per_barriers);
    const bool slots_fit = graph_.vertex_count < (never / walk_slots) - group_size;
    const std::uint32_t levels =
        std::max(tuning_.flat_levels, graph_.vertex_count / tuning_.vertices_per_flat_level);
    return {.graph = graph_,
            .layout = layout_,
            .tasks = tasks_.get(),
            .task_count = static_cast<std::uint32_t>(count),
            .whole_grid = !block_each,
            .nearest_sources = nearest_sources,
            .flat_levels = slots_fit ? levels : never,
            .walks = {},
            .signal = turn.signal(),
            .tuning = tuning_};
  }

  [[nodiscard]] unsigned blocks_of(const TreeLaunch<W>& launch) const {
    return launch.whole_grid ? blocks_ : std::min(blocks_, launch.task_count);
  }

  /// Few graphs need this memory. Where there is none, the search goes on alone.
  [[nodiscard]] DeviceArray<std::uint64_t> provide_walks(TreeLaunch<W>& launch) const {
    const std::size_t words = padded_count(graph_.vertex_count) * walk_slots;
    const std::size_t teams = launch.whole_grid ? 1 : blocks_of(launch);
    try {
      auto walks = device_->context().allocator->template allocate<std::uint64_t>(teams * words);
      launch.walks = {walks.get(), words};
      return walks;
    } catch (const OutOfDeviceMemory&) {
      launch.flat_levels = never;
      return nullptr;
    }
  }

  GraphView<W> graph_;
  TreeLayout layout_;
  DeviceResources* device_;
  Tuning tuning_;
  unsigned blocks_;
  PinnedArray<TreeTask<W>> tasks_;
  std::size_t capacity_ = 0;
};

}  // namespace gpusssp::detail::gpu
