#include "graph/components.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace gpusssp::detail {

std::vector<Vertex> strong_components(Vertex vertex_count,
                                      std::span<const std::pair<Vertex, Vertex>> arcs) {
  using boost::no_property;
  const boost::compressed_sparse_row_graph<boost::directedS, no_property, no_property, no_property,
                                           Vertex, ArcIndex>
      graph(boost::edges_are_unsorted_multi_pass, arcs.begin(), arcs.end(), vertex_count);
  std::vector<Vertex> components(vertex_count);
  boost::strong_components(
      graph, boost::make_iterator_property_map(components.data(), get(boost::vertex_index, graph)));
  return components;
}

}  // namespace gpusssp::detail
