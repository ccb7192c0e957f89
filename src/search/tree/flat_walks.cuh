#pragma once

// Linking long chains of zero weights, where a search would take a barrier for each vertex.
//
// Each such arc names one before it, into its tail: that from the tail's previous neighbour, as in
// an Euler tour. Pointer jumping counts each arc's steps back to a linked vertex in a logarithmic
// number of passes, and a vertex takes the in-arc with the fewest. The arc before that one has
// fewer still, so no cycle can form. This links all of a path or a tree, and much of anything else.

#include <cstdint>

#include "search/tree/flat_search.cuh"
#include "search/tree/tree_context.cuh"

namespace gpusssp::detail::gpu {

template <class Metric>
class FlatWalks {
 public:
  __device__ explicit FlatWalks(const TreeContext<Metric>& context)
      : context_(context), walks_(context.launch.walks[context.team.index()]) {}

  /// `links` must hold the predecessors, as a search leaves them.
  __device__ void link() const {
    choose_entrances();
    for_each_slot([&](Slot slot) { walks_[slot] = first_step(slot); });
    context_.team.sync();  // Publishes the first steps.
    while (jump()) {
    }
    for_each_slot([&](Slot slot) {
      const Walk walk = walks_[slot];
      const Vertex head = end_of(walk) == arrived ? head_of(slot) : no_vertex;
      if (head != no_vertex && context_.predecessors()[head] == no_vertex) {
        fetch_min(context_.links()[head], make_link(steps_of(walk), slot / walk_slots));
      }
    });
    context_.team.sync();  // Publishes the links.
    adopt_links(context_);
  }

 private:
  /// One of a vertex's first arcs.
  using Slot = std::uint32_t;
  static constexpr Slot lost = ~Slot{0};
  static constexpr Slot arrived = lost - 1;

  /// A number of steps back, and the slot that they lead to. One word, so that it changes at once.
  using Walk = std::uint64_t;
  [[nodiscard]] __device__ static Walk make_walk(std::uint32_t steps, Slot end) {
    return (Walk{steps} << 32) | end;
  }
  [[nodiscard]] __device__ static Slot end_of(Walk walk) { return static_cast<Slot>(walk); }
  [[nodiscard]] __device__ static std::uint32_t steps_of(Walk walk) { return walk >> 32; }

  template <class Visit>
  __device__ void for_each_slot(Visit visit) const {
    for_each_vertex(context_.team, context_.reached(), [&](Vertex vertex) {
      const Slot first_of_group = (vertex - lane_rank()) * walk_slots;
      for (unsigned turn = 0; turn < walk_slots; ++turn) {
        visit(first_of_group + (turn * warp_threads) + lane_rank());
      }
    });
  }

  /// `no_vertex` unless the slot holds a flat arc of weight zero.
  [[nodiscard]] __device__ Vertex head_of(Slot slot) const {
    const auto& graph = context_.graph().out;
    const Vertex tail = slot / walk_slots;
    const auto key = context_.estimate(tail);
    if (key > context_.farthest()) {
      return no_vertex;
    }
    const ArcIndex arc = graph.offsets[tail] + (slot % walk_slots);
    const bool is_flat = arc < graph.offsets[tail + 1] && graph.arcs[arc].weight() == 0 &&
                         context_.estimate(graph.arcs[arc].head()) == key;
    return is_flat && graph.arcs[arc].head() != tail ? graph.arcs[arc].head() : no_vertex;
  }

  /// Leaves one in-arc of each vertex in the queue, for those whose arcs all run one way.
  __device__ void choose_entrances() const {
    Slot* entrances = context_.queue();
    for_each_vertex(context_.team, context_.reached(),
                    [&](Vertex vertex) { entrances[vertex] = lost; });
    context_.team.sync();  // Publishes that there are none.
    for_each_slot([&](Slot slot) {
      if (const Vertex head = head_of(slot); head != no_vertex) {
        fetch_min(entrances[head], slot);
      }
    });
    context_.team.sync();  // Publishes the choice.
  }

  [[nodiscard]] __device__ Walk first_step(Slot slot) const {
    const Vertex tail = slot / walk_slots;
    if (head_of(slot) == no_vertex) {
      return make_walk(0, lost);
    }
    if (context_.predecessors()[tail] != no_vertex) {
      return make_walk(1, arrived);
    }
    for (unsigned turn = 1; turn <= walk_slots; ++turn) {
      const Vertex neighbour = head_of((tail * walk_slots) + ((slot - turn) % walk_slots));
      for (unsigned back = 0; neighbour != no_vertex && back < walk_slots; ++back) {
        if (head_of((neighbour * walk_slots) + back) == tail) {
          return make_walk(1, (neighbour * walk_slots) + back);
        }
      }
    }
    return make_walk(1, context_.queue()[tail]);
  }

  /// Says whether any walk arrived. If none did, the others run in circles, or are lost.
  [[nodiscard]] __device__ bool jump() const {
    bool any_arrived = false;
    for_each_slot([&](Slot slot) {
      const Walk walk = load_relaxed(walks_[slot]);
      if (end_of(walk) < arrived) {
        const Walk rest = load_relaxed(walks_[end_of(walk)]);
        store_relaxed(walks_[slot], make_walk(steps_of(walk) + steps_of(rest), end_of(rest)));
        any_arrived = any_arrived || end_of(rest) == arrived;
      }
    });
    return context_.tallies().any(any_arrived);
  }

  TreeContext<Metric> context_;
  Walk* walks_;
};

}  // namespace gpusssp::detail::gpu
