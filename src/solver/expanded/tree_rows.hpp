#pragma once

// From a tree of states to a row for each vertex, which is that of its end.

#include <cstddef>
#include <vector>

#include "solver/expanded/ends.hpp"

namespace gpusssp::detail::expanded {

template <Weight W>
class TreeRows {
 public:
  /// `states` has its distances, and its predecessors if the plan wants those or arcs.
  TreeRows(const Plan<W>& plan, const Streets<W>& streets, const Roots<W>& roots,
           const Answer<W>& states)
      : plan_(plan), streets_(streets), roots_(roots), states_(states) {}

  void fill(bool is_sparse, Answer<W>& rows) const {
    const Expansion& expansion = streets_.expansion;
    rows.totals = states_.totals;
    rows.total = states_.total;
    if (is_sparse) {
      for (std::size_t row = 0; row < states_.vertices.size(); ++row) {
        if (expansion.is_end(states_.vertices[row])) {
          add_row(row, states_.vertices[row], rows);
        }
      }
    } else {
      for (Vertex vertex = 0; vertex < plan_.network.vertex_count; ++vertex) {
        add_row(expansion.end_of(vertex), expansion.end_of(vertex), rows);
      }
    }
    if (!plan_.query.reached_only) {
      rows.row_count = plan_.network.vertex_count;
    }
    if (!is_sparse && plan_.gives.predecessors &&
        plan_.request.destination.predecessors == nullptr) {
      rows.arrivals = list_arrivals();
    }
  }

 private:
  struct LastStep {
    /// `no_vertex` if it comes from a place, or if there is none.
    Vertex state = no_vertex;
    Vertex from = no_vertex;
    ArcIndex edge = no_arc;
  };

  [[nodiscard]] LastStep last_step(std::size_t row, Vertex state) const {
    const Vertex before = states_.predecessors[row];
    if (before != no_vertex && !streets_.expansion.is_only_start(before)) {
      return {before, streets_.expansion.vertex_of(before),
              plan_.query.arcs ? streets_.edge_of(states_.arcs[row]) : no_arc};
    }
    if (before != no_vertex || states_.distances[row] == unreached<W> ||
        roots_[state].first.side == no_arc) {
      return {};
    }
    return {no_vertex, roots_[state].source,
            plan_.query.arcs ? roots_[state].first.side / 2 : no_arc};
  }

  void add_row(std::size_t row, Vertex state, Answer<W>& rows) const {
    const Query& query = plan_.query;
    const Distance<W> distance = states_.distances[row];
    const bool is_reached = distance != unreached<W>;
    ++rows.row_count;
    if (is_reached) {
      rows.summary += {1, distance, distance};
    }
    if (query.reached_only) {
      rows.vertices.push_back(streets_.expansion.vertex_of(state));
    }
    if (plan_.gives.distances) {
      rows.distances.push_back(distance);
    }
    if (plan_.gives.nearest_sources) {
      rows.nearest_sources.push_back(is_reached ? roots_.of_row(states_, row).source : no_vertex);
    }
    if (plan_.gives.predecessors) {
      rows.predecessors.push_back(last_step(row, state).from);
    }
    if (query.arcs) {
      rows.arcs.push_back(last_step(row, state).edge);
    }
    const Stretch first = is_reached ? roots_.of_row(states_, row).first : Stretch();
    for (std::size_t column = 0; column < query.sums.size(); ++column) {
      rows.sums.push_back(states_.sums[(row * query.sums.size()) + column] +
                          streets_.share_of(first, query.sums[column]));
    }
  }

  /// The ends, and after them what else lies on the way to one.
  [[nodiscard]] std::vector<Arrival> list_arrivals() const {
    const Expansion& expansion = streets_.expansion;
    std::vector<Arrival> arrivals;
    std::vector<Vertex> listed;
    std::vector<Vertex> numbers(expansion.state_count(), no_vertex);
    const auto list = [&](Vertex state, Vertex vertex) {
      listed.push_back(state);
      arrivals.push_back({vertex});
      return static_cast<Vertex>(listed.size() - 1);
    };
    for (Vertex vertex = 0; vertex < plan_.network.vertex_count; ++vertex) {
      const Vertex end = expansion.end_of(vertex);
      numbers[end] = list(end, states_.distances[end] == unreached<W> ? no_vertex : vertex);
    }
    for (std::size_t number = 0; number < listed.size(); ++number) {
      const Vertex state = listed[number];
      const LastStep step = state == no_vertex ? LastStep() : last_step(state, state);
      if (step.from == no_vertex) {
        continue;
      }
      Vertex previous = step.state == no_vertex ? no_vertex : numbers[step.state];
      previous = previous == no_vertex ? list(step.state, step.from) : previous;
      if (step.state != no_vertex) {
        numbers[step.state] = previous;
      }
      arrivals[number] = {arrivals[number].vertex, previous, step.edge};
    }
    return arrivals;
  }

  const Plan<W>& plan_;
  Streets<W> streets_;
  const Roots<W>& roots_;
  const Answer<W>& states_;
};

}  // namespace gpusssp::detail::expanded
