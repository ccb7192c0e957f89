#pragma once

// The same graph with other weights or ids: the places where solvers fall off a cliff.

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include <gpusssp/graph.hpp>

namespace gpusssp::bench {

/// Shares a graph's arcs, and gives them the weights `weigh(weight, hash)`. The hash is the same
/// for both directions of an edge, so a symmetric graph stays so.
template <Weight W>
class Reweighted {
 public:
  template <Weight From, class Weigh>
  Reweighted(const Graph<From>& graph, Weigh weigh)
      : weights_(weigh_all(graph, weigh)),
        graph_(Graph<W>::view(graph.offsets(), graph.heads(), weights_)) {}

  [[nodiscard]] const Graph<W>& graph() const { return graph_; }

 private:
  static std::uint64_t hash(Vertex tail, Vertex head) {
    std::uint64_t bits = (std::uint64_t{std::min(tail, head)} << 32) | std::max(tail, head);
    for (int round = 0; round < 3; ++round) {
      bits = (bits ^ (bits >> 32)) * 0x9E3779B97F4A7C15U;
    }
    return bits >> 8;
  }

  template <Weight From, class Weigh>
  static std::vector<W> weigh_all(const Graph<From>& graph, Weigh weigh) {
    std::vector<W> weights(graph.arc_count());
    for (Vertex tail = 0; tail < graph.vertex_count(); ++tail) {
      for (ArcIndex arc = graph.offsets()[tail]; arc < graph.offsets()[tail + 1]; ++arc) {
        weights[arc] = static_cast<W>(weigh(graph.weights()[arc], hash(tail, graph.heads()[arc])));
      }
    }
    return weights;
  }

  std::vector<W> weights_;
  Graph<W> graph_;
};

/// Gives the vertices random ids, in the graph and in `sources`.
template <Weight W>
[[nodiscard]] Graph<W> shuffled(const Graph<W>& graph, std::vector<Vertex>& sources,
                                std::uint64_t seed) {
  std::vector<Vertex> id(graph.vertex_count());
  std::iota(id.begin(), id.end(), 0);
  std::ranges::shuffle(id, std::mt19937_64(seed));
  std::ranges::transform(sources, sources.begin(), [&](Vertex source) { return id[source]; });

  std::vector<Arc<W>> arcs;
  arcs.reserve(graph.arc_count());
  for (Vertex tail = 0; tail < graph.vertex_count(); ++tail) {
    for (ArcIndex arc = graph.offsets()[tail]; arc < graph.offsets()[tail + 1]; ++arc) {
      arcs.push_back({id[tail], id[graph.heads()[arc]], graph.weights()[arc]});
    }
  }
  return Graph<W>::from_arcs(graph.vertex_count(), arcs, ArcPositions::drop);
}

}  // namespace gpusssp::bench
