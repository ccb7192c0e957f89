#pragma once

#include <cstddef>

#include "device/runtime/device_memory.hpp"
#include "search/stepping/split_workspace.hpp"
#include "search/stepping/workspace.hpp"

namespace gpusssp::detail::gpu {

/// Owns the workspaces of the teams that one launch runs: the grid as one, or a number of blocks.
class Teams {
 public:
  Teams() = default;
  /// A block for each team.
  Teams(const WorkspaceLayout& layout, unsigned count, const DeviceContext& device)
      : memory_(device.allocator->allocate<std::byte>(count * layout.bytes)),
        workspaces_{memory_.get(), layout},
        count_(count) {
    clear_counters(device.stream);
  }
  /// The grid. `split` learns where its host part lies.
  Teams(SplitWorkspace& split, const DeviceContext& device)
      : memory_(device.allocator->allocate<std::byte>(split.device_bytes)),
        host_memory_(device.allocator->allocate<std::byte>(split.host_bytes, Place::host)),
        count_(1),
        whole_grid_(true) {
    split.attach(memory_.get(), host_memory_.get());
    workspaces_ = {memory_.get(), split.search};
    clear_counters(device.stream);
  }

  [[nodiscard]] const Workspaces& workspaces() const { return workspaces_; }
  [[nodiscard]] const WorkspaceLayout& layout() const { return workspaces_.layout; }
  [[nodiscard]] unsigned count() const { return count_; }
  [[nodiscard]] bool whole_grid() const { return whole_grid_; }

 private:
  void clear_counters(cudaStream_t stream) const {
    for (unsigned team = 0; team < count_; ++team) {
      fill_bytes_async(workspaces_.array<std::byte>(team, 0), 0, WorkspaceLayout::control_bytes,
                       stream);
    }
  }

  DeviceArray<std::byte> memory_;
  DeviceArray<std::byte> host_memory_;
  Workspaces workspaces_{};
  unsigned count_ = 0;
  bool whole_grid_ = false;
};

}  // namespace gpusssp::detail::gpu
