#pragma once

// A network is a graph with the rules for moving through it, as an engine is given it.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <gpusssp/solver.hpp>

#include "graph/arc_order.hpp"
#include "graph/csr_arrays.hpp"

namespace gpusssp::detail {

/// What a plan needs to know of a network.
struct NetworkOutline {
  Vertex vertex_count = 0;
  /// Of the open arcs at the start, and null unless the engine keeps its arcs.
  std::shared_ptr<const ArcOrder> order{};
  ArcIndex arc_count = 0;
  bool is_raster = false;
  bool takes_places = false;

  /// Throws InputError if there is none.
  [[nodiscard]] ArcOrderView kept_order() const;
};

/// Every arc of the input, for all that speaks of arcs.
template <Weight W>
struct AllArcs {
  CsrArrays<W> csr;
  ArcOrderView order;
  /// A `Closure` for each slot; empty if all are open.
  std::vector<std::uint8_t> closures{};
};

/// It refers to the graph that it was made of.
template <Weight W>
class Network {
 public:
  /// These throw InputError for a no-through vertex outside the graph.
  Network(const Graph<W>& graph, const SolverOptions& options);
  Network(const DeviceGraphView<W>& graph, const SolverOptions& options);

  NetworkOutline outline;
  CsrArrays<W> open_arcs;
  /// With `SolverOptions::keep_arcs`.
  std::optional<AllArcs<W>> all_arcs;
  /// The vertices that no path passes, in rising order.
  std::vector<Vertex> zones;
  /// Searches follow the arcs backwards.
  bool reverse;

 private:
  std::optional<Graph<W>> with_closed_arcs_;
};

}  // namespace gpusssp::detail
