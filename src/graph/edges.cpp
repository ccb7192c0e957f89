// From a list of edges to a graph, and back.

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>

#include <gpusssp/graph.hpp>

#include "graph/build.hpp"
#include "graph/checks.hpp"
#include "support/instantiate.hpp"
#include "support/parallel.hpp"

namespace gpusssp {
namespace {

using detail::ClosedArc;
using detail::Side;

template <Weight W>
void check_lengths(const EdgeView<W>& edges, const detail::ArcOrderView& order) {
  if (edges.heads.size() != order.edge_count ||
      (!edges.ways.empty() && edges.ways.size() != order.edge_count)) {
    throw InputError("the edges' tails, heads and ways must have one length");
  }
  order.check_length(edges.weights.size(), "weights");
  if (!edges.infinite.empty()) {
    order.check_length(edges.infinite.size(), "marks of infinite weights");
  }
}

/// The arcs of a run of edges.
template <Weight W>
struct Listing {
  std::vector<Arc<W>> arcs;
  std::vector<Side> sides;
  std::vector<ClosedArc> closed;

  void add_edge(const EdgeView<W>& edges, ArcIndex position, Vertex vertex_count) {
    const Vertex tail = edges.tails[position];
    const Vertex head = edges.heads[position];
    detail::check_vertex(tail, vertex_count, "tail");
    detail::check_vertex(head, vertex_count, "head");
    const bool has_two_weights = edges.weights.size() != edges.tails.size();
    const Ways usual = has_two_weights ? Ways::both : Ways::forward;
    const Ways ways = edges.ways.empty() ? usual : edges.ways[position];
    if (ways != Ways::backward) {
      add_arc(edges, {tail, head, detail::side_at(position)});
    }
    if (ways == Ways::backward || (ways == Ways::both && (tail != head || has_two_weights))) {
      add_arc(edges, {head, tail, detail::side_at(position, true)});
    }
  }

  void add_arc(const EdgeView<W>& edges, ClosedArc arc) {
    const detail::ArcOrderView order{.edge_count = edges.tails.size()};
    const W weight = edges.weights[order.index_among(edges.weights.size(), arc.side)];
    if (weight > std::numeric_limits<W>::max() ||
        (!edges.infinite.empty() &&
         edges.infinite[order.index_among(edges.infinite.size(), arc.side)] != 0)) {
      closed.push_back(arc);
      return;
    }
    detail::check_weight(weight, arc.side / 2);
    arcs.push_back({arc.tail, arc.head, weight});
    sides.push_back(arc.side);
  }
};

}  // namespace

void detail::ArcOrderView::check_length(std::size_t count, const char* things) const {
  if (count != edge_count && count != 2 * edge_count) {
    throw InputError(concat("there are ", count, ' ', things, " for ", edge_count,
                            " edges; give one for each, or two: forward and backward"));
  }
}

template <Weight W>
Graph<W> Graph<W>::from_edges(Vertex vertex_count, const EdgeView<W>& edges) {
  constexpr ArcIndex edges_per_listing = 1 << 18;
  const ArcIndex count = edges.tails.size();
  detail::check_vertex_count(vertex_count);
  check_lengths(edges, {.edge_count = count});
  std::vector<Listing<W>> listings((count + edges_per_listing - 1) / edges_per_listing);
  detail::parallel_for(listings.size(), 0, [&](std::size_t index) {
    const ArcIndex first = index * edges_per_listing;
    const ArcIndex end = std::min(count, first + edges_per_listing);
    listings[index].arcs.reserve(end - first);
    listings[index].sides.reserve(end - first);
    for (ArcIndex position = first; position < end; ++position) {
      listings[index].add_edge(edges, position, vertex_count);
    }
  });

  std::vector<std::span<const Arc<W>>> batches;
  std::vector<Side> sides;
  std::vector<ClosedArc> closed;
  sides.reserve(count);
  for (Listing<W>& listing : listings) {
    batches.emplace_back(listing.arcs);
    sides.insert(sides.end(), listing.sides.begin(), listing.sides.end());
    closed.insert(closed.end(), listing.closed.begin(), listing.closed.end());
    listing.sides = std::vector<Side>();
  }
  return detail::build_graph<W>(
      vertex_count, batches,
      {.order = detail::InputOrder{count, sides, closed, edges.weights.size() != count}});
}

template <Weight W>
Edges<W> Graph<W>::edges() const {
  const detail::ArcOrderView order = order_->view();
  const std::size_t count = order.edge_count;
  const std::size_t weight_count = (order_->has_two_weights ? 2 : 1) * count;
  constexpr W no_weight = std::numeric_limits<W>::infinity();  // zero for integers
  Edges<W> edges{std::vector<Vertex>(count), std::vector<Vertex>(count),
                 std::vector<W>(weight_count, no_weight), std::vector<Ways>(count),
                 std::vector<std::uint8_t>(weight_count, 1)};
  const auto add_ends = [&](const ClosedArc& arc) {
    const ArcIndex position = arc.side / 2;
    const bool is_backward = arc.side % 2 != 0;
    edges.tails[position] = is_backward ? arc.head : arc.tail;
    edges.heads[position] = is_backward ? arc.tail : arc.head;
    const Ways way = is_backward ? Ways::backward : Ways::forward;
    edges.ways[position] =
        static_cast<Ways>(static_cast<unsigned>(edges.ways[position]) | static_cast<unsigned>(way));
  };
  std::ranges::for_each(order_->closed, add_ends);
  ArcIndex slot = 0;
  detail::for_each_arc(*this, [&](const Arc<W>& arc) {
    add_ends({arc.tail, arc.head, order.side_of(slot)});
    const std::size_t index = order.index_of(slot++, weight_count);
    edges.weights[index] = arc.weight;
    edges.infinite[index] = 0;
  });
  if (std::is_floating_point_v<W> || std::ranges::count(edges.infinite, 1) == 0) {
    edges.infinite = std::vector<std::uint8_t>();
  }
  return edges;
}

#define GPUSSSP_INSTANTIATE(W)                                        \
  template Graph<W> Graph<W>::from_edges(Vertex, const EdgeView<W>&); \
  template Edges<W> Graph<W>::edges() const;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
