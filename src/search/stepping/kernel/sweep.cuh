#pragma once

// The steps that pass over all vertices. The estimates are the truth and the heap only an index
// into them, so these steps lower estimates without it and then index what they find.

#include "device/kernel/passes.cuh"
#include "search/stepping/kernel/context.cuh"
#include "search/stepping/kernel/pull.cuh"
#include "search/stepping/kernel/push.cuh"
#include "search/stepping/kernel/relaxer.cuh"
#include "search/stepping/kernel/round.cuh"

namespace gpusssp::detail::gpu {

/// Inserts the reached vertices from `first_key` on, or only the `Feeders` among them.
template <class Metric>
__device__ void insert_estimates(const Context<Metric>& context, HeapRound<Metric>& round,
                                 typename Metric::Key first_key, bool only_feeders = false) {
  for_each_estimate(
      context.team, context.reached(), context.estimates(), [&](Vertex vertex, auto key) {
        const bool waits = key >= first_key && key != Metric::unreached;
        round.insert(waits && (!only_feeders || Feeders(context).contains(vertex)), key, vertex);
      });
}

/// With everything within the horizon settled, and nothing beyond it reached, moves it on. Says
/// whether it pulled.
template <class Metric>
[[nodiscard]] __device__ bool advance_horizon(const Context<Metric>& context) {
  using Key = Metric::Key;
  const GraphProfile& profile = context.graph().profile;
  update_progress(context, [&](Progress<Metric>& progress) {
    progress.sweeps.observe_settling(profile, progress.visits);
  });
  const Progress<Metric>& before = context.progress();
  const Key settled = before.horizon;
  const bool pulls =
      any_lane(before.sweeps.prefers_pull(profile, before.visits, open_share(context)));
  const Key horizon = pulls ? before.limit : before.next_horizon();
  update_progress(context, [&](Progress<Metric>& progress) {
    progress.first = settled + 1;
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
  return pulls;
}

/// Makes the heap hold one entry for each vertex that awaits a visit. That always fits.
template <class Metric>
__device__ void rebuild_heap(const Context<Metric>& context, bool after_pull) {
  const typename Metric::Key first_key = context.progress().first;
  context.heap().clear();
  HeapRound<Metric> round = begin_round(context, first_key);
  insert_estimates(context, round, first_key, after_pull);
  end_round(context, round,
            [&](const auto& /*tally*/, auto /*waiting*/) { observe_filling(context); });
}

}  // namespace gpusssp::detail::gpu
