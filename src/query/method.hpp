#pragma once

// Which search answers on the GPU. All that is measured reaches this choice as a `Situation`, so a
// machine without a GPU can test it.

#include <cstddef>
#include <cstdint>
#include <span>

#include "query/request.hpp"

namespace gpusssp::detail {

enum class Method : std::uint8_t {
  /// A block to each search, with a table of the vertices that it reaches.
  local,
  /// Delta-stepping on the graph itself.
  stepping,
  /// Up the hierarchy from the sources, and down to all vertices or to many targets.
  descent,
  /// Up the hierarchy from both ends of each pair.
  meeting,
  /// A descent to the targets that keeps the ways there.
  tracing,
};

/// What is known by now of the graph, and of the query's earlier searches.
struct Situation {
  bool has_hierarchy = false;
  /// Than a descent, for all the cutoff.
  bool stepping_is_slower = false;
  /// Descents have been giving their trees.
  bool may_derive_trees = true;
  /// The outputs' passes take the result, and these searches have not failed at that method yet.
  bool may_stay_local = false;
  bool may_trace = false;
};

/// Up to this many targets, a climb from each is sooner done than a selection of all.
inline constexpr std::size_t max_met_targets = 512;

/// Each source takes a climb, and stepping from very many of them is short anyway.
template <Weight W>
[[nodiscard]] bool suits_hierarchy(const Search& search, const Request<W>& request) {
  constexpr std::size_t max_sources = 4096;
  return search.sources.size() <= max_sources && request.estimates == nullptr &&
         !request.adds_in_order;
}

/// Each target's climb meets those of all sources.
[[nodiscard]] inline bool suits_meeting(const Search& search) {
  constexpr std::size_t max_sources = 16;
  return search.sources.size() <= max_sources && !search.targets.empty() &&
         search.targets.size() <= max_met_targets;
}

/// Up to this many for each search, a search for each target's own path beats whole trees.
inline constexpr std::size_t max_walked_targets = 3;

/// For the first few of `searches`, of which there is at least one.
template <Weight W>
[[nodiscard]] Method choose_method(std::span<const Search> searches, const Request<W>& request,
                                   const Situation& situation) {
  const Search& first = searches.front();
  const std::size_t targets = first.targets.size();
  const bool may_climb = situation.has_hierarchy && suits_hierarchy(first, request);
  if (targets > 0 && may_climb && situation.may_trace) {
    return Method::tracing;
  }
  // Stepping to a target is local too, and has the whole grid, but takes a launch for each.
  const bool suits_local =
      targets == 0 ? request.is_sparse : searches.size() >= 8 || targets > max_walked_targets;
  if (suits_local && situation.may_stay_local && !request.delta) {
    return Method::local;
  }
  // A small cutoff, unlike anything else, makes a search on the graph sooner done than a descent.
  if (!may_climb || (request.cutoff && targets == 0 && !situation.stepping_is_slower)) {
    return Method::stepping;
  }
  if (request.wants_tree()) {
    return situation.may_derive_trees ? Method::descent : Method::stepping;
  }
  if (!suits_meeting(first)) {
    return Method::descent;
  }
  const std::size_t most_rows = max_met_targets / targets;
  const bool is_large_matrix =
      searches.size() > most_rows && share_targets(first, searches[most_rows]);
  return is_large_matrix ? Method::descent : Method::meeting;
}

}  // namespace gpusssp::detail
