#pragma once

#include <cstddef>
#include <cstdint>

#include <gpusssp/types.hpp>

#include "device/kernel/host_device.hpp"
#include "device/kernel/shape.hpp"
#include "device/kernel/tuning.hpp"
#include "search/tree/tree_launch.hpp"

namespace gpusssp::detail::gpu {

/// Where the arrays of one search lie, in bytes from the start of its workspace. All are O(n).
struct WorkspaceLayout {
  /// The kernel checks that its types fit these.
  static constexpr std::size_t control_bytes = 5632;
  static constexpr std::size_t scratch_bytes_per_block = 32;

  /// First come the team's counters, which must be zero before the first search.
  std::size_t scratch;
  /// The result. Unless the keys are narrow, these are also the estimates that the search lowers.
  std::size_t distances;
  std::size_t narrow_estimates;
  /// A byte for each group of vertices.
  std::size_t touched;
  /// A bit for each vertex.
  std::size_t feeders;
  LongRowsLayout long_rows;
  std::size_t heap_keys;
  std::size_t heap_values;
  /// The tree is made once the search is over, in the heap's place. It too begins with long rows,
  /// and `SplitWorkspace` needs the rest of it to lie within the heap.
  std::size_t tree;
  std::size_t bytes;

  std::int64_t heap_capacity;

  template <Weight W>
  [[nodiscard]] static WorkspaceLayout plan(Vertex vertex_count, unsigned team_blocks,
                                            const Tuning& tuning);
};

/// One workspace for each team, one after another.
struct Workspaces {
  std::byte* memory;
  WorkspaceLayout layout;

  template <class T>
  [[nodiscard]] GPUSSSP_HOST_DEVICE T* array(unsigned team, std::size_t offset) const {
    return reinterpret_cast<T*>(memory + (team * layout.bytes) + offset);
  }
  /// The same array of every team.
  template <class T>
  [[nodiscard]] Rows<T> rows(std::size_t offset) const {
    return {array<T>(0, offset), layout.bytes / sizeof(T)};
  }
};

template <Weight W>
WorkspaceLayout WorkspaceLayout::plan(Vertex vertex_count, unsigned team_blocks,
                                      const Tuning& tuning) {
  const std::size_t groups = group_count(vertex_count);
  const std::size_t vertices = padded_count(vertex_count);
  const std::size_t heap_capacity =
      vertices + static_cast<std::size_t>(tuning.heap_slack * block_threads) * team_blocks;

  WorkspaceLayout layout{};
  layout.heap_capacity = static_cast<std::int64_t>(heap_capacity);
  Packer packer(control_bytes);
  layout.scratch = packer.place(team_blocks * scratch_bytes_per_block);
  layout.distances = packer.place(vertices * sizeof(Distance<W>));
  layout.narrow_estimates =
      packer.place(sizeof(W) < sizeof(Distance<W>) ? vertices * sizeof(W) : 0);
  layout.touched = packer.place(groups);
  layout.feeders = packer.place(groups * sizeof(std::uint32_t));
  layout.tree = packer.end();
  layout.long_rows = LongRowsLayout::plan(packer, vertex_count, tuning);
  layout.heap_keys = packer.place(3 * heap_capacity * sizeof(Distance<W>));
  layout.heap_values = packer.place(3 * heap_capacity * sizeof(Vertex));
  layout.bytes = larger(packer.end(), layout.tree + TreeLayout::plan(vertex_count, tuning).bytes);
  return layout;
}

}  // namespace gpusssp::detail::gpu
