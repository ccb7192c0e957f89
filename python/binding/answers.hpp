#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <gpusssp/query.hpp>

namespace gpusssp::python {

namespace nb = nanobind;

/// A NumPy array that takes over `values`.
template <class T>
[[nodiscard]] nb::object move_to_numpy(std::vector<T> values) {
  auto owned = std::make_unique<std::vector<T>>(std::move(values));
  const nb::capsule owner(
      owned.get(), [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  std::vector<T>* const array = owned.release();
  return nb::ndarray<nb::numpy, T, nb::ndim<1>>(array->data(), {array->size()}, owner).cast();
}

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
    const auto give_member = [&]<class Row, class T>(const char* name, const std::vector<Row>& rows,
                                                     T Row::* member) {
      std::vector<T> values;
      values.reserve(rows.size());
      for (const Row& row : rows) {
        values.push_back(row.*member);
      }
      give(name, values);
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
    give_member("reached", summaries_, &Summary<W>::reached);
    give_member("max_distance", summaries_, &Summary<W>::max_distance);
    give_member("checksum", summaries_, &Summary<W>::checksum);
    give_member("solve_ms", statistics_, &Statistics::solve_ms);
    give_member("copy_ms", statistics_, &Statistics::copy_ms);
    give_member("rounds", statistics_, &Statistics::rounds);
    give_member("relaxations", statistics_, &Statistics::relaxations);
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
