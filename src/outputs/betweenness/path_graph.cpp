#include "outputs/betweenness/path_graph.hpp"

#include <numeric>
#include <utility>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

#include "outputs/output.hpp"
#include "support/instantiate.hpp"
#include "support/memory.hpp"

namespace gpusssp::detail::brandes {
namespace {

/// The strong component of each vertex; empty without arcs.
std::vector<Vertex> components_of(const std::vector<std::pair<Vertex, Vertex>>& arcs,
                                  Vertex vertex_count) {
  std::vector<Vertex> components(arcs.empty() ? 0 : vertex_count);
  if (!arcs.empty()) {
    const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass,
                                                     arcs.begin(), arcs.end(), vertex_count);
    boost::strong_components(graph, boost::make_iterator_property_map(
                                        components.begin(), get(boost::vertex_index, graph)));
  }
  return components;
}

/// Calls `visit(from, to, slot)` for each arc that is open and no loop.
template <Weight W, class Visit>
void for_each_open(const CsrArrays<W>& arcs, std::span<const std::uint8_t> closures, bool reverse,
                   const Visit& visit) {
  for (Vertex tail = 0; tail < arcs.vertex_count(); ++tail) {
    for (ArcIndex slot = arcs.offsets[tail]; slot < arcs.offsets[tail + 1]; ++slot) {
      if (const Vertex head = arcs.heads[slot]; closures[slot] == 0 && head != tail) {
        visit(reverse ? head : tail, reverse ? tail : head, slot);
      }
    }
  }
}

/// Makes room for rows whose lengths are in `offsets`, one place late. Returns where each begins.
template <Weight D>
std::vector<Link> make_room(Rows<D>& rows) {
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  rows.ends.resize(rows.offsets.back());
  rows.weights.resize(rows.offsets.back());
  rows.circles.resize(rows.offsets.back());
  return rows.offsets;
}

}  // namespace

template <Weight D>
template <Weight W>
PathGraph<D>::PathGraph(const CsrArrays<W>& arcs, std::span<const std::uint8_t> closures,
                        ArcOrderView order, bool reverse, std::span<const Vertex> zones)
    : is_zone(zones.empty() ? 0 : arcs.vertex_count()) {
  const Vertex vertex_count = arcs.vertex_count();
  require(std::in_range<Link>(arcs.heads.size()), "betweenness needs fewer than 2^32 arcs");
  require_host_memory((48.0 * vertex_count) + (66.0 * static_cast<double>(arcs.heads.size())),
                      "counting this graph's paths");
  for (const Vertex zone : zones) {
    is_zone[zone] = 1;
  }

  std::vector<std::pair<Vertex, Vertex>> weightless;
  leaving.offsets.resize(std::size_t{vertex_count} + 1);
  entering.offsets.resize(std::size_t{vertex_count} + 1);
  for_each_open(arcs, closures, reverse, [&](Vertex from, Vertex to, ArcIndex slot) {
    ++leaving.offsets[from + 1];
    ++entering.offsets[to + 1];
    if (arcs.weights[slot] == 0 && (is_zone.empty() || is_zone[from] == 0)) {
      weightless.emplace_back(from, to);
    }
  });
  const std::vector components = components_of(weightless, vertex_count);

  std::vector next_leaving = make_room(leaving);
  std::vector next_entering = make_room(entering);
  sides.resize(leaving.ends.size());
  for_each_open(arcs, closures, reverse, [&](Vertex from, Vertex to, ArcIndex slot) {
    const auto put = [&](Rows<D>& rows, Link arc, Vertex end) {
      rows.ends[arc] = end;
      rows.weights[arc] = arcs.weights[slot];
      rows.circles[arc] = !components.empty() && components[from] == components[to] ? 1 : 0;
    };
    sides[next_leaving[from]] = order.side_of(slot);
    put(leaving, next_leaving[from]++, to);
    put(entering, next_entering[to]++, from);
  });
}

#define GPUSSSP_INSTANTIATE(W)                                                                   \
  template PathGraph<Distance<W>>::PathGraph(const CsrArrays<W>&, std::span<const std::uint8_t>, \
                                             ArcOrderView, bool, std::span<const Vertex>);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::brandes
