#pragma once

// A warp's work in one round. A barrier costs as much as several hops, and a road has thousands of
// hops from end to end. So a warp keeps the vertices that it improves within the window and visits
// them itself, a few lanes to a vertex; only what is left when its time is up goes back to the
// heap. The clock decides, and not a count of hops, so that all warps reach the barrier together.

#include <cuda/std/array>

#include "gpu/graph/leading_arc.hpp"
#include "gpu/graph/row_through.cuh"
#include "gpu/runtime/arc_loads.cuh"
#include "gpu/stepping/context.cuh"
#include "gpu/stepping/hop_queue.cuh"
#include "gpu/stepping/relaxer.cuh"
#include "gpu/stepping/round.cuh"

namespace gpusssp::detail::gpu {

/// A visit takes a lane for each of the graph's `Slots` leading arcs.
/// A `Crowded` round is bound by memory's throughput and spares it: it looks before every atomic.
/// Any other is bound by latency, and spends loads and atomics so that a hop waits for one alone.
template <class Metric, unsigned Slots, bool Crowded>
class WarpSearch {
 public:
  using Key = Metric::Key;
  using W = Metric::Weight;

  __device__ WarpSearch(const Context<Metric>& context, HeapRound<Metric>& round, Key last_key)
      : context_(context),
        round_(&round),
        queue_(context.shared.round.queues[warp_in_block()]),
        relaxer_(context, context.progress().reach()),
        prefetch_(context.shared.prefetched),
        last_key_(last_key) {}

  __device__ void run() {
    if (context_.long_rows().pending()) [[unlikely]] {
      walk_long_rows();
    }
    while (round_->has_more() || queue_.size() > 0) {
      while (round_->has_more() && queue_.size() < refill_size) {
        take_from_window();
      }
      hop(round_->has_more() ? refill_size : 1);
    }
    Prefetcher<W, Slots>::wait();
    relaxer_.report();
    context_.tallies().count(visits, visits_);
    context_.tallies().count(revisits, revisits_);
  }

 private:
  using Entry = HopQueue<Key>::Entry;
  static constexpr unsigned batch_size = warp_threads / Slots;
  /// More loads in flight, for more instructions in each step.
  static constexpr unsigned batch_count = Crowded ? 2 : 1;
  static constexpr unsigned refill_size = 2 * batch_size;
  static constexpr unsigned last_slot = Slots - 1;
  static_assert(refill_size + warp_threads <= HopQueue<Key>::capacity);

  /// One lane's part in the visit of a vertex.
  struct Visit {
    bool present = false;
    Entry entry{};
    PackedArc<W> arc{no_vertex, 0};
    /// The vertex's label by now. There is no decrease-key: an entry above it is stale.
    Key label = 0;
    Key candidate = 0;
    bool relaxes = false;
    Key old = 0;

    [[nodiscard]] __device__ bool live() const { return present && label == entry.key; }
  };

  __device__ void take_from_window() {
    const auto entry = round_->extract();
    if (!Crowded && entry.present) {
      prefetch_(leading_arcs(entry.value));
    }
    const bool live = entry.present && label_of(entry.value) == entry.key;
    queue_.push(live, {entry.key, entry.value});
    context_.tallies().count(extracted, live ? 1 : 0);
    context_.tallies().count(from_levels, live && entry.from_levels ? 1 : 0);
  }

  /// Visits vertices while at least `min_size` are queued. When the time is up, it visits only
  /// those that were queued at the start, and hands back the rest.
  __device__ void hop(unsigned min_size) {
    const auto began = static_cast<unsigned>(clock());
    const unsigned cycles = hop_cycles();
    for (auto due = static_cast<int>(queue_.size()); queue_.size() >= min_size;) {
      const bool late = static_cast<unsigned>(clock()) - began >= cycles;
      if (due <= 0 && any_lane(late)) {
        hand_back();
      } else {
        due -= int{batch_count * batch_size};
        visit_batches();
      }
    }
  }

  [[nodiscard]] __device__ unsigned hop_cycles() const {
    const Tuning& tuning = context_.tuning();
    if (!tuning.mechanisms.local_hops) {
      return 0;
    }
    if constexpr (Crowded) {
      return tuning.crowded_hop_cycles;
    }
    // A long row waits for the barrier, so where the search runs over those, rounds are short.
    return context_.long_rows().pending() ? tuning.hop_cycles / 8 : tuning.hop_cycles;
  }

  __device__ void hand_back() {
    for (; queue_.size() > 0; queue_.pop(warp_threads)) {
      const Entry entry = queue_[lane_rank()];
      round_->insert(lane_rank() < queue_.size(), entry.key, entry.vertex);
    }
  }

  /// Each stage is started for all batches before the next one waits for it.
  __device__ void visit_batches() {
    cuda::std::array<Visit, batch_count> batches;
#pragma unroll
    for (unsigned batch = 0; batch < batch_count; ++batch) {
      batches[batch] = load_visit((batch * batch_size) + (lane_rank() / Slots));
    }
    queue_.pop(batch_count * batch_size);
#pragma unroll
    for (Visit& visit : batches) {
      weigh_arc(visit);
    }
#pragma unroll
    for (Visit& visit : batches) {
      lower_head(visit);
    }
    bool goes_on = false;
    Entry longer{};
#pragma unroll
    for (unsigned batch = 0; batch < batch_count; ++batch) {
      // Of a vertex's lanes, the one of this batch's number takes the rest of its row.
      // A plain assignment would compile to an index, and move the batches to local memory.
      const bool takes = conclude(batches[batch]) && slot() == batch;
      goes_on = goes_on || takes;
      longer.key |= takes ? batches[batch].entry.key : 0;
      longer.vertex |= takes ? batches[batch].entry.vertex : 0;
    }
    if (any_lane(goes_on)) [[unlikely]] {
      walk_rest_of_row(goes_on, longer);
    }
  }

  [[nodiscard]] __device__ Visit load_visit(unsigned position) const {
    Visit visit{.present = position < queue_.size(), .entry = queue_[position]};
    if (visit.present) {
      visit.arc = load_leading_arc(visit.entry.vertex);
      visit.label = Crowded ? label_of(visit.entry.vertex) : 0;
    }
    return visit;
  }

  [[nodiscard]] __device__ PackedArc<W> load_leading_arc(Vertex vertex) const {
    if (Crowded && context_.graph().leading_arcs == nullptr) [[unlikely]] {
      return leading_arc(context_.graph().out, vertex, slot(), Slots);
    }
    const PackedArc<W>& arc = leading_arcs(vertex)[slot()];
    return Crowded ? load_once(arc) : arc;
  }

  __device__ void weigh_arc(Visit& visit) {
    visit.candidate = Metric::extend(visit.entry.key, visit.arc.weight());
    const bool wanted = visit.arc.head() != no_vertex && (!Crowded || visit.live());
    visit.relaxes = worth_an_atomic(wanted, visit.arc.head(), visit.candidate);
  }

  __device__ void lower_head(Visit& visit) const {
    if (!Crowded && visit.relaxes) {
      prefetch_(leading_arcs(visit.arc.head()));
    }
    visit.old = relaxer_.lower(visit.relaxes, visit.arc.head(), visit.candidate);
    if (!Crowded && visit.present) {
      visit.label = label_of(visit.entry.vertex);  // The stale check overlaps the atomic.
    }
  }

  /// Keeps what the visit improved, and tells the vertex's lanes whether its row goes on.
  __device__ bool conclude(const Visit& visit) {
    // What a stale visit improved, the live one improves again, unless rounding absorbs the gain.
    const bool lasts = Metric::extend(visit.label, visit.arc.weight()) == visit.candidate;
    keep(lasts ? visit.old : 0, visit.arc.head(), visit.candidate);
    visits_ += visit.live() && slot() == 0 ? 1 : 0;

    const bool marker = visit.live() && visit.arc.head() == visit.entry.vertex &&
                        visit.candidate <= relaxer_.reach();
    return ((lanes_where(marker) >> (lane_rank() | last_slot)) & 1U) != 0;
  }

  __device__ void walk_rest_of_row(bool goes_on, Entry entry) {
    const CsrView<W>& graph = context_.graph().out;
    Row<Key> row;
    if (goes_on) {
      row = row_through<Metric>(context_.graph(), entry.vertex, entry.key, relaxer_.reach());
      row.begin += last_slot;
      cut_row<Metric>(graph.arcs, row, relaxer_.reach());
    }
    context_.long_rows().post(row, context_.tuning().warp_arcs);
    walk_rows(graph.arcs, row, arc_visitor());
  }

  __device__ void walk_long_rows() {
    // Lanes may read different labels, and must agree.
    const auto is_live = [this](const Row<Key>& row) {
      return !any_lane(label_of(row.vertex) != row.key);
    };
    context_.long_rows().walk(context_.team, context_.graph().out.arcs, is_live, arc_visitor());
  }

  [[nodiscard]] __device__ auto arc_visitor() {
    return [this](bool active, Vertex /*tail*/, Key key, PackedArc<W> arc) {
      const Key candidate = Metric::extend(key, arc.weight());
      const bool relaxes = worth_an_atomic(active, arc.head(), candidate);
      keep(relaxer_.lower(relaxes, arc.head(), candidate), arc.head(), candidate);
    };
  }

  [[nodiscard]] __device__ bool worth_an_atomic(bool active, Vertex head, Key candidate) {
    const bool admitted = relaxer_.admits(active, candidate);
    return Crowded ? relaxer_.looks_better(admitted, head, candidate) : admitted;
  }

  /// If `candidate` replaced `old`, queues the vertex or else inserts it into the heap.
  __device__ void keep(Key old, Vertex head, Key candidate) {
    const bool improved = candidate < old;
    revisits_ += improved && old <= last_key_ ? 1 : 0;
    const bool queued = queue_.push(improved && candidate <= last_key_, {candidate, head});
    round_->insert(improved && !queued, candidate, head);
  }

  [[nodiscard]] __device__ static unsigned slot() { return lane_rank() % Slots; }

  [[nodiscard]] __device__ Key label_of(Vertex vertex) const {
    return load_relaxed(context_.labels()[vertex]);
  }

  [[nodiscard]] __device__ const PackedArc<W>* leading_arcs(Vertex vertex) const {
    return context_.graph().leading_arcs + (std::size_t{vertex} * Slots);
  }

  Context<Metric> context_;
  HeapRound<Metric>* round_;
  HopQueue<Key> queue_;
  Relaxer<Metric> relaxer_;
  Prefetcher<W, Slots> prefetch_;
  Key last_key_;
  unsigned visits_ = 0;
  unsigned revisits_ = 0;
};

}  // namespace gpusssp::detail::gpu
