#pragma once

#include <cstdint>

#include <cuda/std/limits>

#include "gpu/runtime/passes.cuh"
#include "gpu/stepping/context.cuh"
#include "gpu/stepping/relaxer.cuh"
#include "gpu/stepping/round.cuh"

namespace gpusssp::detail::gpu {

template <class Metric>
[[nodiscard]] __device__ Progress<Metric> first_progress(const Context<Metric>& context) {
  const auto& launch = context.launch;
  const GraphProfile& profile = context.graph().profile;
  const auto threads = static_cast<float>(context.team.num_threads());
  const bool adaptive = launch.delta == 0 && launch.tuning.mechanisms.adaptive_window;
  const double width = launch.delta == 0 ? 4 * profile.typical_weight : launch.delta;

  Progress<Metric> progress{};
  progress.limit = Metric::max_key;
  progress.open_ended = true;
  progress.lower_limit(Metric::to_key(launch.cutoff));
  progress.window = WindowPolicy(width, adaptive, threads, launch.tuning);
  progress.sweeps = HorizonPolicy(profile, threads);
  progress.horizon = Metric::advance(0, progress.sweeps.stride());
  progress.complete_to = Metric::unreached;
  progress.pulled_beyond = Metric::max_key;
  progress.statistics.heap_levels = 1;
  return progress;
}

/// The narrow search stopped at the end of its keys just as if that had been its horizon.
template <class Metric>
__device__ void go_on_from_narrow(const Context<Metric>& context, const Statistics& so_far) {
  Progress<Metric>& progress = context.progress();
  progress.horizon = cuda::std::numeric_limits<std::uint32_t>::max() - 1;
  progress.complete_to = progress.horizon;
  progress.step = Step::advance_horizon;
  progress.visits = context.graph().profile.vertices;
  progress.statistics = so_far;
}

/// Makes every vertex unreached. After a bounded search another one resets only what that touched.
template <class Metric>
__device__ void reset_labels(const Context<Metric>& context) {
  using W = Metric::Weight;
  const bool bounded = context.shared.bounded;
  const Scope scope = bounded && context.control().tracked ? Scope::touched : Scope::all;
  for_each_vertex(context, scope, [&](Vertex vertex) {
    context.labels()[vertex] = Metric::unreached;
    if (!bounded) {
      return;
    }
    // It will not write all its results, and the next search may use keys of the other width.
    if constexpr (sizeof(W) < sizeof(Distance<W>)) {
      context.template array<Distance<W>>(context.layout().distances)[vertex] = unreached<W>;
      context.template array<W>(context.layout().narrow_labels)[vertex] = ~W{0};
    }
    if (lane_rank() == 0) {
      context.touched()[vertex / group_size] = 0;
    }
  });
}

template <class Metric>
__device__ void insert_sources(const Context<Metric>& context) {
  const Query& query = context.query();
  Relaxer<Metric> relaxer(context, 0);
  HeapRound<Metric> round = begin_round(context, 0);
  for_each_index(context.team, query.source_count, [&](bool present, std::uint64_t index) {
    const Vertex source = present ? query.sources[index] : 0;
    round.insert(relaxer.lower(present, source, 0) > 0, 0, source);
  });
  end_round(context, round);
}

/// Leaves the first step planned.
template <class Metric>
__device__ void start_search(const Context<Metric>& context, std::uint32_t index) {
  const auto& launch = context.launch;
  const bool fresh = launch.queries[index].start == Query::Start::fresh;
  update_progress(context, [&](Progress<Metric>& progress) {
    context.shared.query = launch.queries[index];
    context.shared.bounded =
        launch.cutoff != unreached<typename Metric::Weight> || context.query().target_count > 0;
    context.tallies().initialize();
    progress = first_progress(context);
    if (!fresh) {
      go_on_from_narrow(context, launch.reports[index].statistics);
    }
  });
  if (fresh) {
    reset_labels(context);
  }
  context.heap().initialize(context.team);  // Also publishes the labels and the first tally.
  if (fresh) {
    if (context.team.is_leader()) {
      context.control().tracked = context.shared.bounded;
    }
    insert_sources(context);
  }
}

}  // namespace gpusssp::detail::gpu
