#pragma once

#include <cstdint>

#include <gpusssp/tree.hpp>

#include "device/kernel/host_device.hpp"
#include "search/stepping/kernel/horizon_policy.hpp"
#include "search/stepping/kernel/window_policy.hpp"

namespace gpusssp::detail::gpu {

enum class Step : std::uint8_t { relax_window, rebuild_heap, advance_horizon, finish };

/// Where a search stands. Every block keeps a copy and makes the same decisions from the same
/// totals, so nothing has to be broadcast. All bounds are inclusive.
template <class Metric>
struct Progress {
  using Key = Metric::Key;

  /// Nothing farther is wanted: the cutoff, or the farthest target once all are reached.
  Key limit;
  /// The limit is only the end of the keys, so that what lies beyond it is wanted too.
  bool open_ended;
  /// Arcs that end farther are left to a sweep.
  Key horizon;
  /// No arc that was left out ends within this key. `unreached` if none was left out at all.
  Key complete_to;

  /// Vertices beyond this key have pulled; `max_key` if none has.
  Key pulled_beyond;

  Step step;
  /// Every vertex closer than `first` is settled. The next window is [first, last].
  Key first;
  Key last;

  /// This launch has relaxed a window, and it ends before the next step.
  bool has_relaxed;
  bool pauses;

  WindowPolicy window;
  HorizonPolicy sweeps;
  float visits;
  Statistics statistics;

  /// The farthest key at which rounds relax an arc.
  [[nodiscard]] GPUSSSP_HOST_DEVICE Key reach() const { return smaller(horizon, limit); }

  /// Whether a wanted distance may have been too large for a key.
  [[nodiscard]] GPUSSSP_HOST_DEVICE bool may_have_overflowed() const {
    return open_ended && complete_to == Metric::max_key;
  }

  GPUSSSP_HOST_DEVICE void lower_limit(Key key) {
    if (key != Metric::unreached) {
      limit = smaller(limit, key);
      open_ended = false;
    }
  }

  /// After a window. A launch's first may only post long rows, which a pause would forget, so it
  /// would get nowhere if it ended there.
  GPUSSSP_HOST_DEVICE void consider_pause(bool asked) {
    pauses = asked && has_relaxed;
    has_relaxed = true;
  }

  /// The heap is not kept over a pause, since the estimates can rebuild it.
  GPUSSSP_HOST_DEVICE void resume() {
    has_relaxed = false;
    pauses = false;
    step = step == Step::relax_window ? Step::rebuild_heap : step;
  }

  /// Chooses the next step, given the smallest key that waits anywhere.
  GPUSSSP_HOST_DEVICE void plan(Key waiting, bool heap_overflowed) {
    first = waiting;
    if (heap_overflowed) {
      step = Step::rebuild_heap;
      ++statistics.heap_rebuilds;
    } else if (waiting <= limit) {
      step = Step::relax_window;
      last = smaller(Metric::advance(first, window.width()), reach());
    } else {
      step = complete_to < limit ? Step::advance_horizon : Step::finish;
    }
  }

  /// Where a pushing sweep moves the horizon: a stride beyond the closest arc that was left out.
  [[nodiscard]] GPUSSSP_HOST_DEVICE Key next_horizon() const {
    return smaller(Metric::advance(complete_to + 1, sweeps.stride()), limit);
  }
};

}  // namespace gpusssp::detail::gpu
