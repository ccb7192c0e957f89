#pragma once

#include <cstdint>

#include <cuda/std/limits>

#include "device/kernel/passes.cuh"
#include "search/stepping/kernel/context.cuh"
#include "search/stepping/kernel/relaxer.cuh"
#include "search/stepping/kernel/round.cuh"
#include "search/stepping/kernel/sweep.cuh"

namespace gpusssp::detail::gpu {

template <class Metric>
[[nodiscard]] __device__ Progress<Metric> first_progress(const Context<Metric>& context) {
  const auto& launch = context.launch;
  const GraphProfile& profile = context.graph().profile;
  const auto threads = static_cast<float>(context.team.num_threads());
  const bool adaptive = launch.delta == 0 && launch.tuning.mechanisms.adaptive_window;
  // A window that can grow starts small, since one too wide floods a graph that expands fast.
  const double width =
      launch.delta == 0 ? profile.typical_weight * (adaptive ? 0.25 : 4) : launch.delta;

  Progress<Metric> progress{};
  progress.limit = Metric::max_key;
  progress.open_ended = true;
  progress.lower_limit(Metric::to_key(launch.cutoff));
  progress.window = WindowPolicy(width, adaptive, threads, launch.tuning);
  progress.sweeps = HorizonPolicy(profile, threads);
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
__device__ void reset_estimates(const Context<Metric>& context) {
  using W = Metric::Weight;
  const bool bounded = context.shared.bounded;
  const Scope scope = context.control().tracked ? context.reached() : context.all_vertices();
  for_each_vertex(context.team, scope, [&](Vertex vertex) {
    context.estimates()[vertex] = Metric::unreached;
    if (!bounded) {
      return;
    }
    // It will not write all its results, and the next search may use keys of the other width.
    if constexpr (sizeof(W) < sizeof(Distance<W>)) {
      context.template array<Distance<W>>(context.layout().distances)[vertex] = unreached<W>;
      context.template array<W>(context.layout().narrow_estimates)[vertex] = ~W{0};
    }
    if (lane_rank() == 0) {
      context.touched()[vertex / group_size] = 0;
    }
  });
}

/// Takes the estimates that the host left in the distances, as far as they are wanted.
template <class Metric>
__device__ void adopt_estimates(const Context<Metric>& context) {
  using W = Metric::Weight;
  const auto* given = context.template array<Distance<W>>(context.layout().distances);
  for_each_vertex(context.team, context.all_vertices(), [&](Vertex vertex) {
    const auto key =
        vertex < context.graph().vertex_count ? Metric::to_key(given[vertex]) : Metric::unreached;
    context.estimates()[vertex] = key <= context.progress().limit ? key : Metric::unreached;
  });
}

template <class Metric>
__device__ void insert_sources(const Context<Metric>& context, HeapRound<Metric>& round) {
  const SearchTask& task = context.task();
  const auto* distances = context.launch.starting_costs;
  const Relaxer<Metric> relaxer(context, 0);
  for_each_index(context.team, task.source_count, [&](bool present, std::uint64_t index) {
    const Vertex source = present ? task.sources[index] : 0;
    const typename Metric::Key key =
        present && distances != nullptr ? Metric::to_key(distances[task.first_source + index]) : 0;
    const bool wanted = present && key <= context.progress().limit;
    round.insert(relaxer.lower(wanted, source, key) > key, key, source);
  });
}

template <class Metric>
__device__ void fill_heap(const Context<Metric>& context) {
  HeapRound<Metric> round = begin_round(context, 0);
  if (context.task().source_count > 0) {
    insert_sources(context, round);
  } else {
    insert_estimates(context, round, 0);
  }
  end_round(context, round, [&](const auto& /*tally*/, auto /*waiting*/) {
    observe_filling(context);
    // Sweeps rely on there being no estimate beyond the horizon.
    Progress<Metric>& progress = context.progress();
    progress.horizon = Metric::advance(context.heap().max_key(), progress.sweeps.stride());
  });
}

/// Leaves the first step planned.
template <class Metric>
__device__ void start_search(const Context<Metric>& context, std::uint32_t index) {
  const auto& launch = context.launch;
  const SearchTask::Start start = launch.tasks[index].start;
  update_progress(context, [&](Progress<Metric>& progress) {
    const SearchTask& task = context.shared.task = launch.tasks[index];
    context.shared.bounded =
        task.source_count > 0 &&
        (launch.cutoff != unreached<typename Metric::Weight> || task.target_count > 0);
    context.tallies().initialize();
    if (start == SearchTask::Start::resume) {
      progress = context.control().paused;
      progress.resume();
      return;
    }
    progress = first_progress(context);
    if (start == SearchTask::Start::widen) {
      go_on_from_narrow(context, launch.reports[index].statistics);
    }
  });
  if (start == SearchTask::Start::fresh) {
    if (context.task().source_count > 0) {
      reset_estimates(context);
    } else {
      adopt_estimates(context);
    }
  }
  context.heap().initialize(context.team);  // Also publishes the estimates and the first tally.
  if (start == SearchTask::Start::fresh) {
    if (context.team.is_leader()) {
      context.control().tracked = context.shared.bounded;
    }
    fill_heap(context);
  }
}

}  // namespace gpusssp::detail::gpu
