#pragma once

// What the host and the tree kernel tell each other.

#include <cstddef>
#include <cstdint>

#include <cuda_runtime_api.h>

#include <gpusssp/types.hpp>

#include "device/graph/graph_view.hpp"
#include "device/kernel/shape.hpp"
#include "device/kernel/tuning.hpp"

namespace gpusssp::detail::gpu {

/// Where the arrays of one tree lie, in bytes from the start of its workspace.
struct TreeLayout {
  /// The team's tallies come first.
  static constexpr std::size_t control_bytes = 512;

  LongRowsLayout long_rows;
  std::size_t links;
  /// In the end it holds the path, from its last vertex to its first.
  std::size_t queue;
  std::size_t predecessors;
  std::size_t nearest_sources;
  std::size_t bytes;

  [[nodiscard]] static TreeLayout plan(Vertex vertex_count, const Tuning& tuning) {
    const std::size_t vertices = padded_count(vertex_count);
    Packer packer(control_bytes);
    return {.long_rows = LongRowsLayout::plan(packer, vertex_count, tuning),
            .links = packer.place(vertices * sizeof(std::uint64_t)),
            .queue = packer.place(vertices * sizeof(Vertex)),
            .predecessors = packer.place(vertices * sizeof(Vertex)),
            .nearest_sources = packer.place(vertices * sizeof(Vertex)),
            .bytes = packer.end()};
  }
};

/// How many of a vertex's arcs of weight zero take part in walks.
inline constexpr unsigned walk_slots = 4;

enum class TreeStatus : std::uint8_t { waiting, done, needs_walks, unlinked };

/// One tree to derive, from estimates that are final. All pointers are to device memory.
template <Weight W>
struct TreeTask {
  /// Keys of the kernel's metric.
  const void* estimates = nullptr;
  /// As in `Scope`.
  const std::uint8_t* touched = nullptr;
  const Vertex* sources = nullptr;
  /// Null if all are zero.
  const Distance<W>* starting_costs = nullptr;
  std::uint64_t source_count = 0;
  /// Only the path to this vertex is wanted; `no_vertex` for the whole tree.
  Vertex target = no_vertex;
  /// No estimate is larger.
  Distance<W> farthest = unreached<W>;
  /// Vertices beyond this are few, and sooner linked by their in-arcs.
  Distance<W> pulled_beyond = unreached<W>;
  std::byte* workspace = nullptr;

  TreeStatus status = TreeStatus::waiting;
  std::uint64_t path_length = 0;
};

/// The kernel's argument.
template <Weight W>
struct TreeLaunch {
  GraphView<W> graph;
  TreeLayout layout;
  /// In host memory. Team `t` of `k` takes tasks `t`, `t + k` and so on.
  TreeTask<W>* tasks;
  std::uint32_t task_count;
  bool whole_grid;
  bool nearest_sources;
  /// How many levels of flat arcs are searched before the first walk.
  std::uint32_t flat_levels;
  /// For each team, `walk_slots` words a vertex. Without them a task that needs them says so.
  Rows<std::uint64_t> walks;
  Signal* signal;
  Tuning tuning;
};

template <class Metric>
struct TreeKernel {
  /// Takes at most `blocks` blocks, and does not wait.
  static void start(const TreeLaunch<typename Metric::Weight>& launch, unsigned blocks,
                    cudaStream_t stream);
};

}  // namespace gpusssp::detail::gpu
