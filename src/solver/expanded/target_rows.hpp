#pragma once

// From the cells of a search to a row for each of its targets.

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "solver/expanded/ends.hpp"

namespace gpusssp::detail::expanded {

/// The best way to each target of one search.
template <Weight W>
class BestWays {
 public:
  /// One that meets no state.
  struct Direct {
    Vertex source = no_vertex;
    Stretch stretch{};
  };

  BestWays(const Plan<W>& plan, const Ends<W>& ends)
      : plan_(plan),
        ends_(ends),
        reach_(plan.request.cutoff.value_or(std::numeric_limits<Distance<W>>::max())) {}

  void choose(std::size_t search, std::span<const Distance<W>> to_cells) {
    const std::size_t count = plan_.searches[search].targets.size();
    const std::size_t* const first_cells = &ends_.first_cells[ends_.first_row_of(search)];
    const std::size_t first = first_cell = first_cells[0];
    const Distance<W>* const rests = &ends_.last_distances[first];
    distances.assign(count, unreached<W>);
    choices_.resize(count);
    cell_count_ = to_cells.size();
    directs_.clear();
    for (std::size_t row = 0; row < (ends_.is_stranded(search) ? 0 : count); ++row) {
      std::size_t best = 0;
      Distance<W> least = unreached<W>;
      for (std::size_t cell = first_cells[row] - first; cell < first_cells[row + 1] - first;
           ++cell) {
        const Distance<W> distance = extend<W>(to_cells[cell], rests[cell]);
        best += (cell - best) * static_cast<std::size_t>(distance < least);  // a branch would miss
        least = std::min(least, distance);
      }
      distances[row] = least <= reach_ ? least : unreached<W>;
      choices_[row] = best;
    }
    ends_.for_each_direct_way(
        search, [&](std::size_t row, Vertex source, Stretch stretch, Distance<W> distance) {
          const bool wins_tie = !is_direct(row) || source < direct(row).source;
          if (distance <= reach_ &&
              (distance < distances[row] || (distance == distances[row] && wins_tie))) {
            distances[row] = distance;
            choices_[row] = cell_count_ + directs_.size();
            directs_.push_back({source, stretch});
          }
        });
  }

  [[nodiscard]] bool reaches(std::size_t row) const { return distances[row] != unreached<W>; }
  [[nodiscard]] bool is_direct(std::size_t row) const {
    return reaches(row) && choices_[row] >= cell_count_;
  }
  [[nodiscard]] const Direct& direct(std::size_t row) const {
    return directs_[choices_[row] - cell_count_];
  }
  /// Of any other row that is reached, among the search's own cells.
  [[nodiscard]] std::size_t cell(std::size_t row) const { return choices_[row]; }
  [[nodiscard]] Stretch last_stretch(std::size_t row) const {
    return ends_.last_stretches[first_cell + cell(row)];
  }

  std::vector<Distance<W>> distances;
  std::size_t first_cell = 0;

 private:
  const Plan<W>& plan_;
  const Ends<W>& ends_;
  Distance<W> reach_;
  std::vector<std::size_t> choices_;
  std::size_t cell_count_ = 0;
  std::vector<Direct> directs_;
};

template <Weight W>
class TargetRows {
 public:
  TargetRows(const Plan<W>& plan, const Streets<W>& streets, const Ends<W>& ends)
      : plan_(plan), streets_(streets), ends_(ends), last_values_(plan.query.sums.size()) {
    for (std::size_t column = 0; column < last_values_.size(); ++column) {
      for (const Stretch& last : ends.last_stretches) {
        last_values_[column].push_back(share_of(last, column));
      }
    }
  }

  void fill(std::size_t search, const BestWays<W>& ways, const Roots<W>& roots,
            const Answer<W>& cells, Answer<W>& rows) {
    rows.row_count = ways.distances.size();
    if (plan_.gives.distances) {
      rows.distances = ways.distances;
    }
    for (std::size_t row = 0; plan_.gives.nearest_sources && row < rows.row_count; ++row) {
      rows.nearest_sources.push_back(no_vertex);
      if (ways.reaches(row)) {
        rows.nearest_sources.back() = ways.is_direct(row)
                                          ? ways.direct(row).source
                                          : roots.of_row(cells, ways.cell(row)).source;
      }
    }
    rows.sums.resize(rows.row_count * last_values_.size());
    for (std::size_t column = 0; column < last_values_.size(); ++column) {
      add_up(column, ends_.starts_of(search), ways, roots, cells, rows);
    }
    if (plan_.query.paths) {
      rows.paths.offsets = {0};
      for (const Vertex target : plan_.searches[search].targets) {
        add_path(target, ways, roots, cells.paths, rows.paths);
        rows.paths.offsets.push_back(rows.paths.vertices.size());
      }
    }
  }

 private:
  [[nodiscard]] double share_of(Stretch stretch, std::size_t column) const {
    return streets_.share_of(stretch, plan_.query.sums[column]);
  }

  void add_up(std::size_t column, std::span<const Start<W>> starts, const BestWays<W>& ways,
              const Roots<W>& roots, const Answer<W>& cells, Answer<W>& rows) {
    first_values_.clear();
    for (const Start<W>& start : starts) {
      first_values_.push_back(share_of(start.first, column));
    }
    const std::size_t width = last_values_.size();
    const double* const last_values = &last_values_[column][ways.first_cell];
    for (std::size_t row = 0; row < rows.row_count; ++row) {
      double& sum = rows.sums[(row * width) + column];
      if (!ways.reaches(row)) {
        sum = unreached<double>;
      } else if (ways.is_direct(row)) {
        sum = share_of(ways.direct(row).stretch, column);
      } else {
        const std::size_t cell = ways.cell(row);
        sum = first_values_[&roots.of_row(cells, cell) - starts.data()] +
              cells.sums[(cell * width) + column] + last_values[cell];
      }
    }
  }

  void add_path(Vertex target, const BestWays<W>& ways, const Roots<W>& roots, const Paths& found,
                Paths& paths) const {
    const auto add = [&](Vertex vertex, ArcIndex edge) {
      paths.vertices.push_back(vertex);
      paths.arcs.resize(plan_.query.arcs ? paths.vertices.size() : 0, edge);
    };
    const auto add_stretch = [&](Vertex to, Stretch stretch) {
      if (stretch.side != no_arc) {
        add(to, stretch.side / 2);
      }
    };
    const std::size_t row = paths.offsets.size() - 1;
    if (ways.is_direct(row)) {
      add(ways.direct(row).source, no_arc);
      add_stretch(target, ways.direct(row).stretch);
    } else if (ways.reaches(row)) {
      const Expansion& expansion = streets_.expansion;
      const std::size_t first = found.offsets[ways.cell(row)];
      const Start<W>& start = roots[found.vertices[first]];
      add(start.source, no_arc);
      add_stretch(expansion.vertex_of(start.state), start.first);
      for (std::size_t step = first + (expansion.is_only_start(start.state) ? 2 : 1);
           step < found.offsets[ways.cell(row) + 1]; ++step) {
        add(expansion.vertex_of(found.vertices[step]),
            plan_.query.arcs ? streets_.edge_of(found.arcs[step]) : no_arc);
      }
      add_stretch(target, ways.last_stretch(row));
      if (paths.vertices.size() > paths.offsets.back() + 1) {
        paths.vertices.back() = target;  // a place at a vertex stands for it
      }
    }
  }

  const Plan<W>& plan_;
  Streets<W> streets_;
  const Ends<W>& ends_;
  /// What the stretches add: to a column for each start, and to each column for each cell.
  std::vector<double> first_values_;
  std::vector<std::vector<double>> last_values_;
};

}  // namespace gpusssp::detail::expanded
