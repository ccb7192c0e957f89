#pragma once

// A warp's work in one round. The grid's barrier costs as much as several hops, so a warp keeps the
// vertices that it improves within the window and visits them itself. A few of those lead to most
// of the work, so now and then the block evens out its warps' queues, behind a barrier that costs
// half a hop. Only what is left when the time is up goes back to the heap.

#include "search/stepping/kernel/context.cuh"
#include "search/stepping/kernel/hop_queue.cuh"
#include "search/stepping/kernel/round.cuh"
#include "search/stepping/kernel/stint.cuh"
#include "search/stepping/kernel/visitor.cuh"

namespace gpusssp::detail::gpu {

/// `Hops` is `QuickHops` or `CrowdedHops`. The whole block runs it.
template <class Metric, class Hops>
class WarpSearch {
 public:
  using Key = Metric::Key;

  __device__ WarpSearch(const Context<Metric>& context, HeapRound<Metric>& round, Key last_key)
      : context_(context),
        round_(&round),
        hops_(context, round, last_key),
        deadline_(hop_cycles()) {}

  __device__ void run() {
    if (context_.long_rows().pending()) [[unlikely]] {
      hops_.visitor().walk_long_rows();
    }
    do {
      hops_.hop(next_stint(), deadline_);
    } while (round_->has_more() ? make_room() : share_out());
    hops_.visitor().hand_back();
    Hops::finish();
    hops_.visitor().report(hops_.lanes_per_visit());
  }

 private:
  static constexpr unsigned refill_size = 16;
  static constexpr unsigned longest_stint = 64'000;
  static_assert(refill_size + warp_threads <= HopQueue<Key>::capacity);

  /// Tops the queue up from the window. What comes from there is visited, however short the time.
  [[nodiscard]] __device__ Stint next_stint() {
    const HopQueue<Key>& queue = hops_.visitor().queue();
    unsigned due_steps = 0;
    if (round_->has_more()) {
      while (round_->has_more() && queue.size() < refill_size) {
        const auto entry = round_->extract();
        hops_.expect(entry.present, entry.value);
        hops_.visitor().enqueue_if_live(entry);
      }
      deadline_ = Deadline(hop_cycles());
      due_steps = (queue.size() + hops_.visits_per_step() - 1) >> log2_of(hops_.visits_per_step());
    }
    const bool refills = round_->has_more();
    return {.least_queued = refills ? refill_size : 1,
            .due_steps = due_steps,
            .end = refills ? deadline_ : deadline_.within(stint_cycles_)};
  }

  /// For more of the window.
  [[nodiscard]] __device__ bool make_room() {
    if (hops_.visitor().queue().size() >= refill_size) {
      hops_.visitor().hand_back();
    }
    return true;
  }

  /// By the block. Says whether there are both work and time left. While the queues stay even, as
  /// along a path, the barrier is met ever more rarely.
  [[nodiscard]] __device__ bool share_out() {
    const auto load =
        hops_.visitor().queue().share_out(log2_of(hops_.hand_size()), deadline_.has_passed());
    const bool was_uneven = load.longest > hops_.visits_per_step() + (load.total / block_warps);
    stint_cycles_ = was_uneven ? larger(stint_cycles_ / 2, hops_.shortest_stint())
                               : smaller(2 * stint_cycles_, longest_stint);
    return load.total > 0;
  }

  [[nodiscard]] __device__ unsigned hop_cycles() const {
    const Tuning& tuning = context_.tuning();
    if (!tuning.mechanisms.local_hops) {
      return 0;
    }
    if constexpr (Hops::crowded) {
      // Long rows lead to more long rows, which wait for the barrier.
      return context_.long_rows().pending() ? tuning.hop_cycles : tuning.crowded_hop_cycles;
    } else {
      return static_cast<unsigned>(context_.progress().window.stretch() *
                                   static_cast<float>(tuning.hop_cycles));
    }
  }

  Context<Metric> context_;
  HeapRound<Metric>* round_;
  Hops hops_;
  Deadline deadline_;
  unsigned stint_cycles_ = hops_.shortest_stint();
};

}  // namespace gpusssp::detail::gpu
