#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <nanobind/nanobind.h>

#include <gpusssp/answer.hpp>

#include "arrays.hpp"

namespace gpusssp::python {

/// All of a query's answers, laid end to end in flat arrays. Only `to_dict` needs the GIL.
template <Weight W>
class FlatAnswers {
 public:
  /// `cell_count` is that of each answer, unless it lists its vertices.
  void add(Answer<W> answer, std::size_t cell_count) {
    offsets_.push_back(offsets_.back() +
                       (answer.vertices.empty() ? cell_count : answer.vertices.size()));
    for (std::size_t cell = 1; cell < answer.paths.offsets.size(); ++cell) {
      path_offsets_.push_back(cells_.paths.vertices.size() + answer.paths.offsets[cell]);
    }
    append(cells_.vertices, answer.vertices);
    append(cells_.distances, answer.distances);
    append(cells_.predecessors, answer.predecessors);
    append(cells_.nearest_sources, answer.nearest_sources);
    append(cells_.arcs, answer.arcs);
    append(cells_.sums, answer.sums);
    append(cells_.paths.vertices, answer.paths.vertices);
    append(cells_.paths.arcs, answer.paths.arcs);
    totals_.push_back(answer.total);
    summaries_.push_back(answer.summary);
    statistics_.push_back(answer.statistics);
  }

  [[nodiscard]] nb::dict to_dict(Loads loads) && {
    nb::dict arrays;
    const auto give = [&](const char* name, auto& values) {
      arrays[name] = move_to_numpy(std::move(values));
    };
    give("offsets", offsets_);
    give("vertices", cells_.vertices);
    give("distances", cells_.distances);
    give("predecessors", cells_.predecessors);
    give("nearest_sources", cells_.nearest_sources);
    give("arcs", cells_.arcs);
    give("sums", cells_.sums);
    give("path_offsets", path_offsets_);
    give("path_vertices", cells_.paths.vertices);
    give("path_arcs", cells_.paths.arcs);
    give("totals", totals_);
    arrays["reached"] = member_to_numpy(summaries_, &Summary<W>::reached);
    arrays["max_distance"] = member_to_numpy(summaries_, &Summary<W>::max_distance);
    arrays["checksum"] = member_to_numpy(summaries_, &Summary<W>::checksum);
    arrays["solve_ms"] = member_to_numpy(statistics_, &Statistics::solve_ms);
    arrays["copy_ms"] = member_to_numpy(statistics_, &Statistics::copy_ms);
    arrays["rounds"] = member_to_numpy(statistics_, &Statistics::rounds);
    arrays["relaxations"] = member_to_numpy(statistics_, &Statistics::relaxations);
    give("loads", loads.arcs);
    give("unserved", loads.unserved);
    return arrays;
  }

 private:
  template <class T>
  static void append(std::vector<T>& all, std::vector<T>& more) {
    if (all.empty()) {
      all.swap(more);
    } else {
      all.insert(all.end(), more.begin(), more.end());
    }
  }

  Answer<W> cells_;
  std::vector<std::uint64_t> offsets_{0};
  std::vector<std::uint64_t> path_offsets_{0};
  std::vector<double> totals_;
  std::vector<Summary<W>> summaries_;
  std::vector<Statistics> statistics_;
};

}  // namespace gpusssp::python
