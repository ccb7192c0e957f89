#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include <gpusssp/graph_share.hpp>

#include "graph/ranked_set.hpp"

namespace gpusssp::detail {

template <Weight W>
struct ShareRows {
  std::vector<ArcIndex> offsets;
  std::vector<Vertex> heads;
  std::vector<W> weights;

  /// Calls `visit(head, weight)`.
  template <class Visit>
  void for_each_arc(Vertex tail, const Visit& visit) const {
    for (ArcIndex arc = offsets[tail]; arc < offsets[tail + 1]; ++arc) {
      visit(heads[arc], weights[arc]);
    }
  }
};

/// A share's arcs, split by where they lead. Its own vertices are numbered from zero. A *ghost* is
/// a vertex of another share to which one of its arcs leads.
template <Weight W>
struct Share {
  Vertex graph_vertex_count = 0;
  Vertex first_vertex = 0;
  /// The arcs between its own vertices, which are a graph.
  ShareRows<W> inner;
  /// The others, whose heads are positions in `ghosts`. Few vertices of a road network have any, so
  /// there are rows only for the members of `border`.
  ShareRows<W> crossing;
  RankedSet border;
  /// Vertices of the whole graph, in rising order and so grouped by their owners.
  std::vector<Vertex> ghosts;

  /// Zero if there are no arcs.
  W lightest_weight = 0;
  W heaviest_weight = 0;
  double mean_weight = 0;

  [[nodiscard]] Vertex vertex_count() const {
    return static_cast<Vertex>(inner.offsets.size() - 1);
  }
  [[nodiscard]] ArcIndex arc_count() const { return inner.heads.size() + crossing.heads.size(); }
  [[nodiscard]] bool owns(Vertex vertex) const { return vertex - first_vertex < vertex_count(); }

  /// Those of the inner arcs, or without vertices of one empty row, since a graph needs a vertex.
  [[nodiscard]] std::span<const ArcIndex> engine_offsets() const {
    static constexpr std::array<ArcIndex, 2> one_row{};
    return vertex_count() == 0 ? std::span<const ArcIndex>(one_row) : inner.offsets;
  }

  /// A *slot* is an own vertex's number, or for a ghost its position after all of those.
  [[nodiscard]] Vertex vertex_in(Vertex slot) const {
    return slot < vertex_count() ? first_vertex + slot : ghosts[slot - vertex_count()];
  }

  /// Calls `visit(ghost, weight)`.
  template <class Visit>
  void for_each_crossing_arc(Vertex tail, const Visit& visit) const {
    if (border.contains(tail)) {
      crossing.for_each_arc(border.position_of(tail), visit);
    }
  }
};

/// Fills both arrays with the arcs from number `first` on.
template <Weight W>
using ReadArcs = std::function<void(ArcIndex first, std::span<Vertex> heads, std::span<W> weights)>;

/// Takes the arcs a piece at a time, so that they are never there twice. `offsets` may start
/// anywhere, and are checked here, as are the heads and weights.
template <Weight W>
[[nodiscard]] GraphShare<W> make_share(Vertex graph_vertex_count, Vertex first_vertex,
                                       std::vector<ArcIndex> offsets, const ReadArcs<W>& read);

/// Where share `index` of `count` starts, given how many arcs lie before any vertex.
[[nodiscard]] Vertex first_vertex_of_share(int index, int count, Vertex vertex_count,
                                           const std::function<ArcIndex(Vertex)>& arcs_before);

}  // namespace gpusssp::detail
