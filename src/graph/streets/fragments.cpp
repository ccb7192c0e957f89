#include "graph/streets/fragments.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "graph/components.hpp"

namespace gpusssp::detail {
namespace {

using StateArc = std::pair<Vertex, Vertex>;

constexpr std::size_t arcs_of_a_main_part = 1000;

std::vector<Vertex> main_states(std::span<const StateArc> arcs, const Expansion& expansion,
                                const std::vector<bool>& is_open) {
  const std::vector parts = strong_components(expansion.state_count(), arcs);
  std::vector<std::size_t> sizes(parts.size());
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

/// The states that can be reached, where each arc leads `from` one of its ends `to` the other.
std::vector<bool> flood(std::vector<Vertex> front, Vertex count, std::span<const StateArc> arcs,
                        Vertex StateArc::* from, Vertex StateArc::* to) {
  const Grouping leaving(count, arcs.size(), [&](std::size_t arc) { return arcs[arc].*from; });
  std::vector<bool> is_reached(count);
  for (const Vertex state : front) {
    is_reached[state] = true;
  }
  while (!front.empty()) {
    const Vertex state = front.back();
    front.pop_back();
    for (const std::size_t arc : leaving[state]) {
      if (const Vertex next = arcs[arc].*to; !is_reached[next]) {
        is_reached[next] = true;
        front.push_back(next);
      }
    }
  }
  return is_reached;
}

}  // namespace

std::vector<bool> connected_edges(const Expansion& expansion, const std::vector<bool>& is_open) {
  std::vector<StateArc> arcs;
  for (const Move& move : expansion.moves()) {
    if (move.side != no_arc && is_open[move.side]) {
      arcs.emplace_back(move.from, move.to);
    }
  }
  const Vertex count = expansion.state_count();
  const std::vector main = main_states(arcs, expansion, is_open);
  const std::vector is_reached = flood(main, count, arcs, &StateArc::first, &StateArc::second);
  const std::vector leads_out = flood(main, count, arcs, &StateArc::second, &StateArc::first);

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
