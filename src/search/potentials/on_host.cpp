#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include <boost/graph/bellman_ford_shortest_paths.hpp>
#include <boost/graph/edge_list.hpp>

#include "search/potentials/bellman_ford.hpp"

namespace gpusssp::detail::cpu {
namespace {

/// Boost lowers heads by way of tails, so it gets the arcs turned round.
class BoostBellmanFord final : public BellmanFord {
 public:
  explicit BoostBellmanFord(const SignedCsr& graph)
      : weights_(graph.weights),
        potentials_(graph.vertex_count(), 0),
        successors_(graph.vertex_count(), no_vertex) {
    reversed_.reserve(graph.heads.size());
    for (Vertex tail = 0; tail < graph.vertex_count(); ++tail) {
      for (ArcIndex arc = graph.offsets[tail]; arc < graph.offsets[tail + 1]; ++arc) {
        reversed_.emplace_back(graph.heads[arc], tail);
      }
    }
  }

  bool converges_within(std::uint32_t rounds) override {
    boost::edge_list arcs(reversed_.cbegin(), reversed_.cend());
    return boost::bellman_ford_shortest_paths(
        arcs, rounds,
        boost::make_iterator_property_map(weights_.data(), get(boost::edge_index, arcs)),
        successors_.data(), potentials_.data(), std::plus(), std::less(),
        boost::default_bellman_visitor());
  }

  [[nodiscard]] std::vector<double> potentials() const override { return potentials_; }
  [[nodiscard]] std::vector<Vertex> successors() const override { return successors_; }

 private:
  std::vector<std::pair<Vertex, Vertex>> reversed_;
  std::span<const double> weights_;
  std::vector<double> potentials_;
  std::vector<Vertex> successors_;
};

}  // namespace

std::unique_ptr<BellmanFord> make_bellman_ford(const SignedCsr& graph) {
  return std::make_unique<BoostBellmanFord>(graph);
}

}  // namespace gpusssp::detail::cpu
