#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <gpusssp/graph.hpp>
#include <gpusssp/types.hpp>

#include "graph/arc_order.hpp"

namespace gpusssp::detail {

/// The arrays of a graph in the making. They start uninitialised, so that the threads that fill
/// them also share the cost of touching their pages.
template <Weight W>
class CsrBuffers {
 public:
  /// Throws OutOfHostMemory rather than allocate more than there is.
  CsrBuffers(Vertex vertex_count, ArcIndex arc_count);

  /// The caller vouches for the contents. Without an `order`, the graph is its own input.
  [[nodiscard]] Graph<W> into_graph(std::shared_ptr<const ArcOrder> order = nullptr) &&;

  std::span<ArcIndex> offsets;
  std::span<Vertex> heads;
  std::span<W> weights;

 private:
  struct Storage;
  std::shared_ptr<Storage> storage_;
};

/// Where the arcs to be sorted stood in the input.
struct InputOrder {
  ArcIndex edge_count = 0;
  /// One for each arc. If there are none, the arcs are the edges, and lead forward.
  std::span<const Side> sides{};
  std::span<const ClosedArc> closed{};
  bool has_two_weights = false;
};

struct BuildOptions {
  /// Adds the reverse of every arc but a self-loop.
  bool mirror = false;
  unsigned threads = 0;
  std::optional<InputOrder> order = std::nullopt;
};

/// A stable counting sort by tail, so the graph is the same for any number of threads.
/// The arcs must be valid.
template <Weight W>
[[nodiscard]] Graph<W> build_graph(Vertex vertex_count,
                                   std::span<const std::span<const Arc<W>>> batches,
                                   const BuildOptions& options = {});

/// The same, but gives the batches' memory back as the graph fills, to lower the peak.
template <Weight W>
[[nodiscard]] Graph<W> build_graph_consuming(Vertex vertex_count,
                                             std::vector<std::vector<Arc<W>>> batches,
                                             const BuildOptions& options);

/// A copy of the graph's arcs, turned round. It is its own input.
template <Weight W>
[[nodiscard]] Graph<W> reversed(const Graph<W>& graph);

/// The graph with each of its arcs as an edge that leads both ways.
template <Weight W>
[[nodiscard]] Graph<W> mirrored(const Graph<W>& graph, ArcPositions positions);

/// Calls `visit(arc)` for each arc, row by row.
template <Weight W, class Visit>
void for_each_arc(const Graph<W>& graph, const Visit& visit) {
  const std::span offsets = graph.offsets();
  for (Vertex tail = 0; tail < graph.vertex_count(); ++tail) {
    for (ArcIndex arc = offsets[tail]; arc < offsets[tail + 1]; ++arc) {
      visit(Arc<W>{tail, graph.heads()[arc], graph.weights()[arc]});
    }
  }
}

}  // namespace gpusssp::detail
