#pragma once

// The states at which a query's searches begin and end. A vertex has one for each. A place lies
// part way along some sides: a search leaves it by each move along these, and comes to it from the
// entry of each.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <ranges>
#include <span>
#include <tuple>
#include <vector>

#include "query/plan.hpp"
#include "solver/expanded/streets.hpp"

namespace gpusssp::detail::expanded {

/// Where a source or target is: at a vertex, or else on sides, each with the share before it.
struct Position {
  Vertex vertex = no_vertex;
  std::vector<Stretch> sides{};
};

/// Whether the side, as searches follow it, has the bends of the edge, or `is_against` them.
template <Weight W>
[[nodiscard]] bool runs_along(Side side, ArcIndex edge, bool is_against,
                              const Streets<W>& streets) {
  const Geometry& geometry = *streets.graph.geometry();
  const std::span bends = geometry.bends_of(side / 2);
  const bool is_turned = ((side % 2 != 0) != streets.reverse) != is_against;
  return is_turned ? std::ranges::equal(bends | std::views::reverse, geometry.bends_of(edge))
                   : side / 2 == edge || std::ranges::equal(bends, geometry.bends_of(edge));
}

/// A place is also on each edge that has the very course of its own, as a street has that is listed
/// once for each direction.
template <Weight W>
[[nodiscard]] Position position_of(const Landing& landing, const Streets<W>& streets) {
  const Sides& sides = streets.expansion.sides;
  if (landing.edge >= streets.graph.edge_count() || std::isnan(landing.fraction) ||
      landing.fraction < 0 || landing.fraction > 1) {
    throw InputError(concat("a place lies at ", landing.fraction, " of edge ", landing.edge,
                            ", which is not on the graph"));
  }
  auto [tail, head] = sides.ends_of(landing.edge);
  if (streets.reverse) {
    std::swap(tail, head);
  }
  if (landing.fraction == 0 || landing.fraction == 1) {
    return {landing.fraction == 0 ? tail : head};
  }
  Position position;
  for (const bool is_against : {false, true}) {
    const auto [from, to] = is_against ? std::pair(head, tail) : std::pair(tail, head);
    for (const Side side : sides.leaving[from]) {
      if (sides.heads[side] == to && runs_along(side, landing.edge, is_against, streets)) {
        position.sides.push_back({side, is_against ? 1 - landing.fraction : landing.fraction});
      }
    }
  }
  return position;
}

template <Weight W>
struct Start {
  Vertex state;
  Distance<W> distance;
  /// As the query calls it.
  Vertex source;
  Stretch first{};
  double turn_cost = 0;
};

/// The inner engine's searches, one for each of a plan's. Their targets are called *cells*.
template <Weight W>
class Ends {
 public:
  Ends(const Plan<W>& plan, const Streets<W>& streets)
      : plan_(plan), streets_(streets), shares_targets_(plan.query.pairing != Pairing::pairs) {
    for (const Landing& landing : plan.query.places) {
      places_.push_back(position_of(landing, streets));
    }
    for (const Search& search : plan.searches) {
      add_starts(search.sources);
      if (!shares_targets_ || first_rows_.size() == 1) {
        std::ranges::for_each(search.targets, std::bind_front(&Ends::add_cells, this));
      }
      first_rows_.push_back(first_cells.size() - 1);
    }
    std::ranges::sort(cells_by_side_);
  }

  /// Tells the inner plan.
  void lay_out(Plan<W>& inner) const {
    for (std::size_t search = 0; search < plan_.searches.size(); ++search) {
      const std::size_t first = first_starts_[search];
      const auto [begin, end] = cells_of(search);
      inner.searches.push_back(
          {std::span(sources_).subspan(first, first_starts_[search + 1] - first),
           std::span(cells).subspan(begin, end - begin)});
    }
    if (std::ranges::any_of(distances_, [](Distance<W> distance) { return distance != 0; })) {
      inner.request.starting_costs = distances_;
    }
  }

  /// In the order of their states.
  [[nodiscard]] std::span<const Start<W>> starts_of(std::size_t search) const {
    return std::span(starts_).subspan(first_starts_[search],
                                      first_starts_[search + 1] - first_starts_[search]);
  }
  [[nodiscard]] bool has_choice_of_starts() const { return starts_.size() > plan_.searches.size(); }
  /// Its sources lead nowhere within the cutoff, so what the engine finds for it means nothing.
  [[nodiscard]] bool is_stranded(std::size_t search) const {
    return starts_of(search).front().source == no_vertex;
  }
  /// Of its first target, in `first_cells`.
  [[nodiscard]] std::size_t first_row_of(std::size_t search) const {
    return shares_targets_ ? 0 : first_rows_[search];
  }
  [[nodiscard]] std::pair<std::size_t, std::size_t> cells_of(std::size_t search) const {
    return {first_cells[first_row_of(search)], first_cells[first_rows_[search + 1]]};
  }

  /// Calls `visit(row, source, stretch, distance)` for each way from a source of the search to one
  /// of its targets that stays on one side, and so meets no state.
  template <class Visit>
  void for_each_direct_way(std::size_t search, const Visit& visit) const {
    const auto [begin, end] = cells_of(search);
    for (const Vertex source : plan_.searches[search].sources) {
      for (const auto [side, before] : sides_of(source)) {
        for (auto on_side = std::ranges::lower_bound(cells_by_side_, std::pair(side, begin));
             on_side != cells_by_side_.end() && *on_side < std::pair(side, end); ++on_side) {
          const double after = last_stretches[on_side->second].share;
          const bool is_there = std::abs(after - before) < rounding_share;
          if (is_there || (after > before && streets_.weights.is_open(side))) {
            const auto row = std::ranges::upper_bound(first_cells, on_side->second) - 1;
            visit(row - first_cells.begin() - first_row_of(search), source,
                  is_there ? Stretch() : Stretch{side, after - before},
                  is_there
                      ? 0
                      : streets_.weights.up_to(side, after) - streets_.weights.up_to(side, before));
          }
        }
      }
    }
  }

  /// For each target of each search, or of all if they share them, and one more.
  std::vector<std::size_t> first_cells{0};
  /// For each cell its state, and what is left from there to the target.
  std::vector<Vertex> cells;
  std::vector<Stretch> last_stretches;
  std::vector<Distance<W>> last_distances;

 private:
  /// A place that was projected or snapped once more lands this near to itself, and on a one-way
  /// street must not lie a drive round the block away.
  static constexpr double rounding_share = 1e-8;

  [[nodiscard]] Vertex vertex_of(Vertex id) const {
    const Vertex count = plan_.network.vertex_count;
    return id < count ? id : places_[id - count].vertex;
  }
  [[nodiscard]] std::span<const Stretch> sides_of(Vertex id) const {
    const Vertex count = plan_.network.vertex_count;
    return id < count ? std::span<const Stretch>() : places_[id - count].sides;
  }

  void add_starts(std::span<const Vertex> sources) {
    const std::size_t first = starts_.size();
    for (const Vertex source : sources) {
      if (vertex_of(source) != no_vertex) {
        starts_.push_back({streets_.expansion.start_of(vertex_of(source)), 0, source});
      }
      for (const Stretch& before : sides_of(source)) {
        add_starts_along(before, source);
      }
    }
    if (starts_.size() == first) {
      starts_.push_back({0, 0, no_vertex});
    }
    const std::span own = std::span(starts_).subspan(first);
    std::ranges::sort(own, {}, [](const Start<W>& start) {
      return std::tie(start.state, start.distance, start.source, start.first.side);
    });
    starts_.resize(starts_.size() - std::ranges::unique(own, {}, &Start<W>::state).size());
    for (const Start<W>& start : std::span(starts_).subspan(first)) {
      sources_.push_back(start.state);
      distances_.push_back(start.distance);
    }
    first_starts_.push_back(starts_.size());
  }

  void add_starts_along(Stretch before, Vertex source) {
    const SideWeights<W>& weights = streets_.weights;
    if (!weights.is_open(before.side)) {
      return;
    }
    const Distance<W> rest = weights[before.side] - weights.up_to(before.side, before.share);
    for (const Move& move : streets_.expansion.moves_along(before.side)) {
      const Distance<W> distance = extend<W>(rest, static_cast<Distance<W>>(move.turn_cost));
      if (distance <= plan_.request.cutoff.value_or(unreached<W>)) {
        starts_.push_back(
            {move.to, distance, source, {before.side, 1 - before.share}, move.turn_cost});
      }
    }
  }

  void add_cells(Vertex target) {
    const auto add = [&](Vertex state, Stretch last, Distance<W> distance) {
      cells.push_back(state);
      last_stretches.push_back(last);
      last_distances.push_back(distance);
    };
    if (vertex_of(target) != no_vertex) {
      add(streets_.expansion.end_of(vertex_of(target)), {}, 0);
    }
    for (const Stretch& last : sides_of(target)) {
      cells_by_side_.emplace_back(last.side, cells.size());
      const SideWeights<W>& weights = streets_.weights;
      add(streets_.expansion.entry_of(last.side), last,
          weights.is_open(last.side) ? weights.up_to(last.side, last.share) : unreached<W>);
    }
    first_cells.push_back(cells.size());
  }

  const Plan<W>& plan_;
  Streets<W> streets_;
  bool shares_targets_;
  std::vector<Position> places_;
  std::vector<Start<W>> starts_;
  std::vector<Vertex> sources_;
  std::vector<Distance<W>> distances_;
  std::vector<std::size_t> first_starts_{0};
  std::vector<std::size_t> first_rows_{0};
  std::vector<std::pair<Side, std::size_t>> cells_by_side_;
};

/// Tells from which start a path comes, by the state at its root.
template <Weight W>
class Roots {
 public:
  /// `by_state` has room for each state, and outlasts queries so that a small one stays small.
  Roots(std::span<const Start<W>> starts, std::span<Vertex> by_state)
      : starts_(starts), by_state_(by_state) {
    for (Vertex index = 0; index < starts.size(); ++index) {
      by_state[starts[index].state] = index;
    }
  }

  [[nodiscard]] const Start<W>& operator[](Vertex state) const { return starts_[by_state_[state]]; }
  /// Of a row that is reached. An answer lacks its nearest sources where they would tell nothing.
  [[nodiscard]] const Start<W>& of_row(const Answer<W>& answer, std::size_t row) const {
    return answer.nearest_sources.empty() ? starts_.front() : (*this)[answer.nearest_sources[row]];
  }

 private:
  std::span<const Start<W>> starts_;
  std::span<const Vertex> by_state_;
};

}  // namespace gpusssp::detail::expanded
