#include "graph/network.hpp"

#include <algorithm>
#include <array>

#include "graph/build.hpp"
#include "graph/checks.hpp"
#include "graph/weight_update.hpp"
#include "support/instantiate.hpp"

namespace gpusssp::detail {
namespace {

std::vector<Vertex> list_zones(Vertex first_few, std::vector<Vertex> zones, Vertex vertex_count) {
  for (const Vertex zone : zones) {
    check_vertex(zone, vertex_count, "no-through vertex");
  }
  for (Vertex zone = 0; zone < first_few; ++zone) {
    zones.push_back(zone);
  }
  std::ranges::sort(zones);
  zones.erase(std::ranges::unique(zones).begin(), zones.end());
  return zones;
}

template <Weight W>
CsrArrays<W> arrays_of(const Graph<W>& graph) {
  return {graph.offsets(), graph.heads(), graph.weights()};
}

/// In each row they follow the open ones, with the weight zero.
template <Weight W>
Graph<W> add_closed_arcs(const Graph<W>& graph) {
  const ArcOrder& order = *graph.arc_order();
  std::vector<Arc<W>> arcs;
  for_each_arc(graph, [&](const Arc<W>& arc) { arcs.push_back(arc); });
  std::vector<Side> sides(order.sides.get(), order.sides.get() + arcs.size());
  for (const ClosedArc& arc : order.closed) {
    arcs.push_back({arc.tail, arc.head, 0});
    sides.push_back(arc.side);
  }
  const std::array batches{std::span<const Arc<W>>(arcs)};
  return build_graph<W>(graph.vertex_count(), batches,
                        {.order = InputOrder{order.edge_count, sides}});
}

}  // namespace

ArcOrderView NetworkOutline::kept_order() const {
  if (!order) {
    throw InputError("arcs, sums, demand and new weights need a solver that keeps its arcs");
  }
  return order->view();
}

template <Weight W>
Network<W>::Network(const Graph<W>& graph, const SolverOptions& options)
    : outline{graph.vertex_count(), options.keep_arcs ? graph.arc_order() : nullptr,
              graph.arc_count()},
      open_arcs(arrays_of(graph)),
      zones(list_zones(graph.zone_count(), options.no_through, graph.vertex_count())),
      reverse(options.reverse) {
  if (!options.keep_arcs) {
    return;
  }
  if (graph.arc_order()->closed.empty()) {
    all_arcs = {open_arcs, outline.kept_order()};
    return;
  }
  const Graph<W>& all = with_closed_arcs_.emplace(add_closed_arcs(graph));
  std::vector<std::uint8_t> closures(all.arc_count(), Closure::infinite);
  for (Vertex tail = 0; tail < graph.vertex_count(); ++tail) {
    std::fill_n(closures.data() + all.offsets()[tail],
                graph.offsets()[tail + 1] - graph.offsets()[tail], 0);
  }
  ArcOrderView order = outline.kept_order();
  order.sides = all.arc_order()->sides.get();
  all_arcs = {arrays_of(all), order, std::move(closures)};
}

template <Weight W>
Network<W>::Network(const DeviceGraphView<W>& graph, const SolverOptions& options)
    : outline{static_cast<Vertex>(graph.offsets.size() - 1), nullptr, graph.heads.size()},
      open_arcs{graph.offsets, graph.heads, graph.weights, true},
      zones(list_zones(0, options.no_through, outline.vertex_count)),
      reverse(options.reverse) {
  if (options.keep_arcs) {
    outline.order = std::make_shared<ArcOrder>(ArcOrder{graph.heads.size()});
    all_arcs = {open_arcs, outline.kept_order()};
  }
}

#define GPUSSSP_INSTANTIATE(W) template class Network<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail
