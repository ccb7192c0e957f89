#pragma once

#include <vector>

#include "outputs/forest.cuh"
#include "query/request.hpp"

namespace gpusssp::detail::gpu {

/// Single paths, gathered on the host as the arrays of a forest of one tree.
template <Weight W>
struct PathList {
  /// Per node. Only the last of a path has its true distance.
  std::vector<Vertex> vertices;
  std::vector<Vertex> parents;
  std::vector<Vertex> roots;
  std::vector<Distance<W>> distances;
  std::vector<Node> rows;

  /// From the answer of a search for the path to one target.
  void add(const Answer<W>& answer) {
    const std::vector<Vertex>& path = answer.paths.vertices;
    for (std::size_t step = 0; step < path.size(); ++step) {
      parents.push_back(step == 0 ? no_vertex : static_cast<Vertex>(parents.size() - 1));
    }
    vertices.insert(vertices.end(), path.begin(), path.end());
    roots.resize(vertices.size(), path.empty() ? no_vertex : path.front());
    distances.resize(vertices.size(), answer.distances.front());
    rows.push_back(path.empty() ? no_node : static_cast<Node>(vertices.size() - 1));
  }
};

}  // namespace gpusssp::detail::gpu
