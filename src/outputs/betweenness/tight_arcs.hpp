#pragma once

// Which arcs lie on a source's shortest paths, as its distances tell. For the host and for kernels.
//
// Paths could go round a cycle of zero weights for ever, and round one of weights so small that the
// ends of each arc tie. Such arcs are *idle*. Of the shortest paths to a vertex, only those with
// the fewest idle arcs count, and that number is its *rank*.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <gpusssp/collective/detail/min_max.hpp>

#include "outputs/betweenness/path_graph.hpp"

namespace gpusssp::detail::brandes {

using collective::detail::smaller;

/// A vertex's index in the arrays of one search.
using Place = std::uint32_t;
inline constexpr Place nowhere = no_vertex;

/// What the walk needs to know of a vertex. Its low bits say which of its arcs are tight.
using Marks = std::uint16_t;
inline constexpr unsigned marked_arcs = 14;
/// It has more arcs than that, and the walk tests them itself.
inline constexpr Marks has_long_row = 1U << marked_arcs;
/// Several tight arcs enter it.
inline constexpr Marks is_tie = 2U << marked_arcs;

template <Weight D>
struct PathRules {
  RowsView<D> leaving;
  RowsView<D> entering;
  /// Null if there are no zones.
  const std::uint8_t* is_zone;
  /// A real length ties with all up to this many times itself.
  D slack;

  [[nodiscard]] GPUSSSP_HOST_DEVICE bool is_shortest(D from, D weight, D to) const {
    if constexpr (std::is_integral_v<D>) {
      return to != unreached<D> && from <= to && to - from == weight;
    } else {
      return to != unreached<D> && from + weight <= to * slack;
    }
  }

  /// The ends of an arc tie, although it has a weight.
  [[nodiscard]] GPUSSSP_HOST_DEVICE bool is_lost_in_rounding(D from, D to) const {
    return !std::is_integral_v<D> && from * slack >= to;
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE bool bars(Vertex vertex) const {
    return is_zone != nullptr && is_zone[vertex] != 0;
  }
};

/// What one search has found. Its arrays have an element for each place.
template <Weight D>
struct Reach {
  Vertex source;
  Place size;
  /// In rising order. Null if places are vertices.
  const Vertex* vertices;
  const D* distances;
  /// Null as long as no idle arc has been met.
  std::uint32_t* ranks;
  Marks* marks;
  /// For a tie, how many of its tight arcs the walk has yet to come by.
  std::uint32_t* awaited;

  [[nodiscard]] GPUSSSP_HOST_DEVICE Vertex vertex_at(Place place) const {
    return vertices == nullptr ? place : vertices[place];
  }

  /// May be `nowhere` if the vertex is not reached.
  [[nodiscard]] GPUSSSP_HOST_DEVICE Place place_of(Vertex vertex) const {
    if (vertices == nullptr) {
      return vertex;
    }
    for (Place first = 0, last = size; first < last;) {
      const Place middle = first + ((last - first) / 2);
      const Vertex there = vertices[middle];
      if (there == vertex) {
        return middle;
      }
      first = there < vertex ? middle + 1 : first;
      last = there < vertex ? last : middle;
    }
    return nowhere;
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE D distance_at(Place place) const {
    return place == nowhere ? unreached<D> : distances[place];
  }
};

/// One end of an arc.
template <Weight D>
struct End {
  Vertex vertex;
  Place place;
  D distance;
};

template <Weight D>
[[nodiscard]] GPUSSSP_HOST_DEVICE End<D> end_at(const Reach<D>& reach, Vertex vertex) {
  const Place place = reach.place_of(vertex);
  return {vertex, place, reach.distance_at(place)};
}

enum class Tightness : std::uint8_t { slack, tight, idle };

/// Nearly all arcs are *plain*: only the distances of their ends decide on them.
template <Weight D>
[[nodiscard]] GPUSSSP_HOST_DEVICE bool is_plain(const PathRules<D>& rules, const Reach<D>& reach,
                                                Vertex tail, D weight) {
  return weight != 0 && reach.ranks == nullptr && !rules.bars(tail);
}

template <Weight D>
[[nodiscard]] GPUSSSP_HOST_DEVICE Tightness judge_plain(const PathRules<D>& rules, D from, D weight,
                                                        D to) {
  const Tightness if_shortest =
      rules.is_lost_in_rounding(from, to) ? Tightness::idle : Tightness::tight;
  return rules.is_shortest(from, weight, to) ? if_shortest : Tightness::slack;
}

/// For any arc, which is `arc` among `rows`.
template <Weight D>
[[nodiscard]] GPUSSSP_HOST_DEVICE Tightness judge(const PathRules<D>& rules, const Reach<D>& reach,
                                                  const RowsView<D>& rows, Link arc, D weight,
                                                  const End<D>& from, const End<D>& to) {
  const Tightness plain = judge_plain(rules, from.distance, weight, to.distance);
  if (plain == Tightness::slack || to.vertex == reach.source ||
      (from.vertex != reach.source && rules.bars(from.vertex))) {
    return Tightness::slack;
  }
  const bool is_idle = weight == 0 ? rows.circles[arc] != 0 : plain == Tightness::idle;
  if (reach.ranks != nullptr &&
      reach.ranks[from.place] + (is_idle ? 1 : 0) != reach.ranks[to.place]) {
    return Tightness::slack;
  }
  return is_idle ? Tightness::idle : Tightness::tight;
}

[[nodiscard]] GPUSSSP_HOST_DEVICE inline unsigned lowest_bit(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

/// Calls `visit(arc, other end's place, tightness)` for each tight arc that leaves or enters there.
template <bool Leaves, Weight D, class Visit>
GPUSSSP_HOST_DEVICE void for_each_tight(const PathRules<D>& rules, const Reach<D>& reach,
                                        Place place, const Visit& visit) {
  const RowsView<D>& rows = Leaves ? rules.leaving : rules.entering;
  const End<D> own{reach.vertex_at(place), place, reach.distances[place]};
  const Link end = rows.offsets[std::size_t{own.vertex} + 1];
  // A few at a time, so that their loads overlap. The last few repeat the last arc.
  constexpr Link together = 4;
  for (Link first = rows.offsets[own.vertex], count = 0; first < end; first += count) {
    count = smaller(together, end - first);
    End<D> others[together];
    for (Link i = 0; i < together; ++i) {
      others[i] = end_at(reach, rows.ends[first + smaller(i, count - 1)]);
    }
    unsigned tight = 0;
    unsigned idle = 0;
    for (Link i = 0; i < together; ++i) {
      const Link arc = first + smaller(i, count - 1);
      const Tightness found = judge(rules, reach, rows, arc, rows.weights[arc],
                                    Leaves ? own : others[i], Leaves ? others[i] : own);
      tight |= found == Tightness::slack ? 0 : 1U << i;
      idle |= found == Tightness::idle ? 1U << i : 0;
    }
    for (tight &= (1U << count) - 1; tight != 0; tight &= tight - 1) {
      const unsigned i = lowest_bit(tight);
      visit(first + i, reach.place_of(rows.ends[first + i]),
            ((idle >> i) & 1U) != 0 ? Tightness::idle : Tightness::tight);
    }
  }
}

/// Calls `note(i, tightness)` for one arc in `Count` searches. `own` has its one end in each.
template <bool Leaves, unsigned Count, Weight D, class ReachOf, class Note>
GPUSSSP_HOST_DEVICE void judge_in_each(const PathRules<D>& rules, const ReachOf& reach_of, Link arc,
                                       const End<D>* own, const Note& note) {
  const RowsView<D>& rows = Leaves ? rules.leaving : rules.entering;
  const D weight = rows.weights[arc];
  End<D> other[Count];
  for (unsigned i = 0; i < Count; ++i) {
    other[i] = end_at(reach_of(i), rows.ends[arc]);
  }
  const End<D>* const from = Leaves ? own : other;
  const End<D>* const to = Leaves ? other : own;
  if (is_plain(rules, reach_of(0), from->vertex, weight)) {
    for (unsigned i = 0; i < Count; ++i) {
      note(i, judge_plain(rules, from[i].distance, weight, to[i].distance));
    }
  } else {
    for (unsigned i = 0; i < Count; ++i) {
      note(i, judge(rules, reach_of(i), rows, arc, weight, from[i], to[i]));
    }
  }
}

/// Writes the marks of one place in `Count` searches, which have the same vertex there and so share
/// the reading of its arcs. `reach_of(i)` gives them. Says whether a tight arc is idle.
template <unsigned Count, Weight D, class ReachOf>
GPUSSSP_HOST_DEVICE bool mark(const PathRules<D>& rules, const ReachOf& reach_of, Place place) {
  const Vertex vertex = reach_of(0).vertex_at(place);
  End<D> own[Count];
  bool is_reached = false;
  for (unsigned i = 0; i < Count; ++i) {
    own[i] = {vertex, place, reach_of(i).distances[place]};
    is_reached |= own[i].distance != unreached<D>;
  }
  if (!is_reached) {
    return false;
  }
  const Link first = rules.leaving.offsets[vertex];
  const Link length = rules.leaving.offsets[std::size_t{vertex} + 1] - first;
  unsigned marks[Count] = {};
  for (unsigned bit = 0; length <= marked_arcs && bit < length; ++bit) {
    judge_in_each<true, Count>(rules, reach_of, first + bit, own, [&](unsigned i, Tightness found) {
      marks[i] |= found == Tightness::slack ? 0 : 1U << bit;
    });
  }
  std::uint32_t entering[Count] = {};
  bool has_idle = false;
  const Link end = rules.entering.offsets[std::size_t{vertex} + 1];
  for (Link arc = rules.entering.offsets[vertex]; arc < end; ++arc) {
    judge_in_each<false, Count>(rules, reach_of, arc, own, [&](unsigned i, Tightness found) {
      entering[i] += found == Tightness::slack ? 0 : 1;
      has_idle |= found == Tightness::idle;
    });
  }
  for (unsigned i = 0; i < Count; ++i) {
    reach_of(i).marks[place] = static_cast<Marks>(
        marks[i] | (length > marked_arcs ? has_long_row : 0) | (entering[i] > 1 ? is_tie : 0));
    if (entering[i] > 1) {
      reach_of(i).awaited[place] = entering[i];
    }
  }
  return has_idle;
}

}  // namespace gpusssp::detail::brandes
