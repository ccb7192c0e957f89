#pragma once

// The optimality conditions, across ranks. "No arc improves anything" bounds each distance from
// above, and each rank checks that for its own arcs. A path of tight arcs from a source attains the
// bound, and the ranks look for those together, since a cycle of zero weights over several shares
// could otherwise vouch for itself.

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include <gpusssp/partition.hpp>

#include "search/partition/forest.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::partition {

using Finding = std::optional<Difference>;

/// Collective: the finding of the first rank that has one.
[[nodiscard]] inline Finding first_finding(Communicator& ranks, const Finding& own) {
  Difference difference = own.value_or(Difference());
  const std::vector all = ranks.gather_all(own ? std::optional(difference.vertex) : std::nullopt);
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (const std::optional vertex = all[rank]) {
      difference.vertex = *vertex;
      ranks.broadcast(difference.cause, rank);
      return difference;
    }
  }
  return std::nullopt;
}

template <Weight W>
void add_within(Summary<W>& summary, std::span<const Distance<W>> estimates, Distance<W> limit) {
  for (const Distance<W> estimate : estimates) {
    if (estimate != unreached<W> && estimate <= limit) {
      summary += {1, estimate, estimate};
    }
  }
}

/// Collective: the totals over all ranks.
template <Weight W>
[[nodiscard]] Summary<W> combine_summaries(Communicator& ranks, const Summary<W>& own) {
  Summary<W> whole;
  for (const Summary<W>& part : ranks.gather_all(own)) {
    whole += part;
  }
  return whole;
}

/// Which of a tree's arrays there are. A rank without vertices cannot tell from its own.
struct TreeContent {
  bool predecessors = false;
  bool nearest_sources = false;
};

/// All of it is collective.
template <Weight W>
class Certificate {
 public:
  Certificate(Communicator& ranks, const PlacedShare<W>& share, const TreeShare<W>& tree,
              TreeContent content, Distance<W> cutoff)
      : ranks_(ranks), placed_(share), share_(*share.rows), tree_(tree), cutoff_(cutoff) {
    const Halo<W> halo(ranks, share, tree.distances);
    distances_ = halo.extend(tree.distances);
    if (content.predecessors) {
      predecessors_ = halo.extend(tree.predecessors);
    }
    if (content.nearest_sources) {
      nearest_sources_ = halo.extend(tree.nearest_sources);
    }
  }

  [[nodiscard]] Finding check() const {
    for (const auto condition : {&Certificate::sources_are_roots, &Certificate::no_arc_improves,
                                 &Certificate::all_are_supported, &Certificate::summary_agrees}) {
      if (Finding finding = first_finding(ranks_, (this->*condition)())) {
        return finding;
      }
    }
    return std::nullopt;
  }

  /// Of a tree that has passed, and whose cutoff the route does not lie beyond.
  [[nodiscard]] Finding check(Vertex target, const Route<W>& route) const {
    const std::vector<Vertex>& path = route.path;
    Finding finding;
    if (share_.owns(target) && own_distance(target) != route.distance) {
      finding = {target,
                 concat("its distance is ", own_distance(target), ", not ", route.distance)};
    } else if (path.empty() ? route.distance != unreached<W>
                            : path.back() != target ||
                                  std::ranges::count(tree_.sources, path.front()) == 0) {
      finding = {target, "its path does not lead from a source to it"};
    }
    for (std::size_t step = 1; !finding && step < path.size(); ++step) {
      if (share_.owns(path[step - 1]) && !has_tight_arc(path[step - 1], path[step])) {
        finding = {path[step - 1], "the path leaves it by no arc of a shortest path"};
      }
    }
    return first_finding(ranks_, finding);
  }

 private:
  using Claims = std::optional<SlotValues<Vertex>>;

  /// An array that is not there agrees with anything.
  static bool agrees(const Claims& claims, Vertex slot, Vertex value) {
    return !claims || (*claims)[slot] == value;
  }

  [[nodiscard]] Distance<W> own_distance(Vertex vertex) const {
    return distances_[vertex - share_.first_vertex];
  }

  [[nodiscard]] bool has_tight_arc(Vertex from, Vertex to) const {
    const Vertex tail = from - share_.first_vertex;
    bool found = false;
    share_.for_each_arc(tail, [&](Vertex slot, W weight) {
      found = found || (share_.vertex_in(slot) == to && is_tight(distances_, tail, slot, weight));
    });
    return found;
  }

  [[nodiscard]] Finding sources_are_roots() const {
    for (const Vertex source : tree_.sources) {
      const Vertex own = source - share_.first_vertex;
      if (share_.owns(source) && (distances_[own] != 0 || !agrees(predecessors_, own, no_vertex) ||
                                  !agrees(nearest_sources_, own, source))) {
        return Difference{source, "it is a source, but not a root at distance 0"};
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Finding no_arc_improves() const {
    Finding finding;
    for (Vertex tail = 0; !finding && tail < share_.vertex_count(); ++tail) {
      share_.for_each_arc(tail, [&, start = distances_[tail]](Vertex slot, W weight) {
        if (const Distance<W> offer = extend<W>(start, weight);
            offer <= cutoff_ && offer < distances_[slot]) {
          finding = {share_.vertex_in(slot),
                     concat("an arc leads to it at distance ", offer, ", which is shorter")};
        }
      });
    }
    return finding;
  }

  /// Follows only arcs that the predecessors and nearest sources agree with, which checks them too.
  [[nodiscard]] Finding all_are_supported() const {
    const Forest forest = ForestSearch<W>(ranks_, placed_)
                              .grow(tree_.sources, [&](Vertex tail, Vertex slot, W weight) {
                                return is_tight(distances_, tail, slot, weight) &&
                                       agrees(predecessors_, slot, share_.vertex_in(tail)) &&
                                       (!nearest_sources_ ||
                                        agrees(nearest_sources_, slot, (*nearest_sources_)[tail]));
                              });
    for (Vertex own = 0; own < share_.vertex_count(); ++own) {
      const Distance<W> distance = distances_[own];
      const Vertex vertex = share_.vertex_in(own);
      if (distance == unreached<W> &&
          !(agrees(predecessors_, own, no_vertex) && agrees(nearest_sources_, own, no_vertex))) {
        return Difference{vertex, "it is unreached, but hangs from another vertex"};
      }
      if (distance != unreached<W> && (distance > cutoff_ || forest.roots[own] == no_vertex)) {
        return Difference{vertex, concat("no path of length ", distance, " leads to it",
                                         distance > cutoff_ ? " within the cutoff" : "",
                                         predecessors_ ? " along the predecessors" : "")};
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Finding summary_agrees() const {
    Summary<W> own;
    add_within<W>(own, tree_.distances, unreached<W>);
    const auto [reached, farthest, checksum] = combine_summaries(ranks_, own);
    const Summary<W>& given = tree_.summary;
    if (given.reached == reached && given.max_distance == farthest && given.checksum == checksum) {
      return std::nullopt;
    }
    return Difference{no_vertex,
                      concat("the summary differs from the distances, which give ", reached,
                             " reached, farthest ", farthest, ", checksum ", checksum)};
  }

  Communicator& ranks_;
  PlacedShare<W> placed_;
  const Share<W>& share_;
  const TreeShare<W>& tree_;
  Distance<W> cutoff_;
  SlotValues<Distance<W>> distances_;
  Claims predecessors_;
  Claims nearest_sources_;
};

}  // namespace gpusssp::detail::partition
