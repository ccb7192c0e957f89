#pragma once

// The step that a search takes most: extract a window, relax its arcs, insert what improved.

#include <cstdint>

#include "device/kernel/passes.cuh"
#include "search/stepping/kernel/context.cuh"
#include "search/stepping/kernel/crowded_hops.cuh"
#include "search/stepping/kernel/quick_hops.cuh"
#include "search/stepping/kernel/round.cuh"
#include "search/stepping/kernel/warp_search.cuh"

namespace gpusssp::detail::gpu {

template <class Metric>
__device__ void sink_lingering_entries(const Context<Metric>& context) {
  const auto heap = context.heap();
  const TopBuffer top{.size = static_cast<float>(heap.top_size()),
                      .rescanned = static_cast<float>(heap.rescanned()),
                      .spread = Metric::span(context.progress().first, heap.max_key())};
  if (!context.progress().window.should_sink(top, context.tuning())) {
    return;
  }
  const auto is_live = [&](auto key, Vertex vertex) { return context.estimates()[vertex] == key; };
  const unsigned merges = heap.merges();
  const auto sunk =
      heap.sink(context.team, context.shared.sink, is_live, context.tuning().unmerged_levels);
  update_progress(context, [&](Progress<Metric>& progress) {
    progress.window.observe_sink(static_cast<float>(heap.size()));
    progress.statistics.entries_sunk += sunk;
    progress.statistics.merges += heap.merges() - merges;
    progress.statistics.heap_levels =
        larger<std::uint32_t>(progress.statistics.heap_levels, heap.sorted_levels() + 1);
  });
}

/// The planned window, cut short if it would hold too many entries.
template <class Metric>
[[nodiscard]] __device__ Metric::Key choose_last_key(const Context<Metric>& context) {
  const Progress<Metric>& progress = context.progress();
  const auto heap = context.heap();
  return progress.window.limits_rank(heap.size())
             ? heap.key_at_rank(progress.window.rank(), progress.last)
             : progress.last;
}

/// Many targets are polled less often, so that a round reads at most one for each thread.
template <class Metric>
[[nodiscard]] __device__ bool polls_targets(const Context<Metric>& context) {
  const std::uint64_t targets = context.task().target_count;
  const auto round = static_cast<unsigned>(context.progress().statistics.rounds);
  return targets != 0 && round % (1 + (static_cast<unsigned>(targets / block_threads) /
                                       context.team.num_blocks())) ==
                             0;
}

/// Estimates only fall, so whatever is read here bounds the targets' distances.
template <class Metric>
__device__ void poll_targets(const Context<Metric>& context) {
  using Key = Metric::Key;
  Key farthest = 0;
  context.for_each_target(
      [&](std::uint64_t /*index*/, Key estimate) { farthest = larger(farthest, estimate); });
  farthest = warp_max(farthest);
  if (lane_rank() == 0 && farthest != 0) {
    fetch_max(context.tallies().open().farthest_target, farthest);
  }
}

/// Feeds what a round did to the policies.
template <class Metric>
__device__ void learn_from_round(const Context<Metric>& context,
                                 const Tally<typename Metric::Key>& tally,
                                 typename Metric::Key last_key, typename Metric::Key waiting) {
  Progress<Metric>& progress = context.progress();
  const auto heap = context.heap();
  const bool waits = waiting <= Metric::max_key;
  const RoundWork work{
      .visits = static_cast<float>(tally.counts[visits]),
      .lanes_per_visit = static_cast<float>(context.graph().leading_slots),
      .relaxations = static_cast<float>(tally.counts[relaxations]),
      .revisits = static_cast<float>(tally.counts[revisits]),
      .spread = Metric::span(progress.first, heap.size() > 0 ? heap.max_key() : last_key),
      .progress = waits ? Metric::span(progress.first, waiting) : 0,
      .waiting = static_cast<float>(heap.size())};
  if (last_key < progress.last) {
    progress.window.narrow_to(Metric::span(progress.first, last_key));
  }
  progress.sweeps.observe_round(work.relaxations, progress.window.stretch());
  progress.window.observe(work, context.tuning());
  progress.visits += work.visits;
  progress.statistics.extracted += tally.counts[extracted];
  progress.statistics.extracted_from_levels += tally.counts[from_levels];
}

/// Too large for the compiler to inline by itself, and behind a call the hops would spill.
template <class Metric>
__device__ __forceinline__ void relax_window(const Context<Metric>& context) {
  using Key = Metric::Key;
  sink_lingering_entries(context);
  const Key last_key = choose_last_key(context);
  // Long rows are much work. And only a crowded round can do without the copy of the leading arcs.
  const bool crowded = context.progress().window.crowded() || context.long_rows().pending() ||
                       context.graph().leading_arcs == nullptr;

  HeapRound<Metric> round = begin_round(context, last_key);
  if (crowded) {
    WarpSearch<Metric, CrowdedHops<Metric>>(context, round, last_key).run();
  } else {
    WarpSearch<Metric, QuickHops<Metric>>(context, round, last_key).run();
  }
  const bool polls = polls_targets(context);
  if (polls) {
    poll_targets(context);
  }
  end_round(context, round, [&](const Tally<Key>& tally, Key waiting) {
    learn_from_round(context, tally, last_key, waiting);
    context.progress().consider_pause(context.tallies().paused());
    if (polls) {
      context.progress().lower_limit(tally.farthest_target);
    }
  });
}

}  // namespace gpusssp::detail::gpu
