#pragma once

// A vertex that paths may not pass is split in two. It keeps the arcs that leave it, and a twin,
// numbered after all the graph's own vertices, takes those that enter it. No arc changes its
// number, and the engine underneath sees a graph like any other.

#include <memory>
#include <span>
#include <vector>

#include <gpusssp/graph.hpp>

#include "engine/tree_engine.hpp"

namespace gpusssp::detail {

class Twins {
 public:
  /// `split` may be in any order, and hold repeats. Throws InputError for a vertex outside the
  /// graph.
  Twins(Vertex vertex_count, std::span<const Vertex> split);

  /// Of the graph before the split.
  [[nodiscard]] Vertex vertex_count() const { return static_cast<Vertex>(twins_.size()); }
  /// In rising order, which is that of their twins.
  [[nodiscard]] std::span<const Vertex> split() const { return split_; }
  /// The vertex itself if it has none.
  [[nodiscard]] Vertex twin_of(Vertex vertex) const { return twins_[vertex]; }
  /// Leaves `no_vertex` and the graph's own vertices as they are.
  [[nodiscard]] Vertex original_of(Vertex vertex) const {
    return vertex < vertex_count() || vertex == no_vertex ? vertex
                                                          : split_[vertex - vertex_count()];
  }

 private:
  std::vector<Vertex> split_;
  std::vector<Vertex> twins_;
};

template <Weight W>
[[nodiscard]] Graph<W> split_vertices(const Graph<W>& graph, const Twins& twins);

/// Makes an engine over the split graph speak of the original one.
template <Weight W>
[[nodiscard]] std::unique_ptr<TreeEngine<W>> hide_twins(std::unique_ptr<TreeEngine<W>> engine,
                                                        Twins twins, bool reverse);

}  // namespace gpusssp::detail
