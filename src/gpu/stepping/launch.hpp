#pragma once

// What the host and the kernel tell each other.

#include <cstdint>

#include <cuda_runtime_api.h>

#include <gpusssp/tree.hpp>
#include <gpusssp/types.hpp>

#include "gpu/graph/graph_view.hpp"
#include "gpu/runtime/tuning.hpp"
#include "gpu/stepping/workspace.hpp"

namespace gpusssp::detail::gpu {

struct Query {
  enum class Start : std::uint8_t {
    fresh,
    /// The workspace holds all distances that fit narrow keys; go on from there.
    widen,
    /// It was answered by the launch before.
    skip,
  };

  const Vertex* sources;
  const Vertex* targets;
  std::uint64_t source_count;
  std::uint64_t target_count;
  /// Where its distances go in `Launch::target_distances`.
  std::uint64_t first_result;
  Start start;
};

enum class Status : std::uint8_t { done, overflowed, interrupted };

template <Weight W>
struct Report {
  Status status = Status::interrupted;
  Summary<W> summary;
  Statistics statistics;
  std::uint64_t path_length = 0;
};

/// The kernel's argument.
template <Weight W>
struct Launch {
  GraphView<W> graph;
  Workspaces workspaces;
  /// Team `t` of `k` answers queries `t`, `t + k` and so on, each into the report of that index.
  const Query* queries;
  Report<W>* reports;
  std::uint32_t query_count;
  /// One team of all blocks, or a team for each.
  bool whole_grid;
  Distance<W>* target_distances;

  /// `unreached<W>` for none.
  Distance<W> cutoff;
  /// Zero lets the window size itself.
  double delta;
  bool predecessors;
  bool nearest_sources;
  bool path;
  /// In host memory, or null. Anything but zero ends the launch.
  std::uint32_t* stop;
  Tuning tuning;
};

/// The kernel for one metric. Each is compiled in a file of its own.
template <class Metric>
struct SearchKernel {
  /// How many blocks the current device holds at once.
  [[nodiscard]] static unsigned resident_blocks();
  /// Does not wait for the kernel.
  static void start(const Launch<typename Metric::Weight>& launch, unsigned blocks,
                    cudaStream_t stream);
};

}  // namespace gpusssp::detail::gpu
