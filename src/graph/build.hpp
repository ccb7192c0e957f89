#pragma once

#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include <gpusssp/graph.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp::detail {

/// The arrays of a graph in the making. They start uninitialised, so that the threads that fill
/// them also share the cost of touching their pages.
template <Weight W>
class CsrBuffers {
 public:
  /// Throws OutOfHostMemory rather than allocate more than there is.
  CsrBuffers(Vertex vertex_count, ArcIndex arc_count);

  /// Adds `positions`, for an input of `position_count` rows.
  void allocate_positions(ArcIndex position_count);

  /// The caller vouches for the contents.
  [[nodiscard]] Graph<W> into_graph() &&;

  std::span<ArcIndex> offsets;
  std::span<Vertex> heads;
  std::span<W> weights;
  std::span<ArcIndex> positions;

 private:
  struct Storage;
  std::shared_ptr<Storage> storage_;
  ArcIndex position_count_ = 0;
};

/// Where the arcs to be sorted stood in the input.
struct InputPositions {
  ArcIndex count = 0;
  /// One for each arc. If there are none, each arc's position is its own number.
  std::span<const ArcIndex> of_arcs{};
};

struct BuildOptions {
  /// Adds the reverse of every arc but a self-loop.
  bool mirror = false;
  unsigned threads = 0;
  std::optional<InputPositions> positions = std::nullopt;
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

enum class Orientation : std::uint8_t { reversed, both_ways };

/// A copy of the graph's arcs, turned round or mirrored. They keep their positions.
template <Weight W>
[[nodiscard]] Graph<W> reorient(const Graph<W>& graph, Orientation orientation);

/// The graph's zones, and then `others`.
template <Weight W>
[[nodiscard]] std::vector<Vertex> no_through_vertices(const Graph<W>& graph,
                                                      std::span<const Vertex> others = {}) {
  std::vector<Vertex> vertices(graph.zone_count());
  std::iota(vertices.begin(), vertices.end(), 0);
  vertices.insert(vertices.end(), others.begin(), others.end());
  return vertices;
}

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
