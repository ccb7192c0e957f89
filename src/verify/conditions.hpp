#pragma once

// The optimality conditions. "No arc improves anything" bounds each distance from above, and a
// path of tight arcs from a source attains the bound. A tight arc into each vertex would not be
// enough: a cycle of zero-weight arcs could vouch for itself.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include <gpusssp/error.hpp>

#include "query/arithmetic.hpp"
#include "support/text.hpp"
#include "verify/certificate.hpp"
#include "verify/forest.hpp"

namespace gpusssp::detail {

/// Whether an arc lies on a shortest path.
template <Weight W>
[[nodiscard]] bool is_tight(const SlotValues<Distance<W>>& distances, Vertex tail, Vertex slot,
                            W weight, Tolerance tolerance = {}) {
  const Distance<W> distance = distances[slot];
  return distance != unreached<W> &&
         tolerance.agree(extend<W>(distances.own[tail], weight), distance);
}

template <Weight W>
void add_within(Summary<W>& summary, std::span<const Distance<W>> estimates, Distance<W> limit) {
  for (const Distance<W> estimate : estimates) {
    if (estimate != unreached<W> && estimate <= limit) {
      summary += {1, estimate, estimate};
    }
  }
}

/// The totals over all parts.
template <Weight W>
[[nodiscard]] Summary<W> combine(auto& parts, const Summary<W>& own) {
  Summary<W> whole;
  for (const Summary<W>& summary : parts.gather_all(own)) {
    whole += summary;
  }
  return whole;
}

/// For the rows of a tree that lie in one part, as `forest.hpp` has it. All parts check together.
template <Weight W, class Part>
class Certificate {
 public:
  Certificate(Part& part, const Tree<W>& tree, Distance<W> cutoff, Tolerance tolerance = {})
      : part_(part),
        tree_(tree),
        cutoff_(cutoff),
        tolerance_(tolerance),
        distances_(by_slot(tree.distances)),
        predecessors_(claims_of(tree.predecessors)),
        nearest_sources_(claims_of(tree.nearest_sources)) {}

  [[nodiscard]] Finding check() const {
    for (const auto condition : {&Certificate::sources_are_roots, &Certificate::no_arc_improves,
                                 &Certificate::all_are_supported, &Certificate::summary_agrees}) {
      if (Finding finding = part_.first_of((this->*condition)())) {
        return finding;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] const SlotValues<Distance<W>>& distances() const { return distances_; }

 private:
  /// An array that was not asked for agrees with anything.
  using Claims = std::optional<SlotValues<Vertex>>;

  static bool agrees(const Claims& claims, Vertex slot, Vertex value) {
    return !claims || (*claims)[slot] == value;
  }

  template <class T>
  [[nodiscard]] SlotValues<T> by_slot(const std::vector<T>& values) const {
    part_.attempt([&] {
      if (values.size() != part_.vertex_count()) {
        throw InputError(
            "checking a tree needs its distances, and the graph that it was solved on");
      }
    });
    return part_.with_ghosts(values);
  }

  /// A part without vertices cannot tell from its own array whether it was asked for.
  [[nodiscard]] Claims claims_of(const std::vector<Vertex>& values) const {
    return std::ranges::max(part_.gather_all(values.size())) > 0 ? by_slot(values) : Claims();
  }

  [[nodiscard]] bool is_below(Distance<W> distance, Distance<W> bound) const {
    return distance < bound && !tolerance_.agree(distance, bound);
  }

  [[nodiscard]] Finding sources_are_roots() const {
    for (const Vertex source : tree_.sources) {
      const Vertex own = source - part_.first_vertex();
      if (own >= part_.vertex_count()) {
        continue;
      }
      if (distances_[own] != 0) {
        return Difference{source, concat("it is a source, but at distance ", distances_[own])};
      }
      if (!agrees(predecessors_, own, no_vertex) || !agrees(nearest_sources_, own, source)) {
        return Difference{source, "it is a source, but hangs from another vertex"};
      }
    }
    return std::nullopt;
  }

  /// It names the least such vertex, at the least such distance, whichever thread finds it.
  [[nodiscard]] Finding no_arc_improves() const {
    using Improvement = std::pair<Vertex, Distance<W>>;
    Improvement least{no_vertex, 0};
    std::mutex mutex;
    part_.for_tails([&](Vertex begin, Vertex end) {
      Improvement found{no_vertex, 0};
      for (Vertex tail = begin; tail < end; ++tail) {
        part_.for_each_arc(tail, [&](ArcIndex /*arc*/, Vertex slot, W weight) {
          const Distance<W> offer = extend<W>(distances_.own[tail], weight);
          const bool counts =
              tolerance_.relative == 0 ? offer <= cutoff_ : is_below(offer, cutoff_);
          if (counts && is_below(offer, distances_[slot])) {
            found = std::min(found, {part_.vertex_in(slot), offer});
          }
        });
      }
      const std::scoped_lock lock(mutex);
      least = std::min(least, found);
    });
    if (least.first == no_vertex) {
      return std::nullopt;
    }
    return Difference{
        least.first, concat("an arc leads to it at distance ", least.second, ", which is shorter")};
  }

  /// A bit for each arc that is tight, and that the predecessors and nearest sources agree with.
  [[nodiscard]] std::vector<std::uint8_t> mark_tight_arcs() const {
    std::vector<std::uint8_t> marks((part_.arc_count() + 7) / 8);
    part_.for_tails([&](Vertex begin, Vertex end) {
      for (Vertex tail = begin; tail < end; ++tail) {
        if (distances_.own[tail] == unreached<W>) {
          continue;
        }
        const Vertex source = nearest_sources_ ? nearest_sources_->own[tail] : no_vertex;
        part_.for_each_arc(tail, [&](ArcIndex arc, Vertex slot, W weight) {
          if (is_tight(distances_, tail, slot, weight, tolerance_) &&
              agrees(predecessors_, slot, part_.vertex_in(tail)) &&
              agrees(nearest_sources_, slot, source)) {
            std::atomic_ref(marks[arc / 8]) |= static_cast<std::uint8_t>(1U << (arc % 8));
          }
        });
      }
    });
    return marks;
  }

  /// Follows only marked arcs, which checks the predecessors and nearest sources too.
  [[nodiscard]] Finding all_are_supported() const {
    std::vector<std::uint8_t> marks;
    part_.attempt([&] { marks = mark_tight_arcs(); });
    const Forest forest = ForestSearch(part_).grow(
        tree_.sources,
        [&](Vertex, ArcIndex arc, Vertex, W) { return ((marks[arc / 8] >> (arc % 8)) & 1U) != 0; });
    for (Vertex own = 0; own < part_.vertex_count(); ++own) {
      const Vertex vertex = part_.vertex_in(own);
      const Distance<W> distance = distances_[own];
      if (distance == unreached<W>) {
        if (!agrees(predecessors_, own, no_vertex) || !agrees(nearest_sources_, own, no_vertex)) {
          return Difference{vertex, "it is unreached, but has a predecessor or a nearest source"};
        }
      } else if (is_below(cutoff_, distance)) {
        return Difference{vertex, concat("its distance ", distance, " lies beyond the cutoff")};
      } else if (forest.roots[own] == no_vertex) {
        return Difference{vertex, concat("no path of length ", distance, " leads to it",
                                         predecessors_ ? " along the predecessors" : "")};
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Finding summary_agrees() const {
    Summary<W> own;
    add_within<W>(own, tree_.distances, unreached<W>);
    const Summary<W> expected = combine(part_, own);
    const Summary<W>& given = tree_.summary;
    constexpr Tolerance in_any_order{1e-9};
    if (in_any_order.agree(given.checksum, expected.checksum) &&
        given.reached == expected.reached && given.max_distance == expected.max_distance) {
      return std::nullopt;
    }
    const auto describe = [](const Summary<W>& summary) {
      return concat(summary.reached, " reached, farthest ", summary.max_distance, ", checksum ",
                    summary.checksum);
    };
    return Difference{no_vertex, concat("the summary says ", describe(given),
                                        ", but the distances give ", describe(expected))};
  }

  Part& part_;
  const Tree<W>& tree_;
  Distance<W> cutoff_;
  Tolerance tolerance_;
  SlotValues<Distance<W>> distances_;
  Claims predecessors_;
  Claims nearest_sources_;
};

}  // namespace gpusssp::detail
