#pragma once

// Finding the halves of each shortcut. Those of every way that it might stand for lie in the row of
// that way's highest vertex, so each level in turn offers its pairs of links to the levels above.

#include <cstdint>
#include <span>

#include <cuda/std/bit>

#include "device/graph/tail_of_arc.cuh"
#include "device/kernel/launching.cuh"
#include "device/kernel/team.cuh"
#include "device/network/offer_arc.cuh"
#include "search/hierarchy/trace/ties.hpp"

namespace gpusssp::detail::gpu {

/// Among the ranks from `first` on.
template <class Key>
[[nodiscard]] __device__ Rank row_of(const Levels<Key>& levels, LinkIndex link, Rank first = 0) {
  return collective::partition_point(first, levels.vertex_count,
                                     [&](Rank rank) { return levels.offsets[rank + 1] <= link; });
}

/// Their link is in the row of the lower, which is in the order of the vertices.
template <class Key>
[[nodiscard]] __device__ Step step_between(const Levels<Key>& levels, Rank tail, Rank head) {
  const Rank higher = larger(tail, head);
  const LinkIndex* row = levels.offsets + smaller(tail, head);
  const Vertex vertex = levels.vertices[higher];
  const LinkIndex link = collective::partition_point(
      row[0], row[1], [&](LinkIndex i) { return levels.vertices[levels.up[i].head()] < vertex; });
  if (link == row[1] || levels.up[link].head() != higher) {
    return no_step;
  }
  return tail < head ? step_up(link) : step_down(link);
}

/// A link within the core stands in both its rows, and only the lower's has steps.
template <class Key>
[[nodiscard]] __device__ Step step_into(const Levels<Key>& levels, Rank rank, LinkIndex link) {
  const Rank tail = levels.down[link].head();
  return tail > rank ? step_down(link) : step_between(levels, tail, rank);
}

template <class Key, Weight W>
void mark_arcs(const Ties<Key>& ties, CsrView<W> graph, ArcIndex arc_count, cudaStream_t stream) {
  for_each_on_device(arc_count, stream, [=] __device__(ArcIndex arc) {
    const Levels<Key>& levels = ties.levels;
    const Vertex tail = tail_of_arc(graph.offsets, levels.vertex_count, arc);
    const Step step =
        step_between(levels, levels.ranks[tail], levels.ranks[graph.arcs[arc].head()]);
    if (step != no_step && ties.weight_of(step) < far<Key> &&
        ties.is_tight(static_cast<Key>(to_key(graph.arcs[arc].weight())), ties.weight_of(step))) {
      store_relaxed(ties.steps.halves[step].second, tail);
    }
  });
}

/// Lets the way down one link of a row and up another compete for the step between their ends.
template <class Key>
__device__ void offer_halves(const Ties<Key>& ties, LinkIndex down, LinkIndex up) {
  const PackedArc<Key> first = ties.levels.down[down];
  const PackedArc<Key> second = ties.levels.up[up];
  if (first.weight() == far<Key> || second.weight() == far<Key>) {
    return;
  }
  const Step step = step_between(ties.levels, first.head(), second.head());
  const Key weight = step == no_step ? far<Key> : ties.weight_of(step);
  if (weight == far<Key> || !ties.is_tight(first.weight() + second.weight(), weight)) {
    return;
  }
  const Way own{step_down(down), step_up(up)};
  bool is_in_doubt = !ties.rounds && (ties.doubts[own.before] | ties.doubts[own.last]) != 0;
  auto* const word = reinterpret_cast<unsigned long long*>(ties.steps.halves + step);
  for (auto expected = cuda::std::bit_cast<unsigned long long>(Halves{});;) {
    const auto found = atomicCAS(word, expected, cuda::std::bit_cast<unsigned long long>(own));
    if (found == expected) {
      break;
    }
    const auto held = cuda::std::bit_cast<Halves>(found);
    const Verdict verdict =
        held.is_arc() ? ties.compare_arc(ties.steps.arc_before(own.last, 0), weight, held.second)
                      : ties.compare(own, {held.first, held.second});
    is_in_doubt = is_in_doubt || verdict.is_in_doubt;
    if (!verdict.first_wins) {
      break;
    }
    expected = found;
  }
  if (is_in_doubt) {
    ties.doubts[step] = 1;
  }
}

/// For the links of some rows, once all lower levels have made their offers.
template <class Key>
void measure_steps(const Ties<Key>& ties, Step begin, Step end, cudaStream_t stream) {
  for_each_on_device(end - begin, stream, [=] __device__(Step index) {
    const Steps& steps = ties.steps;
    const Step step = begin + index;
    const Halves halves = steps.halves[step];
    if (halves.is_arc()) {
      steps.lengths[step] = 1;
      return;
    }
    const std::uint32_t first_length = steps.lengths[halves.first];
    steps.lengths[step] = first_length + steps.lengths[halves.second];
    const auto earlier = [&](std::uint32_t back) {
      return back < first_length ? steps.arc_before(halves.first, back) : no_step;
    };
    const Vertex head = ties.levels.vertices[ties.levels.up[halves.second / 2].head()];
    if ((ties.doubts[halves.first] | ties.doubts[halves.second]) != 0 ||
        ties.may_close_loop(halves.second, head, ties.weight_of(step), earlier)) {
      ties.doubts[step] = 1;
    }
  });
}

/// A few lanes to each link take its pairs with others of its row.
template <class Key>
void offer_level(const Ties<Key>& ties, Rank first_row, LinkIndex begin, LinkIndex end,
                 cudaStream_t stream) {
  const unsigned lanes = end - begin < (1U << 16) ? 8 : 1;
  for_each_on_device(std::size_t{end - begin} * lanes, stream, [=] __device__(std::size_t thread) {
    const auto link = static_cast<LinkIndex>(begin + (thread / lanes));
    const LinkIndex* row = ties.levels.offsets + row_of(ties.levels, link, first_row);
    const LinkIndex degree = row[1] - row[0];
    for (unsigned pair = thread % lanes; pair < partner_count(degree, link - row[0]);
         pair += lanes) {
      const LinkIndex partner = row[0] + partner_of(degree, link - row[0], pair);
      offer_halves(ties, link, partner);
      offer_halves(ties, partner, link);
    }
  });
}

/// After `mark_arcs`. `level_ranks` are where the levels and the core begin, in host memory.
template <class Key>
void split_shortcuts(const Ties<Key>& ties, std::span<const Rank> level_ranks,
                     cudaStream_t stream) {
  const std::span begins = ties.steps.level_begins;
  for (std::size_t level = 0; level < level_ranks.size(); ++level) {
    measure_steps(ties, begins[level], begins[level + 1], stream);
    if (level + 1 < level_ranks.size()) {
      offer_level(ties, level_ranks[level], begins[level] / 2, begins[level + 1] / 2, stream);
    }
  }
}

/// Gives each step that is an arc the kept one that a path takes there.
template <class Key, Weight W>
void find_slots(const Ties<Key>& ties, const SearchedArcs<W>& kept, cudaStream_t stream) {
  fill_bytes_async(ties.steps.slots, 0xff, ties.steps.count(), stream);
  for_each_on_device(kept.arcs.arc_count, stream, [=] __device__(ArcIndex arc) {
    const Rank* ranks = ties.levels.ranks;
    const Step step = step_between(ties.levels, ranks[kept.from(arc)], ranks[kept.to(arc)]);
    if (step != no_step && kept.arcs.closures[arc] == 0 && ties.steps.halves[step].is_arc()) {
      offer_arc(kept.arcs, arc, ties.steps.slots[step]);
    }
  });
}

}  // namespace gpusssp::detail::gpu
