#include <gpusssp/tree.hpp>

#include <algorithm>

#include <gpusssp/error.hpp>

#include "graph/checks.hpp"
#include "support/instantiate.hpp"

namespace gpusssp {

Statistics& Statistics::operator+=(const Statistics& more) {
  solve_ms += more.solve_ms;
  copy_ms += more.copy_ms;
  rounds += more.rounds;
  relaxations += more.relaxations;
  extracted += more.extracted;
  extracted_from_levels += more.extracted_from_levels;
  entries_sunk += more.entries_sunk;
  merges += more.merges;
  heap_levels = std::max(heap_levels, more.heap_levels);
  heap_rebuilds += more.heap_rebuilds;
  push_sweeps += more.push_sweeps;
  pull_sweeps += more.pull_sweeps;
  return *this;
}

template <Weight W>
bool Tree<W>::reached(Vertex vertex) const {
  if (distances.empty()) {
    throw InputError("this tree has no distances; solve with `.distances = true`");
  }
  detail::check_vertex(vertex, distances.size(), "vertex");
  return distances[vertex] != unreached<W>;
}

template <Weight W>
std::vector<Vertex> Tree<W>::path_to(Vertex target) const {
  if (predecessors.empty()) {
    throw InputError("this tree has no predecessors; solve with `.predecessors = true`");
  }
  detail::check_vertex(target, predecessors.size(), "target");
  std::vector<Vertex> path;
  if (!arrivals.empty()) {
    for (Vertex at = target; at != no_vertex && arrivals.at(at).vertex != no_vertex;
         at = arrivals[at].previous) {
      path.push_back(arrivals[at].vertex);
    }
    return {path.rbegin(), path.rend()};
  }
  if (predecessors[target] == no_vertex && std::ranges::find(sources, target) == sources.end()) {
    return {};
  }
  for (Vertex step = target; step != no_vertex; step = predecessors[step]) {
    detail::check_vertex(step, predecessors.size(), "predecessor");
    path.push_back(step);
  }
  std::ranges::reverse(path);
  return path;
}

#define GPUSSSP_INSTANTIATE(W) template struct Tree<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
