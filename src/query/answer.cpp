#include <gpusssp/answer.hpp>

#include <algorithm>
#include <limits>
#include <utility>

#include <gpusssp/error.hpp>

#include "support/instantiate.hpp"

namespace gpusssp {
namespace {

template <class T>
constexpr T none = std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                                        : std::numeric_limits<T>::max();

template <class T>
std::vector<T> select_values(const std::vector<T>& values, std::size_t row_count,
                             std::span<const std::size_t> rows) {
  const std::size_t width = values.size() / row_count;
  std::vector<T> selected(rows.size() * width, none<T>);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (rows[index] < row_count) {
      std::copy_n(&values[rows[index] * width], width, &selected[index * width]);
    }
  }
  return selected;
}

/// From where up to where a row's list lies.
std::pair<std::uint64_t, std::uint64_t> bounds_of(const Paths& paths, std::size_t row) {
  const std::size_t last = paths.offsets.size() - 1;
  return {paths.offsets[std::min(row, last)], paths.offsets[row < last ? row + 1 : last]};
}

template <class T>
std::vector<T> select_lists(const std::vector<T>& values, const Paths& paths,
                            std::span<const std::size_t> rows) {
  std::vector<T> selected;
  selected.reserve(values.size());
  for (const std::size_t row : rows) {
    const auto [begin, end] = bounds_of(paths, row);
    selected.insert(selected.end(), values.data() + begin, values.data() + end);
  }
  return selected;
}

}  // namespace

template <Weight W>
void Answer<W>::append(const Answer& more) {
  if (paths.offsets.empty() && !more.paths.offsets.empty()) {
    paths.offsets.push_back(0);
  }
  for (std::size_t row = 1; row < more.paths.offsets.size(); ++row) {
    paths.offsets.push_back(paths.vertices.size() + more.paths.offsets[row]);
  }
  const auto append_column = [](const ColumnName& /*name*/, auto& to, const auto& from) {
    if (!from.empty()) {  // A pair's answer has one value, and the other columns cost more.
      to.insert(to.end(), from.begin(), from.end());
    }
  };
  for_each_column(append_column, *this, more);
  row_count += more.row_count;
  this->statistics += more.statistics;
}

template <Weight W>
void Answer<W>::select(std::span<const std::size_t> rows) {
  const auto select_column = [&](const ColumnName& name, auto& values) {
    if (!values.empty()) {
      values =
          name.is_list ? select_lists(values, paths, rows) : select_values(values, row_count, rows);
    }
  };
  for_each_column(select_column, *this);
  if (!paths.offsets.empty()) {
    std::vector<std::uint64_t> offsets{0};
    for (const std::size_t row : rows) {
      const auto [begin, end] = bounds_of(paths, row);
      offsets.push_back(offsets.back() + end - begin);
    }
    paths.offsets = std::move(offsets);
  }
  row_count = rows.size();
}

template <Weight W>
std::vector<Vertex> Answer<W>::path_to(Vertex target) const {
  if (first_vertex != 0 || ranks != 0 || !vertices.empty()) {
    throw InputError("this answer is no whole tree; ask for `paths` to targets instead");
  }
  return Tree<W>::path_to(target);
}

template <Weight W>
void Answer<W>::clear() {
  // In place, since making a new one would be most of what a pair costs the host.
  for_each_column([](const ColumnName& /*name*/, auto& column) { column.clear(); }, *this);
  for_each_total([](const ColumnName& /*name*/, auto& value) { value = {}; }, *this);
  this->sources.clear();
  this->statistics = {};
  this->arrivals.clear();
  paths.offsets.clear();
  row_count = first_vertex = ranks = 0;
  total = 0;
}

#define GPUSSSP_INSTANTIATE(W) template struct Answer<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
