#include "graph/streets/fragments.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/range/iterator_range.hpp>

namespace gpusssp::detail {
namespace {

using StateGraph =
    boost::compressed_sparse_row_graph<boost::bidirectionalS, boost::no_property,
                                       boost::no_property, boost::no_property, Vertex, ArcIndex>;

constexpr std::size_t arcs_of_a_main_part = 1000;

std::vector<Vertex> main_states(const StateGraph& graph, const Expansion& expansion,
                                const std::vector<bool>& is_open) {
  std::vector<Vertex> parts(expansion.state_count());
  std::vector<std::size_t> sizes(boost::strong_components(
      graph, boost::make_iterator_property_map(parts.data(), get(boost::vertex_index, graph))));
  for (Side side = 0; side < is_open.size(); ++side) {
    const std::span moves = expansion.moves_along(side);
    const auto inside = std::ranges::find_if(
        moves, [&](const Move& move) { return parts[move.from] == parts[move.to]; });
    if (is_open[side] && inside != moves.end()) {
      ++sizes[parts[inside->from]];
    }
  }
  const std::size_t least = std::min(arcs_of_a_main_part, std::ranges::max(sizes));
  std::vector<Vertex> states;
  for (Vertex state = 0; state < parts.size(); ++state) {
    if (sizes[parts[state]] >= least) {
      states.push_back(state);
    }
  }
  return states;
}

template <class ForEachNext>
std::vector<bool> flood(std::vector<Vertex> front, Vertex count, const ForEachNext& for_each_next) {
  std::vector<bool> is_reached(count);
  for (const Vertex state : front) {
    is_reached[state] = true;
  }
  while (!front.empty()) {
    const Vertex state = front.back();
    front.pop_back();
    for_each_next(state, [&](Vertex next) {
      if (!is_reached[next]) {
        is_reached[next] = true;
        front.push_back(next);
      }
    });
  }
  return is_reached;
}

}  // namespace

std::vector<bool> connected_edges(const Expansion& expansion, const std::vector<bool>& is_open) {
  std::vector<std::pair<Vertex, Vertex>> arcs;
  for (const Move& move : expansion.moves()) {
    if (move.side != no_arc && is_open[move.side]) {
      arcs.emplace_back(move.from, move.to);
    }
  }
  const Vertex count = expansion.state_count();
  const StateGraph graph(boost::edges_are_unsorted_multi_pass, arcs.begin(), arcs.end(), count);
  const std::vector main = main_states(graph, expansion, is_open);
  const std::vector is_reached = flood(main, count, [&](Vertex state, const auto& visit) {
    for (const auto arc : boost::make_iterator_range(out_edges(state, graph))) {
      visit(target(arc, graph));
    }
  });
  const std::vector leads_out = flood(main, count, [&](Vertex state, const auto& visit) {
    for (const auto arc : boost::make_iterator_range(in_edges(state, graph))) {
      visit(source(arc, graph));
    }
  });

  const auto comes = [&](Side side) {
    return is_open[side] && is_reached[expansion.entry_of(side)];
  };
  const auto goes = [&](Side side) {
    return is_open[side] && std::ranges::any_of(expansion.moves_along(side), [&](const Move& move) {
             return leads_out[move.to];
           });
  };
  std::vector<bool> connected(is_open.size() / 2);
  for (ArcIndex edge = 0; edge < connected.size(); ++edge) {
    const Side forward = side_at(edge);
    connected[edge] =
        (comes(forward) || comes(forward + 1)) && (goes(forward) || goes(forward + 1));
  }
  return connected;
}

}  // namespace gpusssp::detail
