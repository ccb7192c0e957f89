#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "query/request.hpp"

namespace gpusssp::detail::gpu {

/// Some of a plan's searches, in their order.
template <Weight W>
struct Errands {
  std::span<const Search> searches;
  /// Of each, the number of its first target among all the plan's.
  std::span<const std::size_t> first_rows;
  /// It starts the first of them.
  Request<W> request;

  [[nodiscard]] std::size_t size() const { return searches.size(); }

  /// At most so many.
  [[nodiscard]] Errands first(std::size_t count) const {
    count = std::min(count, size());
    Errands part{searches.first(count), first_rows.first(count), request};
    if (!request.starting_costs.empty()) {
      part.request.starting_costs = request.starting_costs.first(count_sources(part.searches));
    }
    return part;
  }

  void pass(std::size_t count) {
    request.pass(searches.first(count), 0);
    searches = searches.subspan(count);
    first_rows = first_rows.subspan(count);
  }
};

/// Holds the arrays of errands that are picked one by one.
template <Weight W>
class ErrandList {
 public:
  /// `starts` begins with those of its sources, or is empty.
  void add(const Search& search, std::size_t first_row, std::span<const Distance<W>> starts) {
    searches_.push_back(search);
    first_rows_.push_back(first_row);
    starts = starts.first(starts.empty() ? 0 : search.sources.size());
    starts_.insert(starts_.end(), starts.begin(), starts.end());
  }

  [[nodiscard]] Errands<W> with(Request<W> request) const {
    request.starting_costs = starts_;
    return {searches_, first_rows_, request};
  }

 private:
  std::vector<Search> searches_;
  std::vector<std::size_t> first_rows_;
  std::vector<Distance<W>> starts_;
};

}  // namespace gpusssp::detail::gpu
