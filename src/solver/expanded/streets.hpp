#pragma once

// What the host knows of a network whose engine searches its states.

#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <gpusssp/query.hpp>

#include "graph/streets/expansion.hpp"
#include "graph/weight_update.hpp"
#include "query/arithmetic.hpp"

namespace gpusssp::detail::expanded {

/// The weights and closures in force, for each side.
template <Weight W>
class SideWeights {
 public:
  explicit SideWeights(const Graph<W>& graph)
      : order_{.edge_count = graph.edge_count()},
        weights_(2 * graph.edge_count()),
        closures_(weights_.size(), absent) {
    const ArcOrderView order = graph.arc_order()->view();
    for (ArcIndex slot = 0; slot < graph.arc_count(); ++slot) {
      weights_[order.side_of(slot)] = graph.weights()[slot];
      closures_[order.side_of(slot)] = 0;
    }
    for (const ClosedArc& arc : graph.arc_order()->closed) {
      closures_[arc.side] = Closure::infinite;
    }
  }

  /// Its arrays are in host memory.
  void update(const NewWeights<W>& given) {
    const WeightUpdate<W> update{{given.weights.data(), given.weights.size()},
                                 {given.closed.data(), given.closed.size()},
                                 {given.infinite.data(), given.infinite.size()}};
    ArcOrderView order = order_;
    for (Side side = 0; side < weights_.size(); ++side) {
      order.sides = &side;
      if (closures_[side] != absent && !update.apply(order, 0, weights_[side], closures_[side])) {
        refuse_weight(side / 2);
      }
    }
  }

  [[nodiscard]] bool is_open(Side side) const { return closures_[side] == 0; }
  [[nodiscard]] W operator[](Side side) const { return weights_[side]; }

  /// The weight from the side's tail up to this fraction of it. Integers are rounded.
  [[nodiscard]] Distance<W> up_to(Side side, double fraction) const {
    const long double exact = static_cast<long double>(weights_[side]) * fraction;
    return static_cast<Distance<W>>(std::is_integral_v<W> ? std::round(exact) : exact);
  }

  /// Of each move, with its turn; `infinite` marks those that are closed.
  void weigh(std::span<const Move> moves, Edges<W>& edges) const {
    edges.weights.assign(moves.size(), 0);
    edges.infinite.assign(moves.size(), 0);
    for (std::size_t index = 0; index < moves.size() && moves[index].side != no_arc; ++index) {
      const Move& move = moves[index];
      if (!is_open(move.side)) {
        edges.infinite[index] = 1;
      } else if (move.turn_cost == 0 ||
                 move.turn_cost <= static_cast<long double>(std::numeric_limits<W>::max() -
                                                            weights_[move.side])) {
        edges.weights[index] = weights_[move.side] + static_cast<W>(move.turn_cost);
      } else {
        throw InputError(concat("with the turn after it, the weight of arc ", move.side / 2,
                                " is too large for its type"));
      }
    }
  }

 private:
  static constexpr std::uint8_t absent = 0xFF;

  ArcOrderView order_;
  std::vector<W> weights_;
  std::vector<std::uint8_t> closures_;
};

/// A part of a side, before a search's first state or after its last.
struct Stretch {
  /// `no_arc` at a vertex, where there is none.
  Side side = no_arc;
  double share = 0;
};

template <Weight W>
struct Streets {
  const Graph<W>& graph;
  const Expansion& expansion;
  const SideWeights<W>& weights;
  /// Searches follow the arcs backwards, and so does the expansion.
  bool reverse;
  /// The inner engine's arcs are the moves. Without rules it has the graph itself instead.
  bool searches_moves;

  /// Of an arc of the inner engine's, which does not leave a start.
  [[nodiscard]] ArcIndex edge_of(ArcIndex arc) const {
    return searches_moves ? expansion.moves()[arc].side / 2 : arc;
  }
  /// From columns with a value for each vertex to such with one for each state.
  [[nodiscard]] std::vector<double> at_ends(std::span<const double> columns) const {
    const Vertex count = graph.vertex_count();
    std::vector<double> values(columns.size() / count * expansion.state_count());
    for (std::size_t index = 0; index < columns.size(); ++index) {
      values[(index / count * expansion.state_count()) +
             expansion.end_of(static_cast<Vertex>(index % count))] = columns[index];
    }
    return values;
  }
  /// Of a column with one or two values for each edge.
  [[nodiscard]] double share_of(Stretch stretch, const Numbers& column) const {
    const ArcOrderView order{.edge_count = expansion.sides.count() / 2};
    return stretch.side == no_arc
               ? 0
               : stretch.share * column[order.index_among(column.size(), stretch.side)];
  }
};

}  // namespace gpusssp::detail::expanded
