#include "graph/share.hpp"

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include "graph/checks.hpp"
#include "support/instantiate.hpp"
#include "support/memory.hpp"

namespace gpusssp {
namespace detail {
namespace {

constexpr ArcIndex arcs_per_piece = 1 << 18;

/// Replaces each vertex by its position among the distinct ones, which it returns in rising order.
/// A bit for each vertex of the graph is far less than sorting a copy of the arcs would take.
std::vector<Vertex> renumber(std::span<Vertex> vertices, Vertex graph_vertex_count) {
  RankedSet distinct(graph_vertex_count);
  for (const Vertex vertex : vertices) {
    distinct.insert(vertex);
  }
  distinct.number();
  for (Vertex& vertex : vertices) {
    vertex = distinct.position_of(vertex);
  }
  return distinct.members();
}

void check_rows(Vertex graph_vertex_count, Vertex first_vertex, std::span<const ArcIndex> offsets) {
  check_vertex_count(graph_vertex_count);
  if (first_vertex + offsets.size() - 1 > graph_vertex_count) {
    throw InputError(concat("a share of ", offsets.size() - 1, " vertices from ", first_vertex,
                            " on does not fit a graph of ", graph_vertex_count));
  }
  if (const auto fall = std::ranges::adjacent_find(offsets, std::greater());
      fall != offsets.end()) {
    throw InputError(concat("the arcs of vertex ", first_vertex + (fall - offsets.begin()),
                            " start at ", fall[0], " but end at ", fall[1]));
  }
}

/// The share's `inner.offsets` are those of all its arcs, until their rows have been split.
template <Weight W>
void split_arcs(Share<W>& share, const ReadArcs<W>& read) {
  std::vector<ArcIndex>& offsets = share.inner.offsets;
  const ArcIndex first = offsets.front();
  const ArcIndex end = offsets.back();
  std::size_t row = 0;
  const auto start_rows_at = [&](ArcIndex arc) {
    for (; row < offsets.size() && offsets[row] == arc; ++row) {
      offsets[row] = share.inner.heads.size();
      if (share.crossing.offsets.back() != share.crossing.heads.size()) {
        share.border.insert(static_cast<Vertex>(row - 1));
        share.crossing.offsets.push_back(share.crossing.heads.size());
      }
    }
  };
  share.lightest_weight = first == end ? 0 : std::numeric_limits<W>::max();
  const double part = 1 / static_cast<double>(std::max<ArcIndex>(end - first, 1));

  std::vector<Vertex> heads;
  std::vector<W> weights;
  for (ArcIndex piece = first; piece < end; piece += heads.size()) {
    heads.resize(std::min(arcs_per_piece, end - piece));
    weights.resize(heads.size());
    read(piece, heads, weights);
    for (std::size_t index = 0; index < heads.size(); ++index) {
      const Vertex head = heads[index];
      const W weight = weights[index];
      check_vertex(head, share.graph_vertex_count, "head");
      check_weight(weight, piece + index);
      start_rows_at(piece + index);
      const bool is_inner = share.owns(head);
      ShareRows<W>& rows = is_inner ? share.inner : share.crossing;
      rows.heads.push_back(is_inner ? head - share.first_vertex : head);
      rows.weights.push_back(weight);
      share.lightest_weight = std::min(share.lightest_weight, weight);
      share.heaviest_weight = std::max(share.heaviest_weight, weight);
      share.mean_weight += static_cast<double>(weight) * part;
    }
  }
  start_rows_at(end);
}

}  // namespace

template <Weight W>
GraphShare<W> make_share(Vertex graph_vertex_count, Vertex first_vertex,
                         std::vector<ArcIndex> offsets, const ReadArcs<W>& read) {
  check_rows(graph_vertex_count, first_vertex, offsets);
  const ArcIndex arc_count = offsets.back() - offsets.front();
  require_host_memory(
      (2.0 * sizeof(ArcIndex) * static_cast<double>(offsets.size())) +
          (static_cast<double>(arc_count) * (sizeof(Vertex) + sizeof(W))),
      concat("a share of ", offsets.size() - 1, " vertices and ", arc_count, " arcs"));

  const auto share = std::make_shared<Share<W>>();
  share->graph_vertex_count = graph_vertex_count;
  share->first_vertex = first_vertex;
  share->inner.offsets = std::move(offsets);
  share->border = RankedSet(share->vertex_count());
  // Either kind may get all arcs. Pages that stay untouched take no memory.
  share->crossing.offsets.reserve(share->inner.offsets.size());
  share->crossing.offsets.push_back(0);
  for (ShareRows<W>* const rows : {&share->inner, &share->crossing}) {
    rows->heads.reserve(arc_count);
    rows->weights.reserve(arc_count);
  }
  split_arcs(*share, read);
  share->border.number();
  share->ghosts = renumber(share->crossing.heads, graph_vertex_count);
  return GraphShare<W>(share);
}

Vertex first_vertex_of_share(int index, int count, Vertex vertex_count,
                             const std::function<ArcIndex(Vertex)>& arcs_before) {
  // A vertex takes as much memory as two arcs on the host, and as a dozen on a GPU.
  constexpr long double arcs_per_vertex = 4;
  const auto cost_before = [&](Vertex vertex) {
    return arcs_before(vertex) + (arcs_per_vertex * vertex);
  };
  const long double wanted = cost_before(vertex_count) * index / count;
  Vertex low = index == count ? vertex_count : 0;
  for (Vertex high = vertex_count; low < high;) {
    const Vertex middle = low + ((high - low) / 2);
    if (cost_before(middle) < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace detail

template <Weight W>
GraphShare<W> GraphShare<W>::from_rows(Vertex graph_vertex_count, Vertex first_vertex,
                                       std::span<const ArcIndex> offsets,
                                       std::span<const Vertex> heads, std::span<const W> weights) {
  if (heads.size() != weights.size()) {
    throw InputError(
        detail::concat("there are ", heads.size(), " heads but ", weights.size(), " weights"));
  }
  if (offsets.empty() || offsets.front() != 0 || offsets.back() != heads.size()) {
    throw InputError(
        detail::concat("the offsets must run from 0 to the number of arcs, ", heads.size()));
  }
  return detail::make_share<W>(
      graph_vertex_count, first_vertex, {offsets.begin(), offsets.end()},
      [&](ArcIndex first, std::span<Vertex> some_heads, std::span<W> some_weights) {
        std::ranges::copy(heads.subspan(first, some_heads.size()), some_heads.begin());
        std::ranges::copy(weights.subspan(first, some_weights.size()), some_weights.begin());
      });
}

template <Weight W>
Vertex GraphShare<W>::graph_vertex_count() const {
  return rows_->graph_vertex_count;
}

template <Weight W>
Vertex GraphShare<W>::first_vertex() const {
  return rows_->first_vertex;
}

template <Weight W>
Vertex GraphShare<W>::vertex_count() const {
  return rows_->vertex_count();
}

template <Weight W>
ArcIndex GraphShare<W>::arc_count() const {
  return rows_->arc_count();
}

#define GPUSSSP_INSTANTIATE(W)                                                     \
  template class GraphShare<W>;                                                    \
  template GraphShare<W> detail::make_share(Vertex, Vertex, std::vector<ArcIndex>, \
                                            const detail::ReadArcs<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
