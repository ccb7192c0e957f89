#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include <gpusssp/error.hpp>

#include "query/request.hpp"
#include "search/forest.hpp"

namespace gpusssp::detail::gpu {

/// Single paths, gathered on the host as the arrays of a forest of steps. Each path is two nodes,
/// its end and its root, and the one step between them.
template <Weight W>
struct PathList {
  /// Per node.
  std::vector<Vertex> vertices;
  std::vector<Vertex> predecessors;
  std::vector<Vertex> roots;
  std::vector<Distance<W>> distances;
  std::vector<Step> entering;

  std::vector<Node> rows;

  /// Per step. The first level has one for each vertex of each path: the arc to the next.
  std::vector<Halves> halves;
  std::vector<std::uint32_t> lengths;
  std::vector<Step> level_begins;

  /// From the answer of a search for the path to one target.
  void add(const Answer<W>& answer) {
    const std::vector<Vertex>& path = answer.paths.vertices;
    if (halves.size() + path.size() >= no_step / 2) {
      throw InputError("one source's paths have 2^31 vertices or more");
    }
    const auto end = static_cast<Node>(vertices.size());
    rows.push_back(path.empty() ? no_node : end);
    vertices.resize(end + 2, path.empty() ? no_vertex : path.back());
    roots.resize(end + 2, path.empty() ? no_vertex : path.front());
    distances.resize(end + 2, answer.distances.front());
    predecessors.insert(predecessors.end(), {path.size() > 1 ? end + 1 : no_vertex, no_vertex});
    entering.insert(entering.end(), {static_cast<Step>(halves.size()), no_step});
    piece_counts_.push_back(path.empty() ? 0 : path.size() - 1);
    for (const Vertex vertex : path) {
      halves.push_back(Halves::of_arc(vertex));
    }
  }

  /// After the last: joins each path's arcs two by two, until it is one step.
  void join() {
    lengths.assign(halves.size(), 1);
    std::vector<Step> pieces(halves.size());
    std::iota(pieces.begin(), pieces.end(), 0);
    for (level_begins = {0}; level_begins.back() < halves.size();) {
      level_begins.push_back(static_cast<Step>(halves.size()));
      for (std::size_t path = 0; path < rows.size(); ++path) {
        halve(pieces.data() + entering[2 * path], piece_counts_[path]);
      }
    }
    for (std::size_t path = 0; path < rows.size(); ++path) {
      entering[2 * path] = piece_counts_[path] == 0 ? no_step : pieces[entering[2 * path]];
    }
  }

 private:
  void halve(Step* pieces, std::size_t& count) {
    for (std::size_t piece = 0; piece < count; piece += 2) {
      Step joined = pieces[piece];
      if (piece + 1 < count) {
        halves.push_back({joined, pieces[piece + 1]});
        lengths.push_back(lengths[joined] + lengths[pieces[piece + 1]]);
        joined = static_cast<Step>(halves.size() - 1);
      }
      pieces[piece / 2] = joined;
    }
    count = (count + 1) / 2;
  }

  std::vector<std::size_t> piece_counts_;
};

}  // namespace gpusssp::detail::gpu
