#pragma once

#include <ostream>
#include <vector>

#include <gpusssp/graph.hpp>

#include "graph/build.hpp"

namespace gpusssp {

template <Weight W>
std::ostream& operator<<(std::ostream& stream, const Arc<W>& arc) {
  return stream << arc.tail << '>' << arc.head << ':' << arc.weight;
}

namespace test {

template <Weight W>
using Arcs = std::vector<Arc<W>>;

template <Weight W>
Graph<W> make_graph(Vertex vertex_count, const Arcs<W>& arcs) {
  return Graph<W>::from_arcs(vertex_count, arcs);
}

template <Weight W>
Arcs<W> arcs_of(const Graph<W>& graph) {
  Arcs<W> arcs;
  detail::for_each_arc(graph, [&](const Arc<W>& arc) { arcs.push_back(arc); });
  return arcs;
}

}  // namespace test
}  // namespace gpusssp
