#include "graph/streets/expansion.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include <gpusssp/error.hpp>

#include "support/memory.hpp"

namespace gpusssp::detail {
namespace {

using Row = std::vector<Side>;

constexpr double banned = std::numeric_limits<double>::infinity();

/// The rows that the restrictions ban, as searches meet them.
std::set<Row> banned_rows(const Sides& sides, std::span<const Restriction> restrictions,
                          bool reverse) {
  std::set<Row> rows;
  std::set<Row> allowed;
  for (const Restriction& restriction : restrictions) {
    (restriction.is_only ? allowed : rows).insert(restriction.sides);
  }
  const Grouping turned_back(reverse ? sides.vertex_count : 0, sides.count(),
                             [&](Side side) { return sides.heads[side]; });
  for (Row row : allowed) {
    const Side last = row.back();
    for (const Side other :
         reverse ? turned_back[sides.heads[last]] : sides.leaving[sides.tails[last]]) {
      row.back() = other;
      if (!allowed.contains(row)) {
        rows.insert(row);
      }
    }
  }
  if (!reverse) {
    return rows;
  }
  std::set<Row> reversed;
  for (const Row& row : rows) {
    reversed.emplace(row.rbegin(), row.rend());
  }
  return reversed;
}

}  // namespace

class Expansion::Builder {
 public:
  Builder(Expansion& made, const Turns& turns, std::span<const Vertex> zones, bool reverse)
      : made_(made),
        sides_(made.sides),
        costs_(turns.costs),
        from_(reverse ? &TurnCost::to : &TurnCost::from),
        to_(reverse ? &TurnCost::from : &TurnCost::to),
        costs_from_(sides_.count(), costs_.size(),
                    [&](std::size_t turn) { return costs_[turn].*from_; }),
        bans_(banned_rows(sides_, turns.restrictions, reverse)),
        is_zone_(sides_.vertex_count),
        is_local_(sides_.count()),
        is_ruled_(sides_.count()),
        leads_into_ban_(sides_.count()) {
    const auto rule_all_from = [&](Vertex vertex) {
      for (const Side side : sides_.leaving[vertex]) {
        is_ruled_[side] = true;
      }
    };
    for (const Vertex zone : zones) {
      is_zone_[zone] = true;
      rule_all_from(zone);
    }
    for (const Side side : turns.destination_only) {
      is_local_[side] = is_ruled_[side] = true;
      rule_all_from(sides_.heads[side]);
    }
    for (const TurnCost& turn : costs_) {
      is_ruled_[turn.*to_] = is_ruled_[turn.*to_] || turn.cost > 0;
    }
    for (const Row& row : bans_) {
      is_ruled_[row.back()] = true;
      for (auto first = row.begin(); first + 1 != row.end(); ++first) {
        leads_into_ban_[*first] = true;
        if (first != row.begin()) {
          long_states_.emplace(Row(first, row.end()), no_vertex);
        }
      }
    }
  }

  void add_states() {
    made_.entries_.assign(sides_.count(), no_vertex);
    for (Vertex vertex = 0; vertex < sides_.vertex_count; ++vertex) {
      const Vertex end = add_state(vertex, {});
      made_.first_states_.push_back(end);
      for (const Side side : sides_.leaving[vertex]) {
        made_.entries_[side] = is_ruled_[side] ? add_state(vertex, {side}) : end;
        for (auto state = leads_into_ban_[side] ? long_states_.lower_bound({side})
                                                : long_states_.end();
             state != long_states_.end() && state->first.front() == side; ++state) {
          state->second = add_state(vertex, {side, &state->first});
        }
      }
      if (futures_.size() > end + 1) {
        add_state(vertex, {});
      }
    }
    made_.first_states_.push_back(static_cast<Vertex>(futures_.size()));
  }

  void add_moves() {
    reserve_moves();
    for (Side side = 0; side < sides_.count(); ++side) {
      made_.first_moves_.push_back(made_.moves_.size());
      for (const Vertex to : states_after(side)) {
        add_move(side, to);
      }
    }
    made_.first_moves_.push_back(made_.moves_.size());
    for (Vertex state = 0; state < made_.state_count(); ++state) {
      if (const Vertex start = made_.start_of(made_.vertex_of(state)); start != state) {
        made_.moves_.push_back({start, state, no_arc, 0});
      }
    }
  }

 private:
  /// What a state is bound to.
  struct Future {
    Side next = no_arc;
    /// If it is bound to more than the next side, all of them.
    const Row* row = nullptr;
    /// It goes on by destination-only arcs, and later by another.
    bool must_have_begun = false;
  };

  /// A state before a destination-only arc is followed by its twin that `must_have_begun`.
  Vertex add_state(Vertex vertex, Future future) {
    if (futures_.size() + 2 >= no_vertex) {
      throw InputError("with its turns, this network is too large for 32-bit vertices");
    }
    const auto state = static_cast<Vertex>(futures_.size());
    const bool has_twin = future.next != no_arc && is_local_[future.next];
    futures_.resize(futures_.size() + (has_twin ? 2 : 1), future);
    futures_.back().must_have_begun = has_twin;
    made_.vertices_.resize(futures_.size(), vertex);
    return state;
  }

  [[nodiscard]] std::ranges::iota_view<Vertex, Vertex> states_after(Side side) const {
    if (!sides_.has(side)) {
      return {};
    }
    const Vertex head = sides_.heads[side];
    const Vertex end = made_.end_of(head);
    return std::views::iota(end,
                            is_zone_[head] ? end + 1 : std::max(made_.start_of(head), end + 1));
  }

  void reserve_moves() {
    std::size_t most = futures_.size();
    for (Side side = 0; side < sides_.count(); ++side) {
      most += states_after(side).size();
    }
    require_host_memory(static_cast<double>(most) * sizeof(Move), "a network with these turns");
    made_.moves_.reserve(most);
  }

  void add_move(Side side, Vertex to) {
    const Future& future = futures_[to];
    double cost = future.must_have_begun && !is_local_[side] ? banned : 0;
    for (const std::size_t turn : costs_from_[side]) {
      cost += costs_[turn].*to_ == future.next ? costs_[turn].cost : 0;
    }
    Vertex from = made_.entries_[side];
    if (leads_into_ban_[side] && future.next != no_arc) {
      Row row{side};
      for (const Side later : future.row == nullptr ? Row{future.next} : *future.row) {
        row.push_back(later);
        cost += bans_.contains(row) ? banned : 0;
        const auto longer = long_states_.find(row);
        from = longer == long_states_.end() ? from : longer->second;
      }
    }
    const bool leaves_local_arcs =
        future.must_have_begun || (future.next != no_arc && !is_local_[future.next]);
    if (std::isfinite(cost)) {
      made_.moves_.push_back(
          {from + (is_local_[side] && leaves_local_arcs ? 1 : 0), to, side, cost});
    }
  }

  Expansion& made_;
  const Sides& sides_;
  std::span<const TurnCost> costs_;
  /// A turn's sides as searches meet them.
  Side TurnCost::* from_;
  Side TurnCost::* to_;
  Grouping costs_from_;
  std::set<Row> bans_;
  std::vector<bool> is_zone_;
  std::vector<bool> is_local_;
  /// What it costs to enter the side depends on where one comes from.
  std::vector<bool> is_ruled_;
  std::vector<bool> leads_into_ban_;
  /// For each ending of a banned row that has two sides or more.
  std::map<Row, Vertex> long_states_;
  std::vector<Future> futures_;
};

Expansion::Expansion(Sides arcs, const Turns& turns, std::span<const Vertex> zones, bool reverse)
    : sides(std::move(arcs)) {
  Builder builder(*this, turns, zones, reverse);
  builder.add_states();
  builder.add_moves();
}

}  // namespace gpusssp::detail
