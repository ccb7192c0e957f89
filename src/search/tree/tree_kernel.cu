// The shortest-path tree, derived from final distances and the graph's own arcs. It depends on
// nothing else, so it is the same in every run, and whichever algorithm found the distances.

#include <cstdint>

#include <cub/util_type.cuh>
#include <cuda/std/limits>

#include "device/kernel/launching.cuh"
#include "device/kernel/metric.hpp"
#include "search/tree/flat_search.cuh"
#include "search/tree/flat_walks.cuh"
#include "search/tree/rising_arcs.cuh"
#include "search/tree/rounded_arcs.cuh"
#include "search/tree/tree_context.cuh"
#include "search/tree/tree_launch.hpp"

namespace gpusssp::detail::gpu {
namespace {

/// Searches and walks in turn, and says whether it got through.
template <class Metric>
[[nodiscard]] __device__ bool link_flat_arcs(const TreeContext<Metric>& context) {
  constexpr std::uint32_t most_levels = cuda::std::numeric_limits<std::uint32_t>::max();
  // Doubling keeps the walks' cost in proportion where they achieve little.
  for (std::uint32_t levels = context.launch.flat_levels; !search_flat_arcs(context, levels);
       levels += smaller(levels, most_levels - levels)) {
    if (context.tallies().stopped() || context.launch.walks.first == nullptr) {
      return false;
    }
    FlatWalks<Metric>(context).link();
  }
  return true;
}

template <class Metric>
[[nodiscard]] __device__ TreeStatus link_vertices(const TreeContext<Metric>& context) {
  const bool whole_tree = context.task.target == no_vertex;
  for_each_vertex(context.team, whole_tree ? context.all_vertices() : context.reached(),
                  [&](Vertex vertex) { context.predecessors()[vertex] = no_vertex; });
  context.team.sync();  // Publishes that nothing is linked, and the first tally.
  mark_roots(context);
  return link_rising_arcs(context) && !link_flat_arcs(context) ? TreeStatus::needs_walks
                                                               : TreeStatus::done;
}

template <Weight W>
[[nodiscard]] __device__ TreeStatus link_vertices(const TreeContext<RoundedMetric<W>>& context) {
  if (link_least_offers(context) && !link_flat_arcs(context)) {
    return TreeStatus::needs_walks;
  }
  return any_is_unlinked(context) ? TreeStatus::unlinked : TreeStatus::done;
}

/// Pointer jumping, in place: whatever a thread reads is an ancestor, so no order is needed.
template <class Metric>
__device__ void jump_to_roots(const TreeContext<Metric>& context) {
  constexpr int jumps_per_pass = 4;
  Vertex* ancestors = context.nearest_sources();
  for_each_vertex(context.team, context.all_vertices(),
                  [&](Vertex vertex) { ancestors[vertex] = context.predecessors()[vertex]; });
  context.team.sync();  // Publishes the first ancestors.
  for (bool unfinished = true; unfinished; unfinished = context.tallies().any(unfinished)) {
    unfinished = false;
    for_each_vertex(context.team, context.reached(), [&](Vertex vertex) {
      Vertex ancestor = load_relaxed(ancestors[vertex]);
      bool at_root = ancestor == no_vertex;
      for (int jump = 0; jump < jumps_per_pass && !at_root; ++jump) {
        const Vertex next = load_relaxed(ancestors[ancestor]);
        at_root = next == ancestor;
        ancestor = next;
        if (!at_root) {
          store_relaxed(ancestors[vertex], ancestor);
        }
      }
      unfinished = unfinished || !at_root;
    });
  }
}

template <class Metric>
__device__ void unmark_roots(const TreeContext<Metric>& context) {
  const auto& task = context.task;
  for_each_index(context.team, task.source_count, [&](bool present, std::uint64_t index) {
    if (present) {
      const Vertex source = task.sources[index];
      atomicCAS(&context.predecessors()[source], source, no_vertex);
    }
  });
}

/// By one thread: writes the path from the target back to its root into the queue, and returns its
/// length. A stop request cuts it short, to zero.
template <class Metric>
[[nodiscard]] __device__ std::uint64_t write_path(const TreeContext<Metric>& context) {
  constexpr std::uint64_t steps_per_poll = 4096;
  Signal* signal = context.launch.signal;
  Vertex vertex = context.task.target;
  for (std::uint64_t length = 1;; ++length) {
    context.queue()[length - 1] = vertex;
    const Vertex predecessor = context.predecessors()[vertex];
    if (predecessor == vertex) {
      return length;
    }
    if (length % steps_per_poll == 0 && signal != nullptr && read_signal(*signal) == Signal::stop) {
      return 0;
    }
    vertex = predecessor;
  }
}

/// The team's leader tells the host how it went, in `result`. After a stop request it stays
/// waiting.
template <class Metric>
__device__ void derive_tree(const TreeContext<Metric>& context,
                            TreeTask<typename Metric::Weight>& result) {
  const bool whole_tree = context.task.target == no_vertex;
  TreeStatus status = link_vertices(context);
  if (status == TreeStatus::done && whole_tree) {
    if (context.launch.nearest_sources) {
      jump_to_roots(context);
    }
    unmark_roots(context);
  } else if (status == TreeStatus::done && context.team.is_leader()) {
    result.path_length = write_path(context);
    status = result.path_length > 0 ? TreeStatus::done : TreeStatus::waiting;
  }
  if (context.team.is_leader() && !context.tallies().stopped()) {
    result.status = status;
  }
}

template <class Metric>
__global__ void __launch_bounds__(block_threads, 1)
    tree_kernel(const __grid_constant__ TreeLaunch<typename Metric::Weight> launch) {
  using Task = TreeTask<typename Metric::Weight>;
  __shared__ cub::Uninitialized<Task> task;
  __shared__ cub::Uninitialized<TallyState<typename Metric::Key>> tally_state;
  const TreeContext<Metric> context{launch, task.Alias(), tally_state.Alias(),
                                    Team(launch.whole_grid, launch.tuning.delay_ns)};

  for (auto index = context.team.index(); index < launch.task_count;
       index += context.team.count()) {
    __syncthreads();  // Everyone has finished with the task before.
    if (threadIdx.x == 0) {
      task.Alias() = launch.tasks[index];
      context.tallies().initialize();
    }
    __syncthreads();  // Publishes the task.
    if (context.farthest() != Metric::unreached) {
      derive_tree(context, launch.tasks[index]);
    } else if (context.team.is_leader()) {
      launch.tasks[index].status = TreeStatus::done;
    }
    if (context.tallies().stopped()) {
      return;
    }
  }
}

}  // namespace

template <class Metric>
void TreeKernel<Metric>::start(const TreeLaunch<typename Metric::Weight>& launch, unsigned blocks,
                               cudaStream_t stream) {
  launch_kernel(tree_kernel<Metric>,
                {.blocks = smaller(blocks, resident_blocks(tree_kernel<Metric>, block_threads)),
                 .threads = block_threads,
                 .cooperative = true},
                stream, launch);
}

template struct TreeKernel<FirstMetric<std::uint32_t>>;
template struct TreeKernel<WidenedMetric>;
template struct TreeKernel<FirstMetric<std::uint64_t>>;
template struct TreeKernel<FirstMetric<float>>;
template struct TreeKernel<FirstMetric<double>>;
template struct TreeKernel<RoundedMetric<float>>;
template struct TreeKernel<RoundedMetric<double>>;

}  // namespace gpusssp::detail::gpu
