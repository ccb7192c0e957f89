#pragma once

// Dijkstra with up to k labels on each vertex. A source that is not among a vertex's k nearest
// cannot be among those of any vertex that it reaches that way, so its search ends there.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <queue>
#include <span>
#include <tuple>
#include <vector>

#include <boost/range/iterator_range_core.hpp>

#include <gpusssp/query.hpp>

#include "cpu/dijkstra.hpp"

namespace gpusssp::detail::cpu {

template <Weight W>
[[nodiscard]] Answer<W> find_k_nearest(const BoostGraph<W>& graph, std::span<const Search> searches,
                                       const Request<W>& request, std::size_t k) {
  Answer<W> answer;
  answer.distances.assign(num_vertices(graph) * k, unreached<W>);
  answer.nearest_sources.assign(answer.distances.size(), no_vertex);
  // The vertex's first empty cell, unless it has none or knows this search already.
  const auto free_cell = [&](Vertex vertex, Vertex search) -> Vertex* {
    const std::span cells = std::span(answer.nearest_sources).subspan(vertex * k, k);
    const auto cell = std::ranges::find_if(
        cells, [&](Vertex held) { return held == no_vertex || held == search; });
    return cell == cells.end() || *cell == search ? nullptr : &*cell;
  };

  using Offer = std::tuple<Distance<W>, Vertex, Vertex>;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  for (Vertex search = 0; search < searches.size(); ++search) {
    for (const Vertex source : searches[search].sources) {
      offers.emplace(0, search, source);
    }
  }
  while (!offers.empty() && std::get<0>(offers.top()) <= request.cutoff.value_or(unreached<W>)) {
    if (request.stop.stop_requested()) {
      throw Interrupted();
    }
    const auto [distance, search, vertex] = offers.top();
    offers.pop();
    Vertex* const cell = free_cell(vertex, search);
    if (cell == nullptr) {
      continue;
    }
    if (distance == unreached<W>) {
      throw InputError(concat("a distance to vertex ", vertex, " is too large for its type"));
    }
    *cell = search;
    answer.distances[cell - answer.nearest_sources.data()] = distance;
    for (const auto arc : boost::make_iterator_range(out_edges(vertex, graph))) {
      if (free_cell(target(arc, graph), search) != nullptr) {
        offers.emplace(extend<W>(distance, graph[arc].weight), search, target(arc, graph));
      }
    }
  }
  return answer;
}

}  // namespace gpusssp::detail::cpu
