#pragma once

// The shortest-path tree, derived from final distances. Taking any tight arc would close cycles
// over zero weights and absorbed floats. So a vertex prefers a tight arc from a strictly closer
// tail, and those without one are linked breadth-first over the flat arcs, between equal distances.
// Ties go to the smallest tail, which makes the tree the same in every run.

#include <cstdint>

#include "gpu/runtime/passes.cuh"
#include "gpu/stepping/context.cuh"

namespace gpusssp::detail::gpu {

/// A predecessor, under the level of the search that found it, so that the minimum is the best.
using Link = std::uint64_t;
inline constexpr Link source_link = no_vertex;
inline constexpr Link no_link = ~Link{0};

[[nodiscard]] __device__ inline Link make_link(std::uint32_t level, Vertex tail) {
  return (Link{level} << 32) | tail;
}
[[nodiscard]] __device__ inline Vertex tail_of(Link link) {
  return static_cast<Vertex>(link);
}

template <class Metric>
[[nodiscard]] __device__ Link* links_of(const Context<Metric>& context) {
  return context.template array<Link>(context.layout().links);
}

/// Links over the tight arcs that gain distance, at level 1. Says whether there are flat ones too.
/// Where the search saved most arcs by letting the farther vertices pull, this does the same.
template <class Metric>
[[nodiscard]] __device__ bool link_rising_arcs(const Context<Metric>& context,
                                               typename Metric::Key farthest) {
  using Key = Metric::Key;
  const auto& graph = context.graph();
  const Key* labels = context.labels();
  const Key pushed = smaller(context.progress().pulled_beyond, farthest);
  bool met_flat_arc = false;
  const auto link = [&](Vertex tail, Vertex head, bool rises) {
    if (rises) {
      fetch_min(links_of(context)[head], make_link(1, tail));
    }
    met_flat_arc = met_flat_arc || (!rises && head != tail);
  };

  const auto out_row = [&](Vertex tail) {
    Row<Key> row = labels[tail] <= pushed ? whole_row(graph.out, tail, labels[tail]) : Row<Key>{};
    cut_row<Metric>(graph.out.arcs, row, pushed);
    return row;
  };
  for_each_arc(context, graph.out.arcs, reached_scope(context), out_row,
               [&](bool active, Vertex tail, Key key, auto arc) {
                 const Key head_key = Metric::extend(key, arc.weight());
                 if (active && head_key <= pushed && labels[arc.head()] == head_key) {
                   link(tail, arc.head(), head_key > key);
                 }
               });

  if (pushed < farthest) {
    const auto in_row = [&](Vertex head) {
      const Key key = labels[head];
      return key > pushed && key <= farthest ? whole_row(graph.in, head, key) : Row<Key>{};
    };
    for_each_arc(context, graph.in.arcs, reached_scope(context), in_row,
                 [&](bool active, Vertex head, Key key, auto arc) {
                   if (active && Metric::extend(labels[arc.head()], arc.weight()) == key) {
                     link(arc.head(), head, labels[arc.head()] < key);
                   }
                 });
  }
  return context.tallies().any(met_flat_arc);
}

/// A breadth-first search over the flat arcs, from all vertices that are linked already.
template <class Metric>
__device__ void link_flat_arcs(const Context<Metric>& context, typename Metric::Key farthest) {
  using Key = Metric::Key;
  const auto& graph = context.graph().out;
  const Tallies<Key> tallies = context.tallies();
  const Key* labels = context.labels();
  Link* links = links_of(context);
  auto* queue = context.template array<Vertex>(context.layout().queue);
  const std::uint32_t first_ticket = tallies.tickets();
  const auto enqueue = [&](bool present, Vertex vertex) {
    const std::uint32_t position = tallies.draw_ticket(present) - first_ticket;
    if (present) {
      queue[position] = vertex;
    }
  };
  const auto flat_row = [&](Vertex vertex) {
    Row<Key> row = whole_row(graph, vertex, labels[vertex]);
    row.end = first_arc_beyond<Metric>(graph.arcs, row, row.key);
    return row;
  };

  for_each_vertex(context, reached_scope(context), [&](Vertex vertex) {
    enqueue(labels[vertex] <= farthest && links[vertex] != no_link && flat_row(vertex).length() > 0,
            vertex);
  });
  tallies.exchange();  // Publishes the queue.

  std::uint32_t begin = 0;
  for (std::uint32_t level = 2; !tallies.stopped(); ++level) {
    const std::uint32_t end = tallies.tickets() - first_ticket;
    if (begin == end) {
      return;
    }
    const auto for_each_row = [&](auto walk) {
      for_each_index(context.team, end - begin, [&](bool present, std::uint64_t index) {
        walk(present ? flat_row(queue[begin + index]) : Row<Key>{});
      });
    };
    for_each_arc(context, graph.arcs, for_each_row,
                 [&](bool active, Vertex tail, Key key, auto arc) {
                   enqueue(active && labels[arc.head()] == key &&
                               fetch_min(links[arc.head()], make_link(level, tail)) == no_link,
                           arc.head());
                 });
    begin = end;
  }
}

/// Links every vertex up to `farthest`, all of which are settled.
template <class Metric>
__device__ void link_tree(const Context<Metric>& context, typename Metric::Key farthest) {
  Link* links = links_of(context);
  for_each_vertex(context, reached_scope(context), [&](Vertex vertex) { links[vertex] = no_link; });
  context.team.sync();  // Publishes the empty links.

  // No rising arc leads to a source, so these need no barrier of their own.
  const Query& query = context.query();
  for_each_index(context.team, query.source_count, [&](bool present, std::uint64_t index) {
    if (present) {
      store_relaxed(links[query.sources[index]], source_link);
    }
  });
  if (link_rising_arcs(context, farthest)) {
    link_flat_arcs(context, farthest);
  }
}

/// Writes every vertex's predecessor, and starts it off towards its root.
template <class Metric>
__device__ void write_predecessors(const Context<Metric>& context) {
  auto* predecessors = context.template array<Vertex>(context.layout().predecessors);
  auto* ancestors = context.template array<Vertex>(context.layout().nearest_sources);
  for_each_vertex(context, Scope::all, [&](Vertex vertex) {
    const bool reached = context.labels()[vertex] != Metric::unreached;
    const Vertex predecessor = reached ? tail_of(links_of(context)[vertex]) : no_vertex;
    predecessors[vertex] = predecessor;
    if (context.launch.nearest_sources) {
      ancestors[vertex] = reached && predecessor == no_vertex ? vertex : predecessor;
    }
  });
  context.team.sync();  // Publishes the ancestors.
}

/// Pointer jumping, in place: whatever a thread reads is an ancestor, so no order is needed.
template <class Metric>
__device__ void jump_to_roots(const Context<Metric>& context) {
  constexpr int jumps_per_pass = 4;
  auto* ancestors = context.template array<Vertex>(context.layout().nearest_sources);
  for (bool unfinished = true; unfinished; unfinished = context.tallies().any(unfinished)) {
    unfinished = false;
    for_each_vertex(context, reached_scope(context), [&](Vertex vertex) {
      Vertex ancestor = load_relaxed(ancestors[vertex]);
      bool at_root = ancestor == no_vertex;
      for (int jump = 0; jump < jumps_per_pass && !at_root; ++jump) {
        const Vertex next = load_relaxed(ancestors[ancestor]);
        at_root = next == ancestor;
        ancestor = next;
        if (!at_root) {
          store_relaxed(ancestors[vertex], ancestor);
        }
      }
      unfinished = unfinished || !at_root;
    });
  }
}

/// By one thread: writes the path from `target` back to its source into the queue, and returns its
/// length. A stop request cuts it short, to zero.
template <class Metric>
[[nodiscard]] __device__ std::uint64_t write_path(const Context<Metric>& context, Vertex target) {
  constexpr std::uint64_t steps_per_poll = 4096;
  auto* path = context.template array<Vertex>(context.layout().queue);
  std::uint32_t* stop = context.launch.stop;
  std::uint64_t length = 0;
  for (Vertex vertex = target; vertex != no_vertex; vertex = tail_of(links_of(context)[vertex])) {
    path[length++] = vertex;
    if (length % steps_per_poll == 0 && stop != nullptr && load_from_host(*stop) != 0) {
      return 0;
    }
  }
  return length;
}

}  // namespace gpusssp::detail::gpu
