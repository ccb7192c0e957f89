#pragma once

// The hops of a round that is bound by latency. A road has thousands from end to end, so a step
// spends loads and atomics freely, waits for one atomic alone, and does all that it can meanwhile.

#include <cstdint>

#include "device/kernel/arc_loads.cuh"
#include "search/stepping/kernel/context.cuh"
#include "search/stepping/kernel/stint.cuh"
#include "search/stepping/kernel/visitor.cuh"

namespace gpusssp::detail::gpu {

/// A visit takes a lane for each slot of leading arcs. All lanes make every call.
template <class Metric>
class QuickHops {
 public:
  using Key = Metric::Key;
  using W = Metric::Weight;
  static constexpr bool crowded = false;

  __device__ QuickHops(const Context<Metric>& context, HeapRound<Metric>& round, Key last_key)
      : visitor_(context, round, last_key),
        leading_arcs_(context.graph().leading_arcs),
        lanes_(context.graph().leading_slots),
        prefetch_(context.shared.prefetched, lanes_),
        position_(in_register(lane_rank() >> log2_of(lanes_))),
        own_slots_(in_register(leading_arcs_ + (lane_rank() & (lanes_ - 1)))) {}

  [[nodiscard]] __device__ Visitor<Metric, crowded>& visitor() { return visitor_; }
  [[nodiscard]] __device__ unsigned lanes_per_visit() const { return lanes_; }
  [[nodiscard]] __device__ unsigned visits_per_step() const {
    return warp_threads >> log2_of(lanes_);
  }

  /// How many vertices a warp is dealt at a time. Few keep many warps busy, and each step short.
  [[nodiscard]] __device__ unsigned hand_size() const { return larger(visits_per_step() / 4, 1U); }
  /// About the cycles that a warp's hand takes to outgrow a step.
  [[nodiscard]] __device__ unsigned shortest_stint() const {
    return 1900 * larger(visits_per_step(), 2U);
  }

  /// The vertex is soon to be visited.
  __device__ void expect(bool present, Vertex vertex) const {
    prefetch_(present, slots_of(leading_arcs_, vertex));
  }

  __device__ void hop(Stint stint, Deadline& round_end) {
    HopQueue<Key>& queue = visitor_.queue();
    Entry for_heap{0, no_vertex};
    Visit visit = load_visit();
    unsigned least_queued = stint.least_queued;
#pragma unroll 1
    for (unsigned steps = 1; queue.size() >= least_queued; ++steps) {
      const auto [tail, arc] = visit;
      const bool is_visit = position_ < queue.size();
      const Entry head{Metric::extend(tail.key, arc.weight()), arc.head()};
      const bool relaxes =
          visitor_.worth_an_atomic(head.vertex != no_vertex, head.vertex, head.key);
      expect(relaxes, head.vertex);
      const Key old = visitor_.relaxer().lower(relaxes, head.vertex, head.key);

      // While the atomic is under way. Any sooner, the wait for the arc would include this load.
      const Key estimate = is_visit ? visitor_.relaxer().estimate_of(tail.vertex) : ~tail.key;
      queue.pop(visits_per_step());
      visitor_.insert(for_heap.vertex != no_vertex, for_heap);
      least_queued = stint.least_queued_after(steps);
      const bool row_goes_on = relaxes && head.vertex == tail.vertex;
      const bool any_row_goes_on = any_lane(row_goes_on);

      // What a stale visit improved, the live one improves again, unless rounding absorbs the gain.
      const bool lasts = Metric::extend(estimate, arc.weight()) == head.key;
      const bool waits = visitor_.enqueue_if_near(lasts ? old : 0, head);
      visitor_.count_visit(estimate == tail.key);
      for_heap = {head.key, waits ? head.vertex : no_vertex};
      if (any_row_goes_on) [[unlikely]] {
        const bool in_last_slot = (lane_rank() & (lanes_ - 1)) == lanes_ - 1;
        if (visitor_.walk_rest_of_row(row_goes_on && in_last_slot && estimate == tail.key, tail,
                                      lanes_ - 1)) {
          stint.end.hasten();
          round_end.hasten();
        }
      }
      visit = load_visit();
    }
    __syncwarp();  // Frees the slots that the last load read in vain.
    visitor_.insert(for_heap.vertex != no_vertex, for_heap);
  }

  __device__ static void finish() { Prefetcher<W>::wait(); }

 private:
  using Entry = HopQueue<Key>::Entry;

  /// One lane's part in the visit of a vertex.
  struct Visit {
    Entry tail;
    PackedArc<W> arc;
  };

  [[nodiscard]] __device__ Visit load_visit() {
    const HopQueue<Key>& queue = visitor_.queue();
    Visit visit{queue[position_], {no_vertex, 0}};
    if (position_ < queue.size()) {
      visit.arc = *slots_of(own_slots_, visit.tail.vertex);
    }
    return visit;
  }

  /// In bytes this is one multiply-add.
  [[nodiscard]] __device__ const PackedArc<W>* slots_of(const PackedArc<W>* first,
                                                        Vertex vertex) const {
    const unsigned stride = lanes_ * unsigned{sizeof(PackedArc<W>)};
    return reinterpret_cast<const PackedArc<W>*>(reinterpret_cast<const char*>(first) +
                                                 (std::uint64_t{vertex} * stride));
  }

  Visitor<Metric, crowded> visitor_;
  const PackedArc<W>* leading_arcs_;
  unsigned lanes_;
  Prefetcher<W> prefetch_;
  /// Which of a step's vertices this lane visits, and where its slot of the first vertex lies.
  unsigned position_;
  const PackedArc<W>* own_slots_;
};

}  // namespace gpusssp::detail::gpu
