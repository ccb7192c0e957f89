#pragma once

// What a warp does with the vertices that it visits, whichever way it hops between them.

#include <cstdint>

#include "device/graph/row_through.cuh"
#include "device/kernel/rows.cuh"
#include "search/stepping/kernel/context.cuh"
#include "search/stepping/kernel/hop_queue.cuh"
#include "search/stepping/kernel/relaxer.cuh"
#include "search/stepping/kernel/round.cuh"

namespace gpusssp::detail::gpu {

/// All lanes make every call. With `LooksFirst` it loads an estimate before it spends an atomic on
/// it.
template <class Metric, bool LooksFirst>
class Visitor {
 public:
  using Key = Metric::Key;
  using W = Metric::Weight;
  using Entry = HopQueue<Key>::Entry;

  __device__ Visitor(const Context<Metric>& context, HeapRound<Metric>& round, Key last_key)
      : context_(context),
        round_(&round),
        queue_(context.shared.round.queues),
        relaxer_(context, context.progress().reach()),
        last_key_(last_key) {}

  [[nodiscard]] __device__ HopQueue<Key>& queue() { return queue_; }
  [[nodiscard]] __device__ const Relaxer<Metric>& relaxer() const { return relaxer_; }

  /// There is no decrease-key, so an entry is stale unless its key is still its vertex's estimate.
  __device__ void enqueue_if_live(const collective::HeapEntry<Key, Vertex>& entry) {
    const bool live = entry.present && relaxer_.estimate_of(entry.value) == entry.key;
    queue_.push(live, {entry.key, entry.value});
    context_.tallies().count(extracted, live);
    context_.tallies().count(from_levels, live && entry.from_levels);
  }

  __device__ void count_visit(bool counts) { visits_ += counts ? 1 : 0; }

  [[nodiscard]] __device__ bool worth_an_atomic(bool active, Vertex head, Key candidate) {
    const bool admitted = relaxer_.admits(active, candidate);
    return LooksFirst ? relaxer_.looks_better(admitted, head, candidate) : admitted;
  }

  /// Queues a head whose `old` estimate was improved within the window. Says whether it was
  /// improved and not queued, and so belongs in the heap.
  [[nodiscard]] __device__ bool enqueue_if_near(Key old, Entry head) {
    const bool improved = head.key < old;
    const bool queued = queue_.push(improved && head.key <= last_key_, head);
    revisits_ += improved && old <= last_key_ ? 1 : 0;
    return improved && !queued;
  }

  __device__ void insert(bool present, Entry entry) {
    round_->insert(present, entry.key, entry.vertex);
  }

  /// Relaxes a row from its arc number `skipped` on. Says whether it posted long ones.
  [[nodiscard]] __device__ bool walk_rest_of_row(bool present, Entry tail, unsigned skipped) {
    const CsrView<W>& graph = context_.graph().out;
    Row<Key> row;
    if (present) {
      row = row_through<Metric>(context_.graph(), tail.vertex, tail.key, relaxer_.reach());
      row.begin += skipped;
      cut_row<Metric>(graph.arcs, row, relaxer_.reach());
    }
    const unsigned budget = context_.tuning().warp_arcs;
    const bool posted = context_.long_rows().post(row, budget, 3 * budget / 8);
    walk_rows(graph.arcs, row, arc_visitor());
    return posted;
  }

  /// Takes the warp's share of the long rows that the round before posted.
  __device__ void walk_long_rows() {
    // Lanes may read different estimates, and must agree.
    const auto is_live = [this](const Row<Key>& row) {
      return !any_lane(relaxer_.estimate_of(row.vertex) != row.key);
    };
    context_.long_rows().walk(context_.team, context_.graph().out.arcs, is_live, arc_visitor());
  }

  /// Leaves what is queued to later rounds.
  __device__ void hand_back() {
    for (; queue_.size() > 0; queue_.pop(warp_threads)) {
      insert(lane_rank() < queue_.size(), queue_[lane_rank()]);
    }
  }

  /// Adds the warp's work to the tally. `lanes` have counted each visit.
  __device__ void report(unsigned lanes) const {
    relaxer_.report();
    context_.tallies().count(visits, (lane_rank() & (lanes - 1)) == 0 ? visits_ : 0);
    context_.tallies().count(revisits, revisits_);
  }

 private:
  [[nodiscard]] __device__ auto arc_visitor() {
    return [this](bool active, Vertex /*tail*/, Key key, PackedArc<W> arc) {
      const Entry head{Metric::extend(key, arc.weight()), arc.head()};
      const bool relaxes = worth_an_atomic(active, head.vertex, head.key);
      insert(enqueue_if_near(relaxer_.lower(relaxes, head.vertex, head.key), head), head);
    };
  }

  Context<Metric> context_;
  HeapRound<Metric>* round_;
  HopQueue<Key> queue_;
  Relaxer<Metric> relaxer_;
  Key last_key_;
  unsigned visits_ = 0;
  unsigned revisits_ = 0;
};

}  // namespace gpusssp::detail::gpu
