#pragma once

#include <cstdint>

#include <cuda/std/cmath>

#include "device/graph/graph_view.hpp"
#include "device/kernel/host_device.hpp"
#include "device/kernel/tuning.hpp"

namespace gpusssp::detail::gpu {

/// What a round did, summed over the team.
struct RoundWork {
  float visits;
  /// A visit occupies these, however few arcs the vertex has.
  float lanes_per_visit;
  float relaxations;
  /// Improvements to vertices that were in the window already, and so are visited again.
  float revisits;
  /// How far the keys that wait reach beyond the first key of the round's window.
  double spread;
  /// How far the next window starts beyond it.
  double progress;
  /// The entries that wait after it.
  float waiting;
};

/// The heap's top buffer, which every round scans.
struct TopBuffer {
  float size;
  /// Entries that rounds have scanned in vain since it last sank.
  float rescanned;
  /// How far the keys that wait reach beyond the first.
  double spread;
};

/// Sizes the window, by width and by rank. A wider one needs fewer rounds and repeats more work;
/// repeats are free while lanes idle, so both grow until the repeats use up an allowance.
class WindowPolicy {
 public:
  WindowPolicy() = default;
  GPUSSSP_HOST_DEVICE WindowPolicy(double width, bool adaptive, float threads, const Tuning& tuning)
      : width_(width),
        rank_(tuning.window_rank * threads),
        threads_(threads),
        adaptive_(adaptive) {}

  [[nodiscard]] GPUSSSP_HOST_DEVICE double width() const { return width_; }
  [[nodiscard]] GPUSSSP_HOST_DEVICE bool crowded() const { return crowded_; }

  /// How many times longer than usual a round that is not crowded goes on.
  [[nodiscard]] GPUSSSP_HOST_DEVICE float stretch() const { return stretch_; }

  /// Whether a window over this many waiting entries has to be held to `rank()` of them.
  [[nodiscard]] GPUSSSP_HOST_DEVICE bool limits_rank(std::uint64_t waiting) const {
    return adaptive_ && static_cast<float>(waiting) > rank_;
  }
  [[nodiscard]] GPUSSSP_HOST_DEVICE std::uint64_t rank() const {
    return static_cast<std::uint64_t>(rank_);
  }

  /// A sink costs a scan and three barriers, and pays only if many windows are to come.
  [[nodiscard]] GPUSSSP_HOST_DEVICE bool should_sink(const TopBuffer& top,
                                                     const Tuning& tuning) const {
    return tuning.mechanisms.heap_levels && top.size > tuning.sink_size * threads_ &&
           top.size + top.rescanned >= tuning.sink_scans * threads_ &&
           top.spread >= tuning.sink_windows * width_;
  }

  /// The rank cut the window down to `width`.
  GPUSSSP_HOST_DEVICE void narrow_to(double width) {
    width_ = width;
    rank_was_binding_ = true;
  }

  /// After a step that relaxed no window. A heap that fills or drains fast foretells much work;
  /// one that is merely large may hold only what lies far ahead.
  GPUSSSP_HOST_DEVICE void observe_waiting(float entries, const Tuning& tuning) {
    turnover_ = larger(cuda::std::fabs(entries - waiting_), turnover_ / 2);
    waiting_ = entries;
    crowded_ = turnover_ > tuning.crowded_turnover * threads_;
  }

  /// Stale entries that a sink drops are no turnover.
  GPUSSSP_HOST_DEVICE void observe_sink(float entries_left) { waiting_ = entries_left; }

  GPUSSSP_HOST_DEVICE void observe(const RoundWork& round, const Tuning& tuning) {
    const float work = larger(round.visits * round.lanes_per_visit, round.relaxations);
    const bool fills = round.waiting - waiting_ > tuning.crowded_turnover * threads_;
    observe_waiting(round.waiting, tuning);
    observe_load(work / threads_, round.lanes_per_visit, tuning);
    if (!adaptive_) {
      return;
    }
    const float repeated = work * smaller(1.0F, round.revisits / larger(round.visits, 1.0F));
    // A step of wider visits holds fewer, so more steps go to repeats before any is delayed.
    const float idle = tuning.free_rework * (round.lanes_per_visit > few_slots ? 1.75F : 1);
    const float allowance = (idle * threads_) + (tolerated_rework * (work - repeated));
    // Repeats grow about as the square of the width.
    const float factor =
        smaller(larger(cuda::std::sqrt(allowance / (repeated + 1)), max_shrink), max_growth);

    // Width that the round did not use says nothing, and would only delay a later shrinking.
    width_ = smaller(width_, round.spread);
    if (factor > 1) {
      width_ = larger(width_, round.progress);
    }
    // Repeats show only when the front gets there. What lies many rounds ahead of it is guesswork.
    // So is the pace so far, once the heap fills fast: the search has reached a denser part.
    pace_ = larger(round.progress, pace_ * (fills ? 0.0625 : 0.5));
    width_ = smaller(width_ * factor, pace_ * tuning.lookahead);

    if (factor < 1 || rank_was_binding_) {
      rank_ = larger(rank_ * factor, tuning.window_rank * threads_);
    }
    rank_was_binding_ = false;
  }

 private:
  /// The share of its useful work that a round may repeat, beyond what is free.
  static constexpr float tolerated_rework = 1.0F / 3;
  static constexpr float max_growth = 16;
  static constexpr float max_shrink = 0.5F;
  /// After a round with less load than this, the next goes on for longer.
  static constexpr float full_load = 6;
  static constexpr float max_stretch = 5;

  /// `load` is a round's work for each thread.
  GPUSSSP_HOST_DEVICE void observe_load(float load, float lanes_per_visit, const Tuning& tuning) {
    // Quick hops gain less where they cannot prefetch.
    const float weight = lanes_per_visit > many_slots ? 1.5F : 1;
    crowded_ = crowded_ || weight * load > tuning.crowded_work;
    // The barrier spreads work over the blocks, which is the less urgent the less there is. One
    // light round among full ones must not change much.
    const float wanted = full_load / larger(load, full_load / max_stretch);
    stretch_ = larger(1.0F, smaller(wanted, 1.1F * stretch_));
  }

  double width_ = 0;
  /// How far the first key has lately moved in a round.
  double pace_ = 0;
  float stretch_ = 1;
  float waiting_ = 0;
  float turnover_ = 0;
  float rank_ = 0;
  float threads_ = 0;
  bool adaptive_ = false;
  bool crowded_ = false;
  bool rank_was_binding_ = false;
};

}  // namespace gpusssp::detail::gpu
