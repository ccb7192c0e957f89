#pragma once

// The sweep that starts from the vertices that are still open, and is the last one.

#include <cstdint>

#include <cuda/cmath>

#include "device/kernel/lane_run.cuh"
#include "device/kernel/passes.cuh"
#include "search/stepping/kernel/chosen_rows.cuh"
#include "search/stepping/kernel/context.cuh"
#include "search/stepping/kernel/hop_queue.cuh"
#include "search/stepping/kernel/relaxer.cuh"

namespace gpusssp::detail::gpu {

/// The share of all arcs that lead beyond the horizon, from a sample. Blocks that are further on
/// write only estimates beyond it, so all find the same.
template <class Metric>
[[nodiscard]] __device__ float open_share(const Context<Metric>& context) {
  const auto& graph = context.graph();
  const Vertex head = graph.out.arcs[threadIdx.x * graph.arc_count / block_threads].head();
  const bool is_open = load_relaxed(context.estimates()[head]) > context.progress().horizon;
  return static_cast<float>(collective::detail::count_in_block(is_open)) / block_threads;
}

/// The open vertices with an arc that may yet lower another's estimate. Most have none, as their
/// neighbours are settled or have pulled something better, and those need no visit.
class Feeders {
 public:
  template <class Metric>
  __device__ explicit Feeders(const Context<Metric>& context)
      : bits_(context.template array<std::uint32_t>(context.layout().feeders)) {}

  /// By the team, with a barrier to follow.
  __device__ void clear(Team team, Vertex vertex_count) const {
    for_each_index(team, cuda::ceil_div(vertex_count, group_size),
                   [&](bool present, std::uint64_t group) {
                     if (present) {
                       bits_[group] = 0;
                     }
                   });
  }

  __device__ void add(Vertex vertex) const { atomicOr(&bits_[vertex / group_size], bit(vertex)); }

  [[nodiscard]] __device__ bool contains(Vertex vertex) const {
    return (bits_[vertex / group_size] & bit(vertex)) != 0;
  }

 private:
  [[nodiscard]] __device__ static std::uint32_t bit(Vertex vertex) {
    return 1U << (vertex % group_size);
  }

  std::uint32_t* bits_;
};

/// The open vertices relax all their in-arcs, which stands for every arc that was left out, and
/// find the `Feeders` among their tails.
template <class Metric>
__device__ void pull_in_arcs(const Context<Metric>& context, typename Metric::Key settled,
                             Relaxer<Metric>& relaxer) {
  using Key = Metric::Key;
  const auto& graph = context.graph().in;
  const Feeders feeders(context);
  feeders.clear(context.team, context.graph().vertex_count);
  context.team.sync();  // Publishes the empty set.

  const auto row_of = [&](const HopQueue<Key>& heads) {
    const auto head = heads[lane_rank()];
    return lane_rank() < heads.size() ? whole_row(graph, head.vertex, head.key) : Row<Key>{};
  };
  const auto is_open = [&](Key key) { return key > settled; };
  const auto pull = [&](bool active, Vertex vertex, Key /*key*/, auto arc) {
    const Key tail_key = active ? relaxer.estimate_of(arc.head()) : 0;
    const Key estimate = relaxer.estimate_of(vertex);
    const Key candidate = Metric::extend(tail_key, arc.weight());
    const bool admitted = relaxer.admits(active && !is_open(tail_key), candidate);

    const LaneRun row(vertex);
    const Key best = smaller(estimate, row.min(admitted ? candidate : Metric::unreached));
    relaxer.lower(row.is_first() && best < estimate, vertex, best);
    if (is_open(tail_key) && Metric::extend(settled, arc.weight()) <= best) {
      feeders.add(arc.head());
    }
  };
  context.walker().for_each_arc(
      graph.arcs,
      [&](auto walk) { walk_chosen_rows(context, context.all_vertices(), is_open, row_of, walk); },
      pull);
}

}  // namespace gpusssp::detail::gpu
