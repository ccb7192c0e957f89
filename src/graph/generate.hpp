#pragma once

// The parts of `generate_graph`, for a writer that never holds the whole graph.

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <gpusssp/generate.hpp>

#include "graph/generators/model.hpp"

namespace gpusssp::detail {

/// Checks the options, and returns a bound on the edges that a vertex gives rise to.
template <Weight W>
[[nodiscard]] std::size_t checked_edges_per_vertex(GraphKind kind, const GenerateOptions& options);

template <Weight W>
class EdgeSource {
 public:
  /// The options must have been checked.
  EdgeSource(GraphKind kind, const GenerateOptions& options);

  /// The edges that these vertices give rise to, in batches and in the order of the graph's rows.
  [[nodiscard]] std::vector<std::vector<Arc<W>>> edges(Vertex begin, Vertex end) const;

 private:
  std::function<void(Vertex, generators::Edges&)> add_edges_;
};

/// Without self-loops, and with the lightest of parallel arcs. Rows come out sorted by head. They
/// may be some of a larger graph's, from `first_vertex` on.
template <Weight W>
[[nodiscard]] Graph<W> simplified(const Graph<W>& rows, Vertex first_vertex = 0);

}  // namespace gpusssp::detail
