#pragma once

// What the host and the kernel tell each other.

#include <cstdint>

#include <cuda_runtime_api.h>

#include <gpusssp/tree.hpp>
#include <gpusssp/types.hpp>

#include "device/graph/graph_view.hpp"
#include "device/kernel/tuning.hpp"
#include "search/stepping/workspace.hpp"

namespace gpusssp::detail::gpu {

struct SearchTask {
  enum class Start : std::uint8_t {
    /// From its sources; without any, from the estimates that the workspace's distances hold.
    fresh,
    /// The launch before paused it.
    resume,
    /// The workspace holds all distances that fit narrow keys; go on from there.
    widen,
    /// It was answered by the launch before.
    skip,
  };

  const Vertex* sources;
  const Vertex* targets;
  /// Where its sources' distances lie in `Launch::starting_costs`.
  std::uint64_t first_source;
  std::uint64_t source_count;
  std::uint64_t target_count;
  /// Where its distances go in `Launch::target_distances`.
  std::uint64_t first_result;
  Start start;
};

enum class Status : std::uint8_t { waiting, done, overflowed, paused, interrupted };

template <Weight W>
struct Report {
  Status status = Status::waiting;
  Summary<W> summary;
  Statistics statistics;
  /// Vertices visited so far, counting each repeat.
  float visits = 0;
  /// As in `Progress`.
  Distance<W> pulled_beyond = unreached<W>;
};

/// The kernel's argument.
template <Weight W>
struct Launch {
  GraphView<W> graph;
  Workspaces workspaces;
  /// Team `t` of `k` answers tasks `t`, `t + k` and so on, each into the report of that index.
  const SearchTask* tasks;
  Report<W>* reports;
  std::uint32_t task_count;
  /// One team of all blocks, or a team for each.
  bool whole_grid;
  /// Null if all sources start at zero.
  const Distance<W>* starting_costs;
  Distance<W>* target_distances;

  /// `unreached<W>` for none.
  Distance<W> cutoff;
  /// Zero lets the window size itself.
  double delta;
  /// In host memory, or null.
  Signal* signal;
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
