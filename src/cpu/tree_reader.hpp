#pragma once

// What follows from a finished search. Dijkstra settles each vertex after its predecessor, so one
// pass in that order carries sums away from the sources, and one against it carries loads back.

#include <algorithm>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <gpusssp/query.hpp>

#include "cpu/dijkstra.hpp"
#include "cpu/kept_arcs.hpp"
#include "engine/fixed_point.hpp"
#include "engine/tree_engine.hpp"

namespace gpusssp::detail::cpu {

/// Per vertex, and meaningful where the last search settled it. They outlast a query, so that a
/// small one need not allocate for the whole graph.
struct TreeScratch {
  std::vector<Vertex> roots;
  std::vector<ArcIndex> entering;
  std::vector<double> sums;
  std::vector<Fixed> passing;
};

/// Answers one query from each of its searches in turn.
template <Weight W>
class TreeReader {
 public:
  /// `arcs` may be null unless the query needs them.
  TreeReader(const Dijkstra<W>& tree, const KeptArcs<W>* arcs, bool reverse,
             const Request<W>& request, const Query& query, TreeScratch& scratch)
      : tree_(tree),
        arcs_(arcs),
        reverse_(reverse),
        request_(request),
        query_(query),
        scratch_(scratch),
        value_scale_(fixed_point_scale(query.vertex_values)),
        demand_scale_(fixed_point_scale(query.demand)),
        loads_(query.demand.empty() ? 0 : arcs->heads.size()) {}

  [[nodiscard]] Answer<W> read(const Search& search) {
    if (query_.needs_arcs()) {
      arcs_->find_entering(tree_.settled(), tree_.predecessors(), reverse_,
                           per_vertex(scratch_.entering, no_arc));
    }
    Answer<W> answer;
    if (query_.reached_only) {
      answer.vertices.assign(tree_.settled().begin(), tree_.settled().end());
      std::ranges::sort(answer.vertices);
    }
    fill_cells(answer, query_.reached_only ? answer.vertices : search.targets);
    if (search.targets.empty()) {
      add_totals(answer);
    }
    if (query_.paths) {
      answer.paths = paths_to(search.targets);
    }
    if (!query_.demand.empty()) {
      load(search.targets);
    }
    return answer;
  }

  [[nodiscard]] Loads loads() && {
    Loads loads{{}, std::move(unserved_)};
    for (const Fixed load : loads_) {
      loads.arcs.push_back(from_fixed_point(load, demand_scale_));
    }
    return loads;
  }

 private:
  template <class T>
  std::span<T> per_vertex(std::vector<T>& array, T initial = {}) const {
    array.resize(tree_.distances().size(), initial);
    return array;
  }

  [[nodiscard]] bool is_reached(Vertex vertex) const {
    return tree_.distances()[vertex] != unreached<W>;
  }

  /// The values at `cells`, or without any at every vertex.
  template <class T>
  [[nodiscard]] std::vector<T> gather(const std::vector<T>& values, std::span<const Vertex> cells,
                                      T if_unreached) const {
    std::vector<T> gathered(cells.empty() ? values.size() : cells.size());
    for (std::size_t cell = 0; cell < gathered.size(); ++cell) {
      const Vertex vertex = cells.empty() ? static_cast<Vertex>(cell) : cells[cell];
      gathered[cell] = is_reached(vertex) ? values[vertex] : if_unreached;
    }
    return gathered;
  }

  void fill_cells(Answer<W>& answer, std::span<const Vertex> cells) {
    if (request_.distances) {
      answer.distances = gather(tree_.distances(), cells, unreached<W>);
    }
    if (request_.predecessors) {
      answer.predecessors = gather(tree_.predecessors(), cells, no_vertex);
    }
    if (request_.nearest_sources) {
      answer.nearest_sources = gather(find_roots(), cells, no_vertex);
    }
    if (query_.arcs && !query_.paths) {
      answer.arcs = gather(scratch_.entering, cells, no_arc);
    }
    const std::size_t columns = query_.sums.size();
    for (std::size_t column = 0; column < columns; ++column) {
      const std::vector sums =
          gather(sum_along(query_.sums[column]), cells, std::numeric_limits<double>::infinity());
      answer.sums.resize(sums.size() * columns);
      for (std::size_t cell = 0; cell < sums.size(); ++cell) {
        answer.sums[(cell * columns) + column] = sums[cell];
      }
    }
  }

  const std::vector<Vertex>& find_roots() {
    const std::span roots = per_vertex(scratch_.roots);
    for (const Vertex vertex : tree_.settled()) {
      const Vertex predecessor = tree_.predecessors()[vertex];
      roots[vertex] = predecessor == no_vertex ? vertex : roots[predecessor];
    }
    return scratch_.roots;
  }

  const std::vector<double>& sum_along(std::span<const double> column) {
    const std::span sums = per_vertex(scratch_.sums);
    for (const Vertex vertex : tree_.settled()) {
      const Vertex predecessor = tree_.predecessors()[vertex];
      sums[vertex] =
          predecessor == no_vertex ? 0 : sums[predecessor] + column[scratch_.entering[vertex]];
    }
    return scratch_.sums;
  }

  void add_totals(Answer<W>& answer) const {
    Fixed total = 0;
    for (const Vertex vertex : tree_.settled()) {
      add_reached(answer.summary, tree_.distances()[vertex]);
      if (!query_.vertex_values.empty()) {
        total += static_cast<Fixed>(query_.vertex_values[vertex] * value_scale_);
      }
    }
    answer.total = from_fixed_point(total, value_scale_);
  }

  [[nodiscard]] Paths paths_to(std::span<const Vertex> targets) const {
    Paths paths{{0}, {}, {}};
    for (const Vertex target : targets) {
      for (Vertex step = is_reached(target) ? target : no_vertex; step != no_vertex;
           step = tree_.predecessors()[step]) {
        paths.vertices.push_back(step);
      }
      std::ranges::reverse(std::span(paths.vertices).subspan(paths.offsets.back()));
      paths.offsets.push_back(paths.vertices.size());
    }
    if (query_.arcs && !paths.vertices.empty()) {
      paths.arcs = gather(scratch_.entering, paths.vertices, no_arc);
    }
    return paths;
  }

  void load(std::span<const Vertex> targets) {
    const std::span passing = per_vertex(scratch_.passing);
    const std::span settled = tree_.settled();
    for (const Vertex vertex : settled) {
      passing[vertex] = 0;
    }
    for (const Vertex target : targets) {
      const double amount = query_.demand[next_amount_];
      if (is_reached(target)) {
        passing[target] += static_cast<Fixed>(amount * demand_scale_);
      } else if (amount > 0) {
        unserved_.push_back(next_amount_);
      }
      ++next_amount_;
    }
    std::for_each(settled.rbegin(), settled.rend(), [&](Vertex vertex) {
      if (const Vertex predecessor = tree_.predecessors()[vertex]; predecessor != no_vertex) {
        loads_[scratch_.entering[vertex]] += passing[vertex];
        passing[predecessor] += passing[vertex];
      }
    });
  }

  const Dijkstra<W>& tree_;
  const KeptArcs<W>* arcs_;
  bool reverse_;
  const Request<W>& request_;
  const Query& query_;
  TreeScratch& scratch_;
  double value_scale_;
  double demand_scale_;
  std::vector<Fixed> loads_;
  std::vector<std::size_t> unserved_;
  std::size_t next_amount_ = 0;
};

}  // namespace gpusssp::detail::cpu
