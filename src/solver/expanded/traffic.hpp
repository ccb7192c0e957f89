#pragma once

// A query's demand on its way through the inner engine.

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "solver/expanded/target_rows.hpp"

namespace gpusssp::detail::expanded {

template <Weight W>
class Traffic {
 public:
  Traffic(const Plan<W>& plan, const Streets<W>& streets)
      : plan_(plan), streets_(streets), by_side_(streets.expansion.sides.count()) {}

  /// The demand for the cells of all searches, where each row has just one.
  void send_all() {
    for (std::size_t row = 0; row < plan_.query.demand.size(); ++row) {
      to_cells.push_back(amount_of(row));
    }
  }

  /// Otherwise each search in turn adds its own, which goes to the cell that is best.
  void send(const BestWays<W>& ways, std::size_t cell_count) {
    const std::size_t first = to_cells.size();
    to_cells.resize(first + cell_count);
    for (std::size_t row = 0; row < ways.distances.size(); ++row, ++rows_sent_) {
      if (ways.reaches(row) && !ways.is_direct(row)) {
        to_cells[first + ways.cell(row)] = amount_of(rows_sent_);
      }
    }
  }

  /// Notes what the next search's demand does outside the engine. A stretch carries it in full.
  void follow(const BestWays<W>& ways, const Roots<W>& roots, const Answer<W>& cells,
              std::span<const Stretch> last_stretches) {
    for (std::size_t row = 0; row < ways.distances.size(); ++row, ++rows_followed_) {
      if (ways.is_direct(row)) {
        carry(ways.direct(row).stretch.side, amount_of(rows_followed_), 0);
      } else if (!ways.reaches(row) && amount_of(rows_followed_) > 0) {
        loads_.unserved.push_back(plan_.place_of(rows_followed_));
      }
    }
    for (std::size_t cell = 0; cell < cells.row_count; ++cell) {
      if (const double amount = to_cells[cells_followed_++];
          cells.distances[cell] != unreached<W>) {
        const Start<W>& start = roots.of_row(cells, cell);
        carry(start.first.side, amount, start.turn_cost);
        carry(last_stretches[ways.first_cell + cell].side, amount, 0);
      }
    }
  }

  [[nodiscard]] Loads conclude(const Loads& inner) && {
    for (ArcIndex arc = 0; arc < inner.arcs.size(); ++arc) {
      if (streets_.searches_moves) {
        const Move& move = streets_.expansion.moves()[arc];
        carry(move.side, inner.arcs[arc], move.turn_cost);
      } else if (inner.each_way.empty()) {
        carry(side_at(arc), inner.arcs[arc], 0);
      } else {
        carry(side_at(arc), inner.each_way[side_at(arc)], 0);
        carry(side_at(arc, true), inner.each_way[side_at(arc, true)], 0);
      }
    }
    for (Side side = 0; side < by_side_.size(); side += 2) {
      loads_.arcs.push_back(by_side_[side] + by_side_[side + 1]);
    }
    if (streets_.graph.is_two_way()) {
      loads_.each_way = std::move(by_side_);
    }
    std::ranges::sort(loads_.unserved);
    return std::move(loads_);
  }

  std::vector<double> to_cells;

 private:
  [[nodiscard]] double amount_of(std::size_t row) const {
    return plan_.query.demand[plan_.place_of(row)];
  }

  void carry(Side side, double amount, double turn_cost) {
    if (side != no_arc) {
      by_side_[side] += amount;
      loads_.turn_cost += amount * turn_cost;
    }
  }

  const Plan<W>& plan_;
  Streets<W> streets_;
  std::vector<double> by_side_;
  Loads loads_;
  std::size_t rows_sent_ = 0;
  std::size_t rows_followed_ = 0;
  std::size_t cells_followed_ = 0;
};

}  // namespace gpusssp::detail::expanded
