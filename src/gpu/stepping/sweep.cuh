#pragma once

// The steps that pass over all vertices. The labels are the truth and the heap only an index into
// them, so these steps lower labels without it and then index what they find.

#include "gpu/graph/row_through.cuh"
#include "gpu/runtime/passes.cuh"
#include "gpu/stepping/context.cuh"
#include "gpu/stepping/relaxer.cuh"
#include "gpu/stepping/round.cuh"

namespace gpusssp::detail::gpu {

template <class Metric>
__device__ void insert_labels(const Context<Metric>& context, HeapRound<Metric>& round,
                              typename Metric::Key first_key) {
  for_each_vertex(context.team, context.reached(), [&](Vertex vertex) {
    const auto key = context.labels()[vertex];
    round.insert(key >= first_key && key != Metric::unreached, key, vertex);
  });
}

/// Makes the heap hold one entry for each reached vertex from `first_key` on. That always fits.
template <class Metric>
__device__ void rebuild_heap(const Context<Metric>& context, typename Metric::Key first_key) {
  context.heap().clear();
  HeapRound<Metric> round = begin_round(context, first_key);
  insert_labels(context, round, first_key);
  end_round(context, round,
            [&](const auto& /*tally*/, auto /*waiting*/) { observe_filling(context); });
}

/// The share of all arcs that lead beyond the horizon, from a sample. Blocks that are further on
/// write only labels beyond it, so all find the same.
template <class Metric>
[[nodiscard]] __device__ float unsettled_share(const Context<Metric>& context) {
  const auto& graph = context.graph();
  const Vertex head = graph.out.arcs[threadIdx.x * graph.arc_count / block_threads].head();
  const bool unsettled = load_relaxed(context.labels()[head]) > context.progress().horizon;
  return static_cast<float>(__syncthreads_count(unsettled ? 1 : 0)) / block_threads;
}

/// Settled vertices relax their arcs that end between the old horizon and the new.
template <class Metric>
__device__ void push_heavy_arcs(const Context<Metric>& context, typename Metric::Key settled,
                                Relaxer<Metric>& relaxer) {
  using Key = Metric::Key;
  const auto& graph = context.graph().out;
  const auto row_of = [&](Vertex vertex) {
    const Key key = load_relaxed(context.labels()[vertex]);
    if (key > settled) {
      return Row<Key>{};
    }
    Row<Key> row = row_through<Metric>(context.graph(), vertex, key, relaxer.reach());
    row.begin = first_arc_beyond<Metric>(graph.arcs, row, settled);
    cut_row<Metric>(graph.arcs, row, relaxer.reach());
    return row;
  };
  context.walker().for_each_arc(
      graph.arcs, context.reached(), row_of, [&](bool active, Vertex /*tail*/, Key key, auto arc) {
        relaxer.relax(active, arc.head(), Metric::extend(key, arc.weight()));
      });
}

/// The other vertices relax all their in-arcs, which stands for every arc that was left out.
template <class Metric>
__device__ void pull_in_arcs(const Context<Metric>& context, typename Metric::Key settled,
                             Relaxer<Metric>& relaxer) {
  using Key = Metric::Key;
  const auto& graph = context.graph().in;
  const auto row_of = [&](Vertex vertex) {
    const Key key = load_relaxed(context.labels()[vertex]);
    return key > settled && vertex < context.graph().vertex_count ? whole_row(graph, vertex, key)
                                                                  : Row<Key>{};
  };
  context.walker().for_each_arc(
      graph.arcs, context.all_vertices(), row_of,
      [&](bool active, Vertex vertex, Key /*key*/, auto arc) {
        const Key tail_key = active ? load_relaxed(context.labels()[arc.head()]) : 0;
        const Key candidate = Metric::extend(tail_key, arc.weight());
        relaxer.lower(relaxer.admits(active && tail_key <= settled, candidate), vertex, candidate);
      });
}

/// With everything within the horizon settled, and nothing beyond it reached, moves it on and
/// returns the first key beyond the old one. The heap is to be rebuilt from there.
template <class Metric>
[[nodiscard]] __device__ Metric::Key advance_horizon(const Context<Metric>& context) {
  using Key = Metric::Key;
  const GraphProfile& profile = context.graph().profile;
  const Progress<Metric>& before = context.progress();
  const Key settled = before.horizon;
  const bool pulls = before.sweeps.prefers_pull(profile, before.visits, unsettled_share(context));
  const Key horizon = pulls ? before.limit : before.next_horizon();
  update_progress(context, [&](Progress<Metric>& progress) {
    progress.horizon = horizon;
    progress.pulled_beyond = pulls ? settled : Metric::max_key;
    progress.complete_to = Metric::unreached;
    progress.sweeps.observe_sweep(profile, progress.visits, Metric::span(settled, horizon));
    ++(pulls ? progress.statistics.pull_sweeps : progress.statistics.push_sweeps);
  });

  Relaxer<Metric> relaxer(context, horizon);
  if (pulls) {
    pull_in_arcs(context, settled, relaxer);
  } else {
    push_heavy_arcs(context, settled, relaxer);
  }
  relaxer.report();
  return settled + 1;
}

}  // namespace gpusssp::detail::gpu
