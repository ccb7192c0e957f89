#pragma once

#include <cstddef>
#include <cstdint>

#include <gpusssp/types.hpp>

#include "gpu/runtime/host_device.hpp"
#include "gpu/runtime/tuning.hpp"

namespace gpusssp::detail::gpu {

inline constexpr int block_threads = 1024;
/// Vertices are tracked, and their arrays padded, in groups of one for each lane of a warp.
inline constexpr Vertex group_size = 32;

/// Where the arrays of one search lie, in bytes from the start of its workspace. All are O(n).
struct WorkspaceLayout {
  /// The kernel checks that its types fit these.
  static constexpr std::size_t control_bytes = 5120;
  static constexpr std::size_t scratch_bytes_per_block = 32;
  static constexpr std::size_t long_row_bytes = 40;

  /// First come the team's counters, which must be zero before the first search.
  std::size_t scratch;
  /// The result. Unless the keys are narrow, these are also the labels that the search lowers.
  std::size_t distances;
  std::size_t narrow_labels;
  /// A byte for each group of vertices.
  std::size_t touched;
  std::size_t long_rows;
  std::size_t heap_keys;
  std::size_t heap_values;
  /// The tree is made once the search is over, in the heap's place.
  std::size_t links;
  std::size_t queue;
  std::size_t predecessors;
  std::size_t nearest_sources;
  std::size_t bytes;

  std::int64_t heap_capacity;
  std::uint32_t long_row_capacity;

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
};

template <Weight W>
WorkspaceLayout WorkspaceLayout::plan(Vertex vertex_count, unsigned team_blocks,
                                      const Tuning& tuning) {
  constexpr std::size_t alignment = 256;
  constexpr std::size_t max_long_rows = std::size_t{1} << 22;
  const std::size_t groups = (std::size_t{vertex_count} + group_size - 1) / group_size;
  const std::size_t vertices = groups * group_size;
  const std::size_t heap_capacity =
      vertices + static_cast<std::size_t>(tuning.heap_slack * block_threads) * team_blocks;

  WorkspaceLayout layout{};
  layout.heap_capacity = static_cast<std::int64_t>(heap_capacity);
  layout.long_row_capacity =
      static_cast<std::uint32_t>(smaller(groups + tuning.long_row_slack, max_long_rows));

  std::size_t end = control_bytes;
  const auto place = [&end](std::size_t bytes) {
    const std::size_t offset = end;
    end += (bytes + alignment - 1) / alignment * alignment;
    return offset;
  };
  layout.scratch = place(team_blocks * scratch_bytes_per_block);
  layout.distances = place(vertices * sizeof(Distance<W>));
  layout.narrow_labels = place(sizeof(W) < sizeof(Distance<W>) ? vertices * sizeof(W) : 0);
  layout.touched = place(groups);
  layout.long_rows = place(2 * long_row_bytes * layout.long_row_capacity);
  layout.heap_keys = place(3 * heap_capacity * sizeof(Distance<W>));
  layout.heap_values = place(3 * heap_capacity * sizeof(Vertex));
  const std::size_t heap_end = end;

  end = layout.heap_keys;
  layout.links = place(vertices * sizeof(std::uint64_t));
  layout.queue = place(vertices * sizeof(Vertex));
  layout.predecessors = place(vertices * sizeof(Vertex));
  layout.nearest_sources = place(vertices * sizeof(Vertex));
  layout.bytes = larger(end, heap_end);
  return layout;
}

}  // namespace gpusssp::detail::gpu
