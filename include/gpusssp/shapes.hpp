#pragma once

// The lines that paths make on a map.

#include <memory>
#include <span>
#include <vector>

#include <gpusssp/geometry.hpp>
#include <gpusssp/graph.hpp>

namespace gpusssp {

/// Threads may share it.
class Shapes {
 public:
  /// Straight lines between these vertices.
  explicit Shapes(std::span<const Place> vertices);
  /// It keeps a copy of the graph. Throws InputError if that has no geometry.
  template <Weight W>
  explicit Shapes(const Graph<W>& graph);

  /// For the answers to a query with these `Query::places`.
  [[nodiscard]] Shapes with_places(std::span<const Landing> places) const;

  [[nodiscard]] const Geometry& geometry() const { return *geometry_; }
  /// Of a vertex or a place; NaN if it is not known.
  [[nodiscard]] Place point_of(Vertex vertex) const;

  /// The points of a path that runs the way of its arcs, with the bends between them. `arcs` has
  /// one for each step; without them, each step takes its lightest arc.
  [[nodiscard]] std::vector<Place> line_of(std::span<const Vertex> path,
                                           std::span<const ArcIndex> arcs = {}) const;

 private:
  struct Streets;
  class Step;

  std::shared_ptr<const Geometry> geometry_;
  /// Null if all lines are straight.
  std::shared_ptr<const Streets> streets_;
  std::vector<Landing> places_;
};

}  // namespace gpusssp
