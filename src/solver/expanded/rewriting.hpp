#pragma once

// One plan, put to the inner engine in terms of states, and its answers put back.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "query/engine.hpp"
#include "solver/expanded/traffic.hpp"
#include "solver/expanded/tree_rows.hpp"
#include "solver/planner.hpp"

namespace gpusssp::detail::expanded {

template <Weight W>
void take_limits_of(const Plan<W>& outer, Plan<W>& inner) {
  inner.request.cutoff = outer.request.cutoff;
  inner.request.delta = outer.request.delta;
  inner.request.stop = outer.request.stop;
}

template <Weight W>
class Rewriting {
 public:
  /// `by_state` is room for `Roots`.
  Rewriting(const Plan<W>& plan, const Streets<W>& streets, Engine<W>& inner,
            std::span<Vertex> by_state)
      : plan_(plan), streets_(streets), inner_(inner), by_state_(by_state), ends_(plan, streets) {
    // An engine goes by its plan's searches, and only counts these sources.
    bare_ = {.sources = plan.query.sources, .targets = ends_.cells, .pairing = plan.query.pairing};
  }

  void answer_trees(const TakeAnswer<W>& take) {
    const bool wants_rows = plan_.gives.any() || plan_.query.arcs || !plan_.query.sums.empty();
    Query query = with_columns();
    query.reached_only = plan_.query.reached_only || (plan_.request.cutoff && !wants_rows);
    const std::vector values = streets_.at_ends(plan_.query.vertex_values);
    query.vertex_values = values;
    query.radii = plan_.query.radii;
    query.decays = plan_.query.decays;
    query.decay_rate = plan_.query.decay_rate;
    ask(query, plan_.gives.predecessors || query.arcs, [&](std::size_t search, Answer<W>& states) {
      if (ends_.is_stranded(search)) {
        states.select(std::vector(query.reached_only ? 0 : states.row_count, states.row_count));
        std::ranges::fill(states.totals, states.total = 0);
      }
      const Roots<W> roots(ends_.starts_of(search), by_state_);
      TreeRows<W>(plan_, streets_, roots, states).fill(query.reached_only, fresh_rows(states));
      take(std::move(rows_));
    });
  }

  Loads answer_targets(const TakeAnswer<W>& take) {
    Query query = with_columns();
    BestWays<W> ways(plan_, ends_);
    std::optional<Traffic<W>> traffic;
    if (!plan_.query.demand.empty()) {
      query.demand = send_demand(ways, traffic.emplace(plan_, streets_));
    }
    TargetRows<W> rows(plan_, streets_, ends_);
    const Loads loads = ask(query, false, [&](std::size_t search, const Answer<W>& cells) {
      const Roots<W> roots(ends_.starts_of(search), by_state_);
      ways.choose(search, cells.distances);
      rows.fill(search, ways, roots, cells, fresh_rows(cells));
      if (traffic) {
        traffic->follow(ways, roots, cells, ends_.last_stretches);
      }
      take(std::move(rows_));
    });
    return traffic ? std::move(*traffic).conclude(loads) : Loads();
  }

 private:
  /// With what the rows are made of, whether they are targets or vertices.
  Query with_columns() {
    const Query& outer = plan_.query;
    Query query = bare_;
    query.paths = outer.paths;
    query.arcs = outer.arcs;
    const bool needs_stretches =
        !outer.places.empty() && !(outer.sums.empty() && outer.demand.empty());
    query.nearest_sources =
        (plan_.gives.nearest_sources || needs_stretches) && ends_.has_choice_of_starts();
    query.sums = outer.sums;
    for (std::size_t column = 0; streets_.searches_moves && column < query.sums.size(); ++column) {
      std::vector<double>& values = columns_.emplace_back();
      values.reserve(streets_.expansion.moves().size());
      for (const Move& move : streets_.expansion.moves()) {
        values.push_back(streets_.share_of({move.side, 1}, outer.sums[column]));
      }
      query.sums[column] = values;
    }
    return query;
  }

  /// Only its distances tell by which side a place is reached, so places take a run for those.
  std::span<const double> send_demand(BestWays<W>& ways, Traffic<W>& traffic) {
    if (plan_.query.places.empty()) {
      traffic.send_all();
    } else {
      ask(bare_, false, [&](std::size_t search, const Answer<W>& cells) {
        ways.choose(search, cells.distances);
        traffic.send(ways, cells.row_count);
      });
    }
    return traffic.to_cells;
  }

  template <class Take>
  Loads ask(const Query& query, bool predecessors, const Take& take) {
    Plan<W> plan(query, inner_.network);
    take_limits_of(plan_, plan);
    plan.gives = {true, predecessors, query.nearest_sources};
    ends_.lay_out(plan);
    plan_outputs(plan);
    Conclusion<W> conclusion;
    std::size_t search = 0;
    inner_.answer(plan, [&](Answer<W>&& answer) { take(search++, answer); }, conclusion);
    return std::move(conclusion.loads);
  }

  Answer<W>& fresh_rows(const Answer<W>& inner) {
    rows_.clear();
    rows_.statistics = inner.statistics;
    return rows_;
  }

  const Plan<W>& plan_;
  Streets<W> streets_;
  Engine<W>& inner_;
  std::span<Vertex> by_state_;
  Ends<W> ends_;
  Query bare_;
  std::vector<std::vector<double>> columns_;
  Answer<W> rows_;
};

}  // namespace gpusssp::detail::expanded
