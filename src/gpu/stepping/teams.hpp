#pragma once

#include <algorithm>
#include <cstddef>

#include "gpu/runtime/device_memory.hpp"
#include "gpu/stepping/workspace.hpp"

namespace gpusssp::detail::gpu {

/// Owns the workspaces of the teams that one launch runs: the grid as one, or a number of blocks.
class Teams {
 public:
  Teams() = default;
  Teams(const WorkspaceLayout& layout, unsigned count, bool whole_grid, const DeviceContext& device)
      : memory_(device.allocator->allocate<std::byte>(count * layout.bytes)),
        workspaces_{memory_.get(), layout},
        count_(count),
        whole_grid_(whole_grid) {
    for (unsigned team = 0; team < count; ++team) {
      check(cudaMemsetAsync(workspaces_.array<std::byte>(team, 0), 0,
                            WorkspaceLayout::control_bytes, device.stream),
            "clearing a workspace");
    }
  }

  [[nodiscard]] const Workspaces& workspaces() const { return workspaces_; }
  [[nodiscard]] const WorkspaceLayout& layout() const { return workspaces_.layout; }
  [[nodiscard]] unsigned count() const { return count_; }
  [[nodiscard]] bool whole_grid() const { return whole_grid_; }

 private:
  DeviceArray<std::byte> memory_;
  Workspaces workspaces_{};
  unsigned count_ = 0;
  bool whole_grid_ = false;
};

}  // namespace gpusssp::detail::gpu
