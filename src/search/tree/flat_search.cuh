#pragma once

// A vertex that only flat arcs lead to cannot take just any of them, as that would close cycles.
// A breadth-first search from the linked vertices gives it one that does not.

#include <cstdint>

#include "search/tree/tree_context.cuh"

namespace gpusssp::detail::gpu {

/// Turns the links that were found into predecessors, and ends with a barrier.
template <class Metric>
__device__ void adopt_links(const TreeContext<Metric>& context) {
  for_each_vertex(context.team, context.reached(), [&](Vertex vertex) {
    context.predecessors()[vertex] = tail_of(context.links()[vertex]);
  });
  context.team.sync();  // Publishes the predecessors.
}

/// Searches at most `levels` levels, with ties to the smallest tail. Says whether that was all.
template <class Metric>
[[nodiscard]] __device__ bool search_flat_arcs(const TreeContext<Metric>& context,
                                               std::uint32_t levels) {
  using Key = Metric::Key;
  const auto& graph = context.graph().out;
  const Tallies<Key> tallies = context.tallies();
  Link* links = context.links();
  Vertex* queue = context.queue();
  const std::uint32_t first_ticket = tallies.tickets();
  const auto enqueue = [&](bool present, Vertex vertex) {
    const std::uint32_t position = tallies.draw_ticket(present) - first_ticket;
    if (present) {
      queue[position] = vertex;
    }
  };
  const auto flat_row = [&](Vertex vertex) {
    Row<Key> row = whole_row(graph, vertex, context.estimate(vertex));
    row.end = first_arc_beyond<Metric>(graph.arcs, row, row.key);
    return row;
  };

  for_each_vertex(context.team, context.reached(), [&](Vertex vertex) {
    const Vertex predecessor = context.predecessors()[vertex];
    const bool linked = predecessor != no_vertex;
    links[vertex] = linked ? make_link(0, predecessor) : no_link;
    enqueue(
        linked && context.estimate(vertex) <= context.farthest() && flat_row(vertex).length() > 0,
        vertex);
  });
  tallies.exchange();  // Publishes the links and the queue.

  std::uint32_t begin = 0;
  std::uint32_t end = tallies.tickets() - first_ticket;
  for (std::uint32_t level = 0; level < levels && begin != end && !tallies.stopped(); ++level) {
    const auto for_each_row = [&](auto walk) {
      for_each_index(context.team, end - begin, [&](bool present, std::uint64_t index) {
        walk(present ? flat_row(queue[begin + index]) : Row<Key>{});
      });
    };
    context.walker().for_each_arc(
        graph.arcs, for_each_row, [&](bool active, Vertex tail, Key key, auto arc) {
          enqueue(active && context.estimate(arc.head()) == key &&
                      fetch_min(links[arc.head()], make_link(level + 1, tail)) == no_link,
                  arc.head());
        });
    begin = end;
    end = tallies.tickets() - first_ticket;
  }
  adopt_links(context);
  return begin == end;
}

}  // namespace gpusssp::detail::gpu
