#pragma once

// A raster as an incidence graph of Boost.Graph's.

#include <utility>

#include <boost/graph/graph_traits.hpp>
#include <boost/iterator/iterator_facade.hpp>

#include "search/raster/grid.hpp"

namespace gpusssp::detail::raster {

struct GridArc {
  Vertex tail = 0;
  Vertex head = 0;
  double weight = 0;

  friend bool operator==(const GridArc&, const GridArc&) = default;
};

/// Goes through the steps from a cell that stay inside and meet no barrier.
class GridArcIterator : public boost::iterator_facade<GridArcIterator, GridArc,
                                                      boost::forward_traversal_tag, GridArc> {
 public:
  /// The end.
  GridArcIterator() = default;
  GridArcIterator(const Grid& grid, const Costs& costs, Vertex tail)
      : grid_(&grid),
        costs_(costs),
        position_(grid.position_of(tail)),
        arc_{tail},
        direction_(grid.step_count) {
    increment();
  }

 private:
  friend class boost::iterator_core_access;

  [[nodiscard]] GridArc dereference() const { return arc_; }
  [[nodiscard]] bool equal(const GridArcIterator& other) const {
    return direction_ == other.direction_;
  }

  void increment() {
    while (--direction_ >= 0) {
      if (grid_->stays_inside(position_, direction_)) {
        arc_.head = grid_->neighbour(arc_.tail, direction_);
        arc_.weight = grid_->weight(costs_, arc_.tail, direction_);
        if (arc_.weight < infinity) {
          return;
        }
      }
    }
  }

  const Grid* grid_ = nullptr;
  Costs costs_;
  Position position_{};
  GridArc arc_;
  int direction_ = -1;
};

struct BoostGrid {
  using vertex_descriptor = Vertex;
  using edge_descriptor = GridArc;
  using out_edge_iterator = GridArcIterator;
  using directed_category = boost::directed_tag;
  using edge_parallel_category = boost::disallow_parallel_edge_tag;
  using traversal_category = boost::incidence_graph_tag;
  using degree_size_type = std::ptrdiff_t;

  const Grid& grid;
  Costs costs;
};

inline Vertex source(const GridArc& arc, const BoostGrid& /*graph*/) {
  return arc.tail;
}

inline Vertex target(const GridArc& arc, const BoostGrid& /*graph*/) {
  return arc.head;
}

inline std::pair<GridArcIterator, GridArcIterator> out_edges(Vertex tail, const BoostGrid& graph) {
  return {{graph.grid, graph.costs, tail}, {}};
}

inline std::ptrdiff_t out_degree(Vertex tail, const BoostGrid& graph) {
  return std::distance(out_edges(tail, graph).first, {});
}

}  // namespace gpusssp::detail::raster
