// Checking turn rules, and giving them to a graph.

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <limits>
#include <string>
#include <utility>

#include <gpusssp/error.hpp>
#include <gpusssp/graph.hpp>

#include "graph/checks.hpp"
#include "graph/streets/sides.hpp"
#include "support/instantiate.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace {

using detail::concat;
using detail::Sides;

void check_row(const Sides& sides, std::span<const Side> row) {
  const auto name = [](Side side) {
    return concat("edge ", side / 2, side % 2 == 0 ? " forward" : " backward");
  };
  for (std::size_t index = 0; index < row.size(); ++index) {
    if (!sides.has(row[index])) {
      throw InputError(concat("a turn takes ", name(row[index]), ", which the graph lacks"));
    }
    if (index > 0 && sides.heads[row[index - 1]] != sides.tails[row[index]]) {
      throw InputError(concat("a turn leads from ", name(row[index - 1]), " to ", name(row[index]),
                              ", but these do not meet"));
    }
  }
}

/// Null if nothing is.
template <Weight W>
const char* wrong_with(double cost) {
  if (std::isnan(cost) || cost < 0) {
    return "a cost must be zero or more, or infinite for a ban";
  }
  if (std::isfinite(cost) && cost >= static_cast<double>(std::numeric_limits<W>::max())) {
    return "that is too much for the type of the weights";
  }
  return std::is_integral_v<W> && cost != std::floor(cost)
             ? "the weights are integers, and would have to be reals for that"
             : nullptr;
}

template <class T>
void prepend(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.begin(), more.begin(), more.end());
}

}  // namespace

template <Weight W>
Graph<W> Graph<W>::with_turns(Turns turns) const {
  if (turns.empty()) {
    return *this;
  }
  const Sides sides(*this);
  for (const TurnCost& turn : turns.costs) {
    check_row(sides, std::array{turn.from, turn.to});
    if (const char* fault = wrong_with<W>(turn.cost)) {
      throw InputError(concat("the turn ", label(sides.tails[turn.from]), ", ",
                              label(sides.tails[turn.to]), ", ", label(sides.heads[turn.to]),
                              " costs ", turn.cost, "; ", fault));
    }
  }
  for (const Restriction& restriction : turns.restrictions) {
    if (restriction.sides.size() < 2) {
      throw InputError("a turn restriction needs at least two arcs");
    }
    check_row(sides, restriction.sides);
  }
  for (const Side& side : turns.destination_only) {
    check_row(sides, {&side, 1});
  }
  if (turns_) {
    prepend(turns.costs, turns_->costs);
    prepend(turns.restrictions, turns_->restrictions);
    prepend(turns.destination_only, turns_->destination_only);
  }
  Graph ruled = *this;
  ruled.turns_ = std::make_shared<const Turns>(std::move(turns));
  return ruled;
}

template <Weight W>
Graph<W> Graph<W>::with_turns(std::span<const VertexTurn> turns) const {
  const Sides sides(*this);
  const auto name = [&](const VertexTurn& turn) {
    return concat("the turn ", label(turn.from), ", ", label(turn.via), ", ", label(turn.to));
  };
  const auto between = [&](Vertex tail, Vertex head, const VertexTurn& turn) {
    std::vector<Side> found;
    std::ranges::copy_if(sides.leaving[tail], std::back_inserter(found),
                         [&](Side side) { return sides.heads[side] == head; });
    if (found.empty()) {
      throw InputError(concat(name(turn), " needs an arc from ", label(tail), " to ", label(head),
                              ", which the graph lacks"));
    }
    return found;
  };
  const auto vertices_of = [](const VertexTurn& turn) {
    return std::array{turn.from, turn.via, turn.to};
  };
  std::vector sorted(turns.begin(), turns.end());
  std::ranges::sort(sorted, {}, vertices_of);
  Turns rules;
  const VertexTurn* last = nullptr;
  for (const VertexTurn& turn : sorted) {
    for (const Vertex vertex : vertices_of(turn)) {
      detail::check_vertex(vertex, vertex_count(), "a turn's vertex");
    }
    // A row that a table repeats must not cost twice.
    if (last != nullptr && vertices_of(*last) == vertices_of(turn)) {
      if (last->cost != turn.cost) {
        throw InputError(concat(name(turn), " has two costs, ", last->cost, " and ", turn.cost));
      }
      continue;
    }
    last = &turn;
    for (const Side from : between(turn.from, turn.via, turn)) {
      for (const Side to : between(turn.via, turn.to, turn)) {
        rules.costs.push_back({from, to, turn.cost});
      }
    }
  }
  return with_turns(std::move(rules));
}

#define GPUSSSP_INSTANTIATE(W)                         \
  template Graph<W> Graph<W>::with_turns(Turns) const; \
  template Graph<W> Graph<W>::with_turns(std::span<const VertexTurn>) const;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
