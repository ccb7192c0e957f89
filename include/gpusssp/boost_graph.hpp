#pragma once

// Opt-in: this is the one public header that needs Boost, and gpusssp.hpp leaves it out.

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/property_map/property_map.hpp>
#include <boost/range/iterator_range_core.hpp>

#include <gpusssp/error.hpp>
#include <gpusssp/graph.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp {

namespace detail {

/// The narrowest weight type that holds every non-negative `T`.
template <class T>
using WeightFor = std::conditional_t<
    std::is_integral_v<T>,
    std::conditional_t<sizeof(T) <= sizeof(std::uint32_t), std::uint32_t, std::uint64_t>, T>;

template <class T>
[[nodiscard]] WeightFor<T> to_weight(T weight) {
  if constexpr (std::is_signed_v<T>) {
    if (weight < 0) {
      throw InputError("an edge has weight " + std::to_string(weight) + ", which is negative");
    }
  }
  return static_cast<WeightFor<T>>(weight);
}

template <class Integer>
[[nodiscard]] Vertex to_vertex(Integer index) {
  if (!std::in_range<Vertex>(index)) {
    throw InputError("the vertex index or count " + std::to_string(index) + " is not 32 bits");
  }
  return static_cast<Vertex>(index);
}

}  // namespace detail

/// Copies a graph that `boost::dijkstra_shortest_paths` would take. Vertex `v` becomes
/// `get(index, v)`, and an undirected edge two arcs. Integer weights of up to 32 bits become
/// `std::uint32_t`, wider ones `std::uint64_t`, and reals keep their type.
/// Throws InputError on a negative or non-finite weight.
template <class BoostGraph, class WeightMap, class IndexMap>
[[nodiscard]] auto from_boost_graph(const BoostGraph& graph, WeightMap weight, IndexMap index) {
  using Value = std::remove_cv_t<typename boost::property_traits<WeightMap>::value_type>;
  using W = detail::WeightFor<Value>;
  static_assert(Weight<W>, "weights must be integers, float or double");

  std::vector<Arc<W>> arcs;
  for (const auto& tail : boost::make_iterator_range(vertices(graph))) {
    for (const auto& edge : boost::make_iterator_range(out_edges(tail, graph))) {
      arcs.push_back({detail::to_vertex(get(index, tail)),
                      detail::to_vertex(get(index, target(edge, graph))),
                      detail::to_weight<Value>(get(weight, edge))});
    }
  }
  return Graph<W>::from_arcs(detail::to_vertex(num_vertices(graph)), arcs);
}

/// The same, by the graph's own vertex index.
template <class BoostGraph, class WeightMap>
[[nodiscard]] auto from_boost_graph(const BoostGraph& graph, WeightMap weight) {
  return from_boost_graph(graph, weight, get(boost::vertex_index, graph));
}

}  // namespace gpusssp
