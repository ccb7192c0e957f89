#pragma once

// Which search answers on the GPU. All that is measured reaches this choice as a `Situation`, so a
// machine without a GPU can test it.

#include <cstddef>
#include <cstdint>
#include <span>

#include "query/request.hpp"

namespace gpusssp::detail {

enum class Method : std::uint8_t {
  /// One block to each search, in shared memory. Those that outgrow it are asked again.
  small,
  /// Delta-stepping on the graph itself.
  stepping,
  /// Up the hierarchy from the sources, and down to all vertices or to many targets.
  descent,
  /// Up the hierarchy from both ends of each pair.
  meeting,
};

/// What is known by now of the graph, and of the query's earlier searches.
struct Situation {
  bool has_hierarchy = false;
  /// Than a descent, for all the cutoff.
  bool stepping_is_slower = false;
  /// Meetings have been giving their paths.
  bool may_meet = true;
  /// Descents have been giving their trees.
  bool may_derive_trees = true;
};

/// Up to this many targets, a climb from each is sooner done than a selection of all.
inline constexpr std::size_t max_met_targets = 512;

/// Each source takes a climb, and stepping from very many of them is short anyway.
template <Weight W>
[[nodiscard]] bool suits_hierarchy(const Search& search, const Request<W>& request) {
  constexpr std::size_t max_sources = 4096;
  return search.sources.size() <= max_sources && request.starting_costs.empty() &&
         request.estimates == nullptr && !request.adds_in_order;
}

/// For the first few of `searches`, of which there is at least one.
template <Weight W>
[[nodiscard]] Method choose_method(std::span<const Search> searches, const Request<W>& request,
                                   const Situation& situation) {
  const Search& first = searches.front();
  // A small cutoff, unlike anything else, makes a search on the graph sooner done than a descent.
  const bool may_be_local = request.cutoff && first.targets.empty();
  if (may_be_local && request.is_sparse && !request.wants_tree()) {
    return Method::small;
  }
  if (!situation.has_hierarchy || !suits_hierarchy(first, request) ||
      (may_be_local && !situation.stepping_is_slower)) {
    return Method::stepping;
  }
  const Method to_all =
      request.wants_tree() && !situation.may_derive_trees ? Method::stepping : Method::descent;
  if (!situation.may_meet || first.sources.size() > 1 || first.targets.empty()) {
    return to_all;
  }
  const std::size_t most_rows = max_met_targets / first.targets.size();
  const bool is_large_matrix =
      searches.size() > most_rows && (most_rows == 0 || share_targets(first, searches[most_rows]));
  return is_large_matrix && !request.path ? to_all : Method::meeting;
}

}  // namespace gpusssp::detail
