#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <gpusssp/query.hpp>

#include "engine/engine.hpp"

namespace gpusssp::detail {

/// A query's pairs in the order of their sources, so that those of one source share a search.
class GroupedPairs {
 public:
  explicit GroupedPairs(const Query& query) : grouped_(query) {
    if (!std::ranges::is_sorted(query.sources)) {
      positions_.resize(query.sources.size());
      std::iota(positions_.begin(), positions_.end(), 0);
      std::ranges::sort(positions_, {},
                        [&](std::size_t index) { return std::pair(query.sources[index], index); });
      grouped_.sources = sources_ = in_order(query.sources);
      grouped_.targets = targets_ = in_order(query.targets);
      grouped_.demand = demand_ = in_order(query.demand);
    }
  }
  GroupedPairs(const GroupedPairs&) = delete;
  GroupedPairs& operator=(const GroupedPairs&) = delete;

  [[nodiscard]] const Query& query() const { return grouped_; }

  [[nodiscard]] std::vector<Search> searches() const {
    const std::span sources = grouped_.sources;
    std::vector<Search> searches;
    for (auto first = sources.begin(); first != sources.end();) {
      const auto last = std::upper_bound(first, sources.end(), *first);
      searches.push_back(
          {{first, 1}, grouped_.targets.subspan(first - sources.begin(), last - first)});
      first = last;
    }
    return searches;
  }

  /// Puts the cells of all the searches, laid end to end, back in the caller's order.
  template <Weight W>
  void restore_order(Answer<W>& answer, Loads& loads) const {
    if (positions_.empty()) {
      return;
    }
    restore_order(answer.distances);
    restore_order(answer.nearest_sources);
    restore_order(answer.sums);
    restore_order(answer.paths);
    for (std::size_t& rank : loads.unserved) {
      rank = positions_[rank];
    }
    std::ranges::sort(loads.unserved);
  }

 private:
  template <class T>
  [[nodiscard]] std::vector<T> in_order(std::span<const T> values) const {
    std::vector<T> ordered(values.size());
    for (std::size_t rank = 0; rank < values.size(); ++rank) {
      ordered[rank] = values[positions_[rank]];
    }
    return ordered;
  }

  template <class T>
  void restore_order(std::vector<T>& cells) const {
    const std::size_t width = cells.size() / positions_.size();
    std::vector<T> restored(cells.size());
    for (std::size_t index = 0; index < cells.size(); ++index) {
      restored[(positions_[index / width] * width) + (index % width)] = cells[index];
    }
    cells = std::move(restored);
  }

  void restore_order(Paths& paths) const {
    if (paths.offsets.empty()) {
      return;
    }
    Paths restored = paths;
    for (std::size_t rank = 0; rank < positions_.size(); ++rank) {
      restored.offsets[positions_[rank] + 1] = paths.vertices_of(rank).size();
    }
    std::partial_sum(restored.offsets.begin(), restored.offsets.end(), restored.offsets.begin());
    for (std::size_t rank = 0; rank < positions_.size(); ++rank) {
      const std::uint64_t first = restored.offsets[positions_[rank]];
      std::ranges::copy(paths.vertices_of(rank), restored.vertices.data() + first);
      if (!paths.arcs.empty()) {
        std::copy_n(paths.arcs.data() + paths.offsets[rank], paths.vertices_of(rank).size(),
                    restored.arcs.data() + first);
      }
    }
    paths = std::move(restored);
  }

  Query grouped_;
  /// Where each pair stood in the caller's list. Empty if that was in order, as demand often is.
  std::vector<std::size_t> positions_;
  std::vector<Vertex> sources_;
  std::vector<Vertex> targets_;
  std::vector<double> demand_;
};

/// Adds the cells of one more search to the answer for pairs.
template <Weight W>
void append_cells(Answer<W>& all, const Answer<W>& more) {
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  append(all.distances, more.distances);
  append(all.nearest_sources, more.nearest_sources);
  append(all.sums, more.sums);
  for (std::size_t cell = 1; cell < more.paths.offsets.size(); ++cell) {
    all.paths.offsets.push_back(all.paths.vertices.size() + more.paths.offsets[cell]);
  }
  append(all.paths.vertices, more.paths.vertices);
  append(all.paths.arcs, more.paths.arcs);
  all.statistics += more.statistics;
  all.statistics_by_search.push_back(more.statistics);
}

}  // namespace gpusssp::detail
