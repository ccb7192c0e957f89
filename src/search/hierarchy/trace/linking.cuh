#pragma once

// From a descent's distances to the step into each of its nodes. The last step of a path comes down
// from above or within the core, or else up within a climb.

#include <cstddef>
#include <cstdint>

#include "search/forest.hpp"
#include "search/hierarchy/query/descent.hpp"
#include "search/hierarchy/trace/splitting.cuh"

namespace gpusssp::detail::gpu {

/// A node is the index of an estimate. The descent has selected the vertices of its climbs.
template <class Key>
struct Linking {
  static constexpr Step root = no_step - 1;

  Ties<Key> ties;
  Descent<Key> descent;
  /// Larger estimates count as unreached.
  Key limit;
  /// Per node. One that is in doubt is its own predecessor.
  Step* entering;
  Node* predecessors;

  [[nodiscard]] __device__ Node node_of(Rank rank, std::uint32_t column) const {
    return (descent.selection.place_of(rank) * descent.columns.width) + column;
  }
  [[nodiscard]] __device__ std::uint32_t column_of(Node node) const {
    return node & (descent.columns.width - 1);
  }
  [[nodiscard]] __device__ Rank rank_of(Node node) const {
    const Rank place = node >> log2_of(descent.columns.width);
    return place < ties.levels.core_size() ? ties.levels.core_begin + place
                                           : descent.selection.ranks[place];
  }
  [[nodiscard]] __device__ Key estimate(Node node) const { return descent.columns.estimates[node]; }
  [[nodiscard]] __device__ bool is_reached(Node node) const { return estimate(node) <= limit; }

  /// Says whether `step` is to replace `held`, which may be none.
  [[nodiscard]] __device__ bool wins(Node node, Step step, Step held) const {
    const Verdict verdict =
        held == no_step ? Verdict{true, false} : ties.compare({no_step, step}, {no_step, held});
    if (verdict.is_in_doubt || (!ties.rounds && ties.doubts[step] != 0)) {
      store_relaxed(predecessors[node], node);
    }
    return verdict.first_wins;
  }

  [[nodiscard]] __device__ Node parent_of(Node node) const {
    const Step step = entering[node];
    const Rank tail =
        step % 2 == 0 ? row_of(ties.levels, step / 2) : ties.levels.down[step / 2].head();
    return node_of(tail, column_of(node));
  }

  /// On the way to `node`, the arc after which come `later` more; `no_step` beyond the root.
  [[nodiscard]] __device__ Step arc_before(Node node, std::uint32_t later) const {
    for (; entering[node] < root; node = parent_of(node)) {
      const std::uint32_t length = ties.steps.lengths[entering[node]];
      if (later < length) {
        return ties.steps.arc_before(entering[node], later);
      }
      later -= length;
    }
    return no_step;
  }
};

template <class Key>
void link_from_above(const Linking<Key>& linking, std::size_t node_count, cudaStream_t stream) {
  for_each_on_device(node_count, stream, [=] __device__(Node node) {
    const Levels<Key>& levels = linking.ties.levels;
    linking.predecessors[node] = no_node;
    Step best = no_step;
    if (linking.is_reached(node)) {
      const Rank rank = linking.rank_of(node);
      const Key key = linking.estimate(node);
      const LinkIndex end = levels.offsets[rank + 1];
      for (LinkIndex link = levels.offsets[rank]; link < end; ++link) {
        const PackedArc<Key> arc = levels.down[link];
        if (arc.weight() < far<Key> &&
            linking.ties.is_tight(
                linking.estimate(linking.node_of(arc.head(), linking.column_of(node))) +
                    arc.weight(),
                key)) {
          const Step step = step_into(levels, rank, link);
          best = linking.wins(node, step, best) ? step : best;
        }
      }
    }
    linking.entering[node] = best;
  });
}

/// A source is a root unless another way to it is shorter than its own start.
template <class Key>
void mark_roots(const Linking<Key>& linking, cudaStream_t stream) {
  for_each_on_device(linking.descent.climbs.count, stream, [=] __device__(std::uint32_t climb) {
    const Climbs<Key>& climbs = linking.descent.climbs;
    const Node node = linking.node_of(linking.ties.levels.ranks[climbs.starts[climb]],
                                      linking.descent.searches[climb]);
    if (linking.ties.is_tight(climbs.start_key(climb), linking.estimate(node))) {
      store_relaxed(linking.entering[node], Linking<Key>::root);
      store_relaxed(linking.predecessors[node], no_node);
    }
  });
}

template <class Key>
__device__ void offer_step(const Linking<Key>& linking, Node node, Step step) {
  for (Step held = load_relaxed(linking.entering[node]);
       held != Linking<Key>::root && held != step && linking.wins(node, step, held);) {
    const Step found = atomicCAS(&linking.entering[node], held, step);
    held = found == held ? step : found;
  }
}

template <class Key>
void link_from_below(const Linking<Key>& linking, cudaStream_t stream) {
  const Climb<Key> climbs = linking.descent.climbs.first;
  const std::size_t slots = std::size_t{linking.descent.climbs.count} * climbs.slots;
  for_each_on_device(slots, stream, [=] __device__(std::size_t slot) {
    const Levels<Key>& levels = linking.ties.levels;
    const Rank rank = climbs.ranks[slot];
    if (rank >= levels.core_begin) {
      return;
    }
    const std::uint32_t column = linking.descent.searches[slot / climbs.slots];
    const Node tail = linking.node_of(rank, column);
    const Key key = linking.estimate(tail);
    if (!linking.is_reached(tail) || !linking.ties.is_tight(climbs.keys[slot], key)) {
      return;
    }
    for (LinkIndex link = levels.offsets[rank]; link < levels.offsets[rank + 1]; ++link) {
      // Rounding may have stalled the climb here, and so left the head unselected.
      const PackedArc<Key> arc = levels.up[link];
      if (arc.weight() < far<Key> &&
          linking.descent.selection.place_of(arc.head()) != Selection::unwanted) {
        const Node head = linking.node_of(arc.head(), column);
        if (linking.is_reached(head) &&
            linking.ties.is_tight(key + arc.weight(), linking.estimate(head))) {
          offer_step(linking, head, step_up(link));
        }
      }
    }
  });
}

template <class Key>
void find_predecessors(const Linking<Key>& linking, std::size_t node_count, cudaStream_t stream) {
  for_each_on_device(node_count, stream, [=] __device__(Node node) {
    const Step step = linking.entering[node];
    if (step == Linking<Key>::root || !linking.is_reached(node) ||
        linking.predecessors[node] == node) {
      return;
    }
    const Ties<Key>& ties = linking.ties;
    const Node parent = step == no_step ? node : linking.parent_of(node);
    const auto earlier = [&](std::uint32_t back) { return linking.arc_before(parent, back); };
    const bool is_in_doubt = step == no_step || ties.doubts[step] != 0 ||
                             !linking.is_reached(parent) ||
                             ties.may_close_loop(step, ties.levels.vertices[linking.rank_of(node)],
                                                 linking.estimate(node), earlier);
    linking.predecessors[node] = is_in_doubt ? node : parent;
  });
}

template <class Key>
void link_nodes(const Linking<Key>& linking, std::size_t node_count, cudaStream_t stream) {
  link_from_above(linking, node_count, stream);
  mark_roots(linking, stream);
  link_from_below(linking, stream);
  find_predecessors(linking, node_count, stream);
}

}  // namespace gpusssp::detail::gpu
