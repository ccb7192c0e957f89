#pragma once

// What a search is asked, whichever kind it is.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>

#include <gpusssp/answer.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp::detail {

/// One search. The solver has checked every id; either list may hold repeats.
struct Search {
  /// At least one, unless the request has estimates to start from; then none.
  std::span<const Vertex> sources;
  /// If there are any, the search may end once their distances are final.
  std::span<const Vertex> targets;
};

/// The rows of a distance matrix do.
[[nodiscard]] inline bool share_targets(const Search& one, const Search& other) {
  return one.targets.data() == other.targets.data() && one.targets.size() == other.targets.size();
}

[[nodiscard]] inline std::size_t count_sources(std::span<const Search> searches) {
  std::size_t count = 0;
  for (const Search& search : searches) {
    count += search.sources.size();
  }
  return count;
}

[[nodiscard]] inline std::size_t count_targets(std::span<const Search> searches) {
  std::size_t count = 0;
  for (const Search& search : searches) {
    count += search.targets.size();
  }
  return count;
}

/// Arrays of the caller's, each with a row of one element per vertex for every search, or null.
/// They are in host memory, or for the GPU engine in its device's memory too.
template <Weight W>
struct Destination {
  Distance<W>* distances = nullptr;
  Vertex* predecessors = nullptr;
  Vertex* nearest_sources = nullptr;
  std::uint8_t* directions = nullptr;
};

/// What a run of searches shares.
template <Weight W>
struct Request {
  /// Which of a tree's arrays to fill. Searches with targets ask for none, and give the distances
  /// to those.
  bool distances = false;
  bool predecessors = false;
  bool nearest_sources = false;
  /// An array that is asked for goes here, if this has a place for it, and not into the answer.
  Destination<W> destination;
  /// The path to the target, for searches with exactly one.
  bool path = false;
  /// Nothing is wanted of the vertices that are not reached.
  bool is_sparse = false;
  /// Real weights must be added one by one from the source on, and so not by way of shortcuts.
  bool adds_in_order = false;
  /// Inclusive, and neither negative nor NaN.
  std::optional<Distance<W>> cutoff;
  /// A fixed window width, positive.
  std::optional<double> delta;
  std::stop_token stop;
  /// The distance at which each source starts, for all searches end to end; empty for zero.
  std::span<const Distance<W>> starting_costs;
  /// On the GPU in place of sources, a row of one distance per vertex for every search, in memory
  /// as for `destination`. Each vertex starts at its own. No tree or path can be asked for then.
  const Distance<W>* estimates = nullptr;

  /// Whether more than distances is asked for.
  [[nodiscard]] bool wants_tree() const { return predecessors || nearest_sources || path; }

  /// Moves `starting_costs` and `estimates` on past searches that are done.
  void pass(std::span<const Search> done, Vertex vertex_count) {
    starting_costs = starting_costs.subspan(starting_costs.empty() ? 0 : count_sources(done));
    estimates = estimates == nullptr ? nullptr : estimates + (done.size() * vertex_count);
  }
};

/// Gets one answer for each search, in order and without its sources. Columns that it leaves in the
/// answer serve again, since fresh pages cost more than filling them.
template <Weight W>
using TakeAnswer = std::function<void(Answer<W>&&)>;

}  // namespace gpusssp::detail
