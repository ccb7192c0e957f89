#pragma once

// A network with turns as a plain graph, whose paths are the legal ones, each of them once.
//
// Its vertices are *states*. Each stands at a vertex of the network, and is bound to go on by
// certain arcs: by as many as it takes to know what the rules say to any arc before them. The
// states are those of an Aho-Corasick automaton that reads a path from its end. That way round, a
// target on an arc is one state, and what multiplies is the sources, which cost a search next to
// nothing.
//
// Each vertex has an *end*, the state that is bound to nothing. Arcs that no rule leads into leave
// from there, so a vertex without rules stays one vertex. One with rules also has a *start*, which
// leads to all its states at no cost.

#include <cstddef>
#include <span>
#include <vector>

#include <gpusssp/turns.hpp>

#include "graph/streets/sides.hpp"

namespace gpusssp::detail {

/// An arc between states: along a side, and through the turn at its head.
struct Move {
  Vertex from;
  Vertex to;
  /// `no_arc` from a start.
  Side side;
  double turn_cost;
};

class Expansion {
 public:
  /// `arcs` are turned round if `reverse` is set. No path passes one of the `zones`.
  Expansion(Sides arcs, const Turns& turns, std::span<const Vertex> zones, bool reverse);

  [[nodiscard]] Vertex state_count() const { return first_states_.back(); }
  /// Both rise with the vertex.
  [[nodiscard]] Vertex end_of(Vertex vertex) const { return first_states_[vertex]; }
  [[nodiscard]] Vertex start_of(Vertex vertex) const { return first_states_[vertex + 1] - 1; }
  [[nodiscard]] Vertex vertex_of(Vertex state) const { return vertices_[state]; }
  [[nodiscard]] bool is_end(Vertex state) const { return state == end_of(vertex_of(state)); }
  /// Such a state is no step of a path.
  [[nodiscard]] bool is_only_start(Vertex state) const {
    return state == start_of(vertex_of(state)) && !is_end(state);
  }
  /// From which a path takes this side and then ends.
  [[nodiscard]] Vertex entry_of(Side side) const { return entries_[side]; }

  /// In the order of their sides.
  [[nodiscard]] std::span<const Move> moves() const { return moves_; }
  [[nodiscard]] std::span<const Move> moves_along(Side side) const {
    return moves().subspan(first_moves_[side], first_moves_[side + 1] - first_moves_[side]);
  }

  Sides sides;

 private:
  class Builder;

  std::vector<Vertex> first_states_;
  std::vector<Vertex> vertices_;
  std::vector<Vertex> entries_;
  std::vector<std::size_t> first_moves_;
  std::vector<Move> moves_;
};

}  // namespace gpusssp::detail
