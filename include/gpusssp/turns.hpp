#pragma once

// Rules on which arc may follow which, and at what cost. A turn that no rule names is free.

#include <vector>

#include <gpusssp/types.hpp>

namespace gpusssp {

/// One direction of an edge: twice the edge's position, and one more if it leads backward.
using Side = ArcIndex;

/// From one arc straight on to the next.
struct TurnCost {
  Side from;
  Side to;
  /// In the units of the weights; infinity bans the turn. Costs of one turn add up.
  double cost;
};

/// The same as a planner's table has it. It holds for all arcs between these vertices.
struct VertexTurn {
  Vertex from;
  Vertex via;
  Vertex to;
  double cost;
};

/// On two or more arcs in a row.
struct Restriction {
  std::vector<Side> sides;
  /// Otherwise the row is banned. With this, whoever has taken all but its last arc, and goes on,
  /// must take the last, or that of another such rule with the same beginning.
  bool is_only = false;
};

struct Turns {
  std::vector<TurnCost> costs{};
  std::vector<Restriction> restrictions{};
  /// Arcs that are not for through traffic. A path may begin with a run of them and end with one,
  /// but takes none between two other arcs.
  std::vector<Side> destination_only{};

  [[nodiscard]] bool empty() const {
    return costs.empty() && restrictions.empty() && destination_only.empty();
  }
};

}  // namespace gpusssp
