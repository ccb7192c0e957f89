#pragma once

#include <cstdint>
#include <memory>
#include <span>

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

  /// The caller vouches for the contents.
  [[nodiscard]] Graph<W> into_graph() &&;

  std::span<ArcIndex> offsets;
  std::span<Vertex> heads;
  std::span<W> weights;

 private:
  struct Storage;
  std::shared_ptr<Storage> storage_;
};

struct BuildOptions {
  /// Adds the reverse of every arc but a self-loop.
  bool mirror = false;
  unsigned threads = 0;
};

/// A stable counting sort by tail, so the graph is the same for any number of threads.
/// The arcs must be valid.
template <Weight W>
[[nodiscard]] Graph<W> build_graph(Vertex vertex_count,
                                   std::span<const std::span<const Arc<W>>> batches,
                                   const BuildOptions& options = {});

enum class Orientation : std::uint8_t { reversed, both_ways };

/// A copy of the graph's arcs, turned round or mirrored.
template <Weight W>
[[nodiscard]] Graph<W> reorient(const Graph<W>& graph, Orientation orientation);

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
