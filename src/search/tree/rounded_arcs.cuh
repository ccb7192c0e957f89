#pragma once

// The first phase of a tree whose distances were summed in another order than along its arcs. A
// vertex that then has no tight arc takes the strictly closer tail that offers least.

#include <cstdint>

#include "search/tree/rising_arcs.cuh"

namespace gpusssp::detail::gpu {

/// Says whether there are flat arcs too.
template <class Metric>
[[nodiscard]] __device__ bool link_least_offers(const TreeContext<Metric>& context) {
  using Key = Metric::Key;
  const auto& graph = context.graph();
  const Key farthest = context.farthest();
  for_each_vertex(context.team, context.all_vertices(), [&](Vertex vertex) {
    context.predecessors()[vertex] = no_vertex;
    context.links()[vertex] = no_link;
  });
  context.team.sync();  // Publishes that nothing is linked, and the first tally.
  mark_roots(context);

  bool met_flat_arc = false;
  const auto out_row = [&](Vertex tail) {
    const Key key = context.estimate(tail);
    return key <= farthest ? whole_row(graph.out, tail, key) : Row<Key>{};
  };
  context.walker().for_each_arc(
      graph.out.arcs, context.all_vertices(), out_row,
      [&](bool active, Vertex tail, Key key, auto arc) {
        const Key head_key = active ? context.estimate(arc.head()) : Metric::unreached;
        const Key offer = Metric::extend(key, arc.weight());
        const std::uint32_t excess = excess_over<double>(offer, head_key);
        const bool rises = head_key <= farthest && key < head_key;
        if (rises && offer == head_key) {
          offer_predecessor(context, arc.head(), tail, key);
        } else if (rises && excess != not_tight) {
          fetch_min(context.links()[arc.head()], make_link(excess, tail));
        }
        met_flat_arc =
            met_flat_arc || (active && head_key == key && offer == key && arc.head() != tail);
      });
  for_each_vertex(context.team, context.all_vertices(), [&](Vertex vertex) {
    if (context.predecessors()[vertex] == no_vertex) {
      context.predecessors()[vertex] = tail_of(context.links()[vertex]);
    }
  });
  return context.tallies().any(met_flat_arc);
}

/// Rounding may have put a vertex no farther than the one that it should hang from.
template <class Metric>
[[nodiscard]] __device__ bool any_is_unlinked(const TreeContext<Metric>& context) {
  const auto farthest = context.farthest();
  bool found = false;
  for_each_vertex(context.team, context.all_vertices(), [&](Vertex vertex) {
    found = found ||
            (context.estimate(vertex) <= farthest && context.predecessors()[vertex] == no_vertex);
  });
  return context.tallies().any(found);
}

}  // namespace gpusssp::detail::gpu
