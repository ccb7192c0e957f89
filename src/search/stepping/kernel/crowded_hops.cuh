#pragma once

// The hops of a round that is bound by memory's throughput. A step spares it: it checks an entry
// and looks at an estimate before every atomic, and streams the arcs, so that the estimates stay in
// L2.

#include <cuda/std/array>

#include "search/stepping/kernel/context.cuh"
#include "search/stepping/kernel/leading_lanes.cuh"
#include "search/stepping/kernel/stint.cuh"
#include "search/stepping/kernel/visitor.cuh"

namespace gpusssp::detail::gpu {

/// A visit takes a lane for each of its first leading arcs. All lanes make every call.
template <class Metric>
class CrowdedHops {
 public:
  using Key = Metric::Key;
  using W = Metric::Weight;
  static constexpr bool crowded = true;

  __device__ CrowdedHops(const Context<Metric>& context, HeapRound<Metric>& round, Key last_key)
      : visitor_(context, round, last_key),
        lanes_(context.graph(), context.progress().horizon < context.progress().limit) {}

  [[nodiscard]] __device__ Visitor<Metric, crowded>& visitor() { return visitor_; }
  [[nodiscard]] __device__ unsigned lanes_per_visit() const { return lanes_.count(); }
  [[nodiscard]] __device__ unsigned visits_per_step() const {
    return batch_count * lanes_.batch_size();
  }

  /// As in `QuickHops`.
  [[nodiscard]] __device__ unsigned hand_size() const { return lanes_.batch_size(); }
  [[nodiscard]] __device__ static unsigned shortest_stint() { return 24'000; }

  __device__ static void expect(bool /*present*/, Vertex /*vertex*/) {}

  __device__ void hop(Stint stint, Deadline& round_end) {
    unsigned least_queued = stint.least_queued;
#pragma unroll 1
    for (unsigned steps = 1; visitor_.queue().size() >= least_queued; ++steps) {
      if (step()) {
        stint.end.hasten();
        round_end.hasten();
      }
      least_queued = stint.least_queued_after(steps);
    }
  }

  __device__ static void finish() {}

 private:
  using Entry = HopQueue<Key>::Entry;
  /// More loads in flight, for more instructions in each step.
  static constexpr unsigned batch_count = 2;

  /// One lane's part in the visit of a vertex.
  struct Visit {
    Entry tail{};
    PackedArc<W> arc{no_vertex, 0};
    Key estimate = Metric::unreached;
    Entry head{};
    bool relaxes = false;
    Key old = 0;

    [[nodiscard]] __device__ bool has_live_arc() const {
      return estimate == tail.key && arc.head() != no_vertex;
    }
  };

  /// Each stage is started for all batches before the next one waits for it. Says whether a long
  /// row was posted.
  [[nodiscard]] __device__ bool step() {
    cuda::std::array<Visit, batch_count> batches;
#pragma unroll
    for (unsigned batch = 0; batch < batch_count; ++batch) {
      batches[batch] = load_visit(lanes_.position(batch));
    }
    visitor_.queue().pop(visits_per_step());
#pragma unroll
    for (Visit& visit : batches) {
      visit.head = {Metric::extend(visit.tail.key, visit.arc.weight()), visit.arc.head()};
      visit.relaxes =
          visitor_.worth_an_atomic(visit.has_live_arc(), visit.head.vertex, visit.head.key);
    }
#pragma unroll
    for (Visit& visit : batches) {
      visit.old = visitor_.relaxer().lower(visit.relaxes, visit.head.vertex, visit.head.key);
    }
    bool goes_on = false;
    Entry longer{};
#pragma unroll
    for (unsigned batch = 0; batch < batch_count; ++batch) {
      // Of a vertex's lanes, the one of this batch's number takes the rest of its row.
      // A plain assignment would compile to an index, and move the batches to local memory.
      const bool takes = conclude(batches[batch]) && lanes_.slot() == batch;
      goes_on = goes_on || takes;
      longer.key |= takes ? batches[batch].tail.key : 0;
      longer.vertex |= takes ? batches[batch].tail.vertex : 0;
    }
    return any_lane(goes_on) && visitor_.walk_rest_of_row(goes_on, longer, lanes_.count() - 1);
  }

  [[nodiscard]] __device__ Visit load_visit(unsigned position) {
    const HopQueue<Key>& queue = visitor_.queue();
    if (position >= queue.size()) {
      return {};
    }
    const Entry tail = queue[position];
    return {tail, lanes_.load(tail.vertex), visitor_.relaxer().estimate_of(tail.vertex)};
  }

  /// Keeps what the visit improved, and tells the vertex's lanes whether its row goes on.
  __device__ bool conclude(const Visit& visit) {
    visitor_.insert(visitor_.enqueue_if_near(visit.old, visit.head), visit.head);
    visitor_.count_visit(visit.estimate == visit.tail.key);

    return lanes_.goes_on(lanes_.position(0), visit.tail.vertex, visit.head.vertex,
                          visit.has_live_arc() && visit.head.key <= visitor_.relaxer().reach());
  }

  Visitor<Metric, crowded> visitor_;
  LeadingLanes<W> lanes_;
};

}  // namespace gpusssp::detail::gpu
