#pragma once

#include <algorithm>
#include <limits>

#include <gpusssp/partition.hpp>

#include "graph/share.hpp"
#include "search/partition/communicator.hpp"

namespace gpusssp::detail::partition {

/// What the ranks learn from each other of the whole graph.
template <Weight W>
class Layout {
 public:
  /// Collective. Throws InputError on all ranks unless their shares make up one graph.
  Layout(Communicator& ranks, const GraphShare<W>& share) {
    place_shares(ranks, share);
    weigh_arcs(ranks, share.rows());
  }

  GraphOutline<W> graph;
  PartitionInfo partition;
  /// Of the horizon.
  double first_width = 0;

 private:
  void place_shares(Communicator& ranks, const GraphShare<W>& share) {
    struct Extent {
      WeightType weight_type;
      Vertex graph_vertex_count;
      Vertex first_vertex;
      Vertex vertex_count;
    };
    graph.vertex_count = share.graph_vertex_count();
    partition.first_vertices = {0};
    bool fits = true;
    for (const Extent& extent : ranks.gather_all(Extent{
             weight_type_of<W>, graph.vertex_count, share.first_vertex(), share.vertex_count()})) {
      fits = fits && extent.weight_type == weight_type_of<W> &&
             extent.graph_vertex_count == graph.vertex_count &&
             extent.first_vertex == partition.first_vertices.back();
      partition.first_vertices.push_back(extent.first_vertex + extent.vertex_count);
    }
    if (!fits || partition.first_vertices.back() != graph.vertex_count) {
      throw InputError("the ranks have different graphs, or shares that do not follow one another");
    }
  }

  void weigh_arcs(Communicator& ranks, const Share<W>& own) {
    struct Arcs {
      ArcIndex count;
      ArcIndex crossing;
      W lightest;
      W heaviest;
      double mean;
    };
    long double sum = 0;
    for (const Arcs& arcs :
         ranks.gather_all(Arcs{own.arc_count(), own.crossing.heads.size(), own.lightest_weight,
                               own.heaviest_weight, own.mean_weight})) {
      if (arcs.count > 0 && (graph.arc_count == 0 || arcs.lightest < graph.lightest_weight)) {
        graph.lightest_weight = arcs.lightest;
      }
      graph.heaviest_weight = std::max(graph.heaviest_weight, arcs.heaviest);
      graph.arc_count += arcs.count;
      partition.crossing_arcs += arcs.crossing;
      sum += static_cast<long double>(arcs.mean) * arcs.count;
    }
    // The mean weight over the mean degree: about one arc of each vertex is lighter than that.
    const auto arcs = static_cast<long double>(graph.arc_count);
    first_width = partition.crossing_arcs == 0
                      ? std::numeric_limits<double>::infinity()
                      : static_cast<double>(sum / arcs / std::max(arcs / graph.vertex_count, 1.0L));
  }
};

}  // namespace gpusssp::detail::partition
