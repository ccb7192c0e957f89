#pragma once

// The steps of one round of contraction, each a pass with a thread to a vertex or to a link.

#include <cstddef>
#include <cstdint>

#include <cuda/cmath>

#include "device/kernel/launching.cuh"
#include "device/kernel/team.cuh"
#include "search/hierarchy/build/link_graph.hpp"
#include "search/hierarchy/build/round.hpp"
#include "search/hierarchy/levels.hpp"
#include "search/hierarchy/links.hpp"

namespace gpusssp::detail::gpu {

/// Finds the shortcuts that each vertex's removal would need, and from them its priority.
template <class Key>
void score_vertices(const Round<Key>& round, LinkIndex degree_limit, cudaStream_t stream) {
  const LinkRows<Key> rows = round.graph.rows;
  for_each_on_device(round.size.arcs, stream, [=] __device__(std::size_t link) {
    const Vertex vertex = round.graph.tails[link];
    if (rows.degree(vertex) <= degree_limit) {
      const unsigned step = sampling_stride(rows.degree(vertex));
      const auto index = static_cast<LinkIndex>(link);
      round.graph.masks[link] = needed_pairs(rows, vertex, index, index % step, step);
    }
  });

  // A sample gives the mean score, with few atomics on its two counters.
  const auto stride = static_cast<std::uint32_t>(1 + (round.size.vertices / 8192));
  fill_bytes_async(&round.totals->score_sum, 0, 2, stream);
  for_each_on_device(round.size.vertices, stream, [=] __device__(Vertex vertex) {
    Priority priority = never_removed;
    if (rows.degree(vertex) <= degree_limit) {
      unsigned pairs = 0;
      for (LinkIndex link = rows.offsets[vertex]; link < rows.offsets[vertex + 1]; ++link) {
        pairs += __popcll(round.graph.masks[link]);
      }
      priority = priority_of(pairs * sampling_stride(rows.degree(vertex)), rows.degree(vertex),
                             round.survivors[vertex].depth, vertex, round.number);
      if (static_cast<std::uint32_t>(priority) % stride == 0) {
        fetch_add(round.totals->score_sum, score_of(priority));
        fetch_add(round.totals->scored, 1);
      }
    }
    round.priorities[vertex] = priority;
    round.blocked_in[vertex] = Round<Key>::passes;
    round.removed[vertex] = 0;
  });
}

/// Chooses vertices of which no two are neighbours: those that come before all their neighbours,
/// and then, of the better half, those that come before all that are not ruled out. A pass heeds
/// only what earlier ones ruled out, so the choice is the same in every run.
template <class Key>
void choose_vertices(const Round<Key>& round, cudaStream_t stream) {
  const LinkRows<Key> rows = round.graph.rows;
  for (std::uint32_t pass = 0; pass < Round<Key>::passes; ++pass) {
    for_each_on_device(round.size.vertices, stream, [=] __device__(Vertex vertex) {
      const auto competes = [&](Vertex v) { return load_relaxed(round.blocked_in[v]) >= pass; };
      const Priority priority = round.priorities[vertex];
      if (priority == never_removed || round.removed[vertex] != 0 || !competes(vertex) ||
          (pass > 0 && score_of(priority) * round.totals->scored > round.totals->score_sum)) {
        return;
      }
      for (LinkIndex link = rows.offsets[vertex]; link < rows.offsets[vertex + 1]; ++link) {
        if (round.priorities[rows.heads[link]] < priority && competes(rows.heads[link])) {
          return;
        }
      }
      round.removed[vertex] = Removed::of(1, rows.degree(vertex)).word;
      for (LinkIndex link = rows.offsets[vertex]; link < rows.offsets[vertex + 1]; ++link) {
        fetch_min(round.blocked_in[rows.heads[link]], pass);
      }
    });
  }
}

/// Tries all pairs of the chosen vertices that were scored from a sample.
template <class Key>
void complete_masks(const Round<Key>& round, cudaStream_t stream) {
  constexpr unsigned lanes = 8;
  const LinkRows<Key> rows = round.graph.rows;
  for_each_on_device(round.size.arcs * lanes, stream, [=] __device__(std::size_t thread) {
    const auto link = static_cast<LinkIndex>(thread / lanes);
    const Vertex vertex = round.graph.tails[link];
    if (round.removes(vertex) && sampling_stride(rows.degree(vertex)) > 1) {
      atomicOr(collective::detail::as_word(round.graph.masks[link]),
               needed_pairs(rows, vertex, link, thread % lanes, lanes));
    }
  });
}

/// How many places each link takes on the stage: its own if it stays, or those of its shortcuts.
template <class Key>
void count_staged_links(const Round<Key>& round, cudaStream_t stream) {
  for_each_on_device(round.size.arcs, stream, [=] __device__(std::size_t link) {
    const LinkArrays<Key>& graph = round.graph;
    if (round.removes(graph.tails[link])) {
      graph.counts[link] = 2 * __popcll(graph.masks[link]);
    } else {
      graph.counts[link] = round.removes(graph.rows.heads[link]) ? 0 : 1;
    }
  });
}

template <class Key>
void stage_links(const Round<Key>& round, const Stage<Key>& stage, cudaStream_t stream) {
  const LinkRows<Key> rows = round.graph.rows;
  for_each_on_device(round.size.arcs, stream, [=] __device__(LinkIndex link) {
    std::uint64_t place = round.graph.counts[link];
    if (place == round.graph.counts[link + 1]) {
      return;
    }
    const Vertex tail = round.graph.tails[link];
    const Vertex head = round.next_number(rows.heads[link]);
    if (!round.removes(tail)) {
      stage.put(place, round.next_number(tail), head, rows.links[link]);
      return;
    }
    const LinkIndex first = rows.offsets[tail];
    for (PairMask mask = round.graph.masks[link]; mask != 0; mask &= mask - 1, place += 2) {
      const unsigned bit = __ffsll(static_cast<long long>(mask)) - 1;
      const LinkIndex partner = first + partner_of(rows.degree(tail), link - first, bit);
      stage.put_both_ways(place, head, round.next_number(rows.heads[partner]),
                          join(rows.links[link], rows.links[partner]));
    }
  });
}

/// Copies the rows of the removed vertices to a level, and tells their neighbours what lies below.
template <class Key>
void retire_links(const Round<Key>& round, const Retirement<Key>& to, cudaStream_t stream) {
  const LinkRows<Key> rows = round.graph.rows;
  for_each_on_device(round.size.arcs, stream, [=] __device__(LinkIndex link) {
    const Vertex tail = round.graph.tails[link];
    if (!round.removes(tail)) {
      return;
    }
    const Vertex head = rows.heads[link];
    Survivor<Key>& neighbour = round.survivors[head];
    const LinkIndex place =
        to.link_count + Removed{round.removed[tail]}.links() + (link - rows.offsets[tail]);
    to.links[place] = {rows.links[link], neighbour.original};
    if (!round.removes(head)) {  // In the end the core leaves all at once.
      const Key span = round.survivors[tail].span + rows.links[link].length();
      fetch_max(neighbour.depth, round.survivors[tail].depth + 1);
      fetch_max(neighbour.span, span);
      if (to_ordinal(span) > load_relaxed(round.totals->max_span)) {
        fetch_max(round.totals->max_span, to_ordinal(span));
      }
    }
  });
}

/// Gives the removed vertices their ranks, and the others their next numbers.
template <class Key>
void retire_vertices(const Round<Key>& round, const Retirement<Key>& to, cudaStream_t stream) {
  for_each_on_device(round.size.vertices, stream, [=] __device__(Vertex vertex) {
    const Survivor<Key> survivor = round.survivors[vertex];
    if (!round.removes(vertex)) {
      round.next_survivors[round.next_number(vertex)] = survivor;
      return;
    }
    const Rank rank = to.vertex_count + Removed{round.removed[vertex]}.vertices();
    to.ranks[survivor.original] = rank;
    to.vertices[rank] = survivor.original;
    to.offsets[rank + 1] = to.link_count + Removed{round.removed[vertex + 1]}.links();
  });
}

/// Sets up a last round that takes all vertices, and measures their links.
template <class Key>
void choose_core(const Round<Key>& round, cudaStream_t stream) {
  const LinkRows<Key> rows = round.graph.rows;
  for_each_on_device(round.size.vertices + 1, stream, [=] __device__(Vertex vertex) {
    round.removed[vertex] = Removed::of(vertex, rows.offsets[vertex]).word;
    if (vertex < round.size.vertices) {
      round.priorities[vertex] = 0;
    }
  });
  // The priorities are free to hold each row's longest link.
  for_each_on_device(round.size.arcs, stream, [=] __device__(LinkIndex link) {
    fetch_max(round.priorities[round.graph.tails[link]], to_ordinal(rows.links[link].length()));
  });
  const std::size_t threads = cuda::ceil_div(round.size.vertices, warp_threads) * warp_threads;
  for_each_on_device(threads, stream, [=] __device__(std::size_t vertex) {
    const std::uint64_t longest = vertex < round.size.vertices ? round.priorities[vertex] : 0;
    const std::uint64_t max_link = warp_max(longest);
    const double sum = warp_sum(length_of_ordinal<Key>(longest));
    if (lane_rank() == 0) {
      fetch_max(round.totals->max_link, max_link);
      atomicAdd(&round.totals->row_maxima, sum);
    }
  });
}

}  // namespace gpusssp::detail::gpu
