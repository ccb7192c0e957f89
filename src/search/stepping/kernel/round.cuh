#pragma once

// What every step of a search begins and ends with: a round of the heap, and after its barrier the
// choice of the next step.

#include "search/stepping/kernel/context.cuh"

namespace gpusssp::detail::gpu {

template <class Metric>
using HeapRound = Heap<typename Metric::Key>::Round;

template <class Metric>
[[nodiscard]] __device__ HeapRound<Metric> begin_round(const Context<Metric>& context,
                                                       typename Metric::Key last_key) {
  return context.heap().begin_round(context.team, context.shared.round.heap, last_key);
}

/// One thread of each block calls `observe(tally, waiting)`, with the smallest key that waits,
/// between the barrier and the planning of the next step.
template <class Metric, class Observe>
__device__ void end_round(const Context<Metric>& context, HeapRound<Metric>& round,
                          Observe observe) {
  using Key = Metric::Key;
  const Tallies<Key> tallies = context.tallies();
  const Heap<Key> heap = context.heap();
  const auto decide = [&](const Tally<Key>& tally) {
    tallies.accept(tally);
    Progress<Metric>& progress = context.progress();
    ++progress.statistics.rounds;
    progress.statistics.relaxations += tally.counts[relaxations];
    progress.complete_to = smaller(progress.complete_to, tally.complete_to);

    const Key waiting = smaller(heap.min_key(), tally.long_rows_key);
    observe(tally, waiting);
    progress.plan(waiting, heap.overflowed());
  };
  tallies.publish();
  heap.end_round(context.team, round, [&] { return tallies.read(); }, decide);
}

/// By one thread of each block, after a round that relaxed no window.
template <class Metric>
__device__ void observe_filling(const Context<Metric>& context) {
  context.progress().window.observe_waiting(static_cast<float>(context.heap().size()),
                                            context.tuning());
}

/// One thread of each block changes the progress.
template <class Metric, class Change>
__device__ void update_progress(const Context<Metric>& context, Change change) {
  collective::detail::update([&] { change(context.progress()); });
}

}  // namespace gpusssp::detail::gpu
