#pragma once

// The sweep that starts from the settled vertices, and goes as far as the next horizon.

#include <cuda/std/array>

#include "device/graph/row_through.cuh"
#include "search/stepping/kernel/chosen_rows.cuh"
#include "search/stepping/kernel/context.cuh"
#include "search/stepping/kernel/hop_queue.cuh"
#include "search/stepping/kernel/leading_lanes.cuh"
#include "search/stepping/kernel/relaxer.cuh"

namespace gpusssp::detail::gpu {

/// Pushes along the leading arcs of a vertex for each lane, and says whether the lane's has more
/// arcs within reach. Most have not, and are spared the search for where the horizons cut their
/// row.
template <class Metric>
[[nodiscard]] __device__ bool push_leading_arcs(const LeadingLanes<typename Metric::Weight>& lanes,
                                                const HopQueue<typename Metric::Key>& tails,
                                                typename Metric::Key settled,
                                                Relaxer<Metric>& relaxer) {
  using Entry = HopQueue<typename Metric::Key>::Entry;
  bool goes_on = false;
#pragma unroll 1
  for (unsigned first = 0; first < lanes.count(); first += few_slots) {
    cuda::std::array<Entry, few_slots> heads{};
    cuda::std::array<bool, few_slots> improves{};
#pragma unroll
    for (unsigned i = 0; i < few_slots; ++i) {
      const unsigned position = lanes.position(first + i);
      const Entry tail = tails[position];
      const auto arc = position < tails.size() ? lanes.load(tail.vertex)
                                               : PackedArc<typename Metric::Weight>{no_vertex, 0};
      heads[i] = {Metric::extend(tail.key, arc.weight()), arc.head()};
    }
#pragma unroll
    for (unsigned i = 0; i < few_slots; ++i) {
      const auto [key, head] = heads[i];
      const bool within = relaxer.admits(head != no_vertex && key > settled, key);
      improves[i] = relaxer.looks_better(within, head, key);
    }
#pragma unroll
    for (unsigned i = 0; i < few_slots; ++i) {
      const auto [key, head] = heads[i];
      relaxer.lower(improves[i], head, key);
      const bool more = lanes.goes_on(lane_rank(), tails[lanes.position(first + i)].vertex, head,
                                      head != no_vertex && key <= relaxer.reach());
      goes_on = goes_on || (more && lanes.batch_of(lane_rank()) == first + i);
    }
  }
  return goes_on;
}

/// Settled vertices relax their arcs that end between the old horizon and the new.
template <class Metric>
__device__ void push_heavy_arcs(const Context<Metric>& context, typename Metric::Key settled,
                                Relaxer<Metric>& relaxer) {
  using Key = Metric::Key;
  const auto& graph = context.graph();
  const LeadingLanes lanes(graph, true);
  const auto row_of = [&](const HopQueue<Key>& tails) {
    Row<Key> row;
    if (push_leading_arcs(lanes, tails, settled, relaxer)) {
      const auto tail = tails[lane_rank()];
      row = row_through<Metric>(graph, tail.vertex, tail.key, relaxer.reach());
      row.begin += lanes.count() - 1;
      row.begin = first_arc_beyond<Metric>(graph.out.arcs, row, settled);
      cut_row<Metric>(graph.out.arcs, row, relaxer.reach());
    }
    return row;
  };
  const auto is_settled = [&](Key key) { return key <= settled; };
  context.walker().for_each_arc(
      graph.out.arcs,
      [&](auto walk) { walk_chosen_rows(context, context.reached(), is_settled, row_of, walk); },
      [&](bool active, Vertex /*tail*/, Key key, auto arc) {
        relaxer.relax(active, arc.head(), Metric::extend(key, arc.weight()));
      });
}

}  // namespace gpusssp::detail::gpu
