#pragma once

// The first phase of a tree: each vertex takes a tight arc from a strictly closer tail, if it has
// one. Ties go to the closest tail, as they do in Dijkstra's algorithm, and then to the smallest.

#include <cstdint>

#include "device/graph/row_through.cuh"
#include "search/tree/tree_context.cuh"

namespace gpusssp::detail::gpu {

template <class Metric>
__device__ void offer_predecessor(const TreeContext<Metric>& context, Vertex head, Vertex tail,
                                  typename Metric::Key tail_key) {
  Vertex* predecessor = &context.predecessors()[head];
  const auto beats = [&](Vertex held) {
    const auto held_key = context.estimate(held);
    return held != head && (tail_key < held_key || (tail_key == held_key && tail < held));
  };
  // Ties are rare, so the first attempt is mostly the only one.
  for (Vertex expected = no_vertex;;) {
    const Vertex held = atomicCAS(predecessor, expected, tail);
    if (held == expected || !beats(held)) {
      return;
    }
    expected = held;
  }
}

/// A source is a root unless another way to it is shorter than its own start. The store wins over
/// any offer, earlier or later.
template <class Metric>
__device__ void mark_roots(const TreeContext<Metric>& context) {
  const auto& task = context.task;
  for_each_index(context.team, task.source_count, [&](bool present, std::uint64_t index) {
    if (present) {
      const Vertex source = task.sources[index];
      const auto start =
          task.starting_costs == nullptr ? 0 : Metric::to_key(task.starting_costs[index]);
      if (start != Metric::unreached && context.estimate(source) == start) {
        store_relaxed(context.predecessors()[source], source);
      }
    }
  });
}

/// Says whether there are flat arcs too: tight ones between equal distances.
/// Where the search saved most arcs by letting the farther vertices pull, this does the same.
template <class Metric>
[[nodiscard]] __device__ bool link_rising_arcs(const TreeContext<Metric>& context) {
  using Key = Metric::Key;
  const auto& graph = context.graph();
  const Key farthest = context.farthest();
  const Key pushed = smaller(Metric::to_key(context.task.pulled_beyond), farthest);
  bool met_flat_arc = false;
  const auto link = [&](Vertex tail, Key tail_key, Vertex head, Key head_key) {
    if (tail_key < head_key) {
      offer_predecessor(context, head, tail, tail_key);
    }
    met_flat_arc = met_flat_arc || (tail_key == head_key && head != tail);
  };

  const auto out_row = [&](Vertex tail) {
    const Key key = context.estimate(tail);
    Row<Key> row = key <= pushed ? row_through<Metric>(graph, tail, key, pushed) : Row<Key>{};
    cut_row<Metric>(graph.out.arcs, row, pushed);
    return row;
  };
  context.walker().for_each_arc(
      graph.out.arcs, context.reached(), out_row, [&](bool active, Vertex tail, Key key, auto arc) {
        const Key head_key = Metric::extend(key, arc.weight());
        if (active && head_key <= pushed && context.estimate(arc.head()) == head_key) {
          link(tail, key, arc.head(), head_key);
        }
      });

  if (pushed < farthest) {
    const auto in_row = [&](Vertex head) {
      const Key key = context.estimate(head);
      return key > pushed && key <= farthest ? whole_row(graph.in, head, key) : Row<Key>{};
    };
    context.walker().for_each_arc(
        graph.in.arcs, context.reached(), in_row, [&](bool active, Vertex head, Key key, auto arc) {
          const Key tail_key = active ? context.estimate(arc.head()) : Metric::unreached;
          if (active && Metric::extend(tail_key, arc.weight()) == key) {
            link(arc.head(), tail_key, head, key);
          }
        });
  }
  return context.tallies().any(met_flat_arc);
}

}  // namespace gpusssp::detail::gpu
