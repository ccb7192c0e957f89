// The optimality conditions. "No arc improves anything" bounds each distance from above, and a
// path of tight arcs from a source attains the bound. A tight arc into each vertex would not be
// enough: a cycle of zero-weight arcs could vouch for itself.

#include "verify/certificate.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>
#include <gpusssp/verify.hpp>

#include "graph/network.hpp"
#include "query/arithmetic.hpp"
#include "support/instantiate.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace {

using detail::concat;
using detail::extend;
using detail::Finding;
using detail::Tolerance;

bool sums_agree(std::uint64_t given, std::uint64_t expected) {
  return given == expected;
}

/// The order of summation is free.
bool sums_agree(double given, double expected) {
  return given == expected || std::abs(given - expected) <= 1e-9 * expected;
}

template <Weight W>
class Certificate {
 public:
  Certificate(const Graph<W>& graph, const Tree<W>& tree, Distance<W> cutoff, Tolerance tolerance,
              std::span<const Vertex> no_through)
      : graph_(graph),
        tree_(tree),
        cutoff_(cutoff),
        tolerance_(tolerance),
        is_dead_end_(graph.vertex_count()) {
    for (const Vertex vertex : no_through) {
      is_dead_end_[vertex] = std::ranges::count(tree.sources, vertex) == 0;
    }
  }

  [[nodiscard]] Finding check() const {
    for (const auto condition : {&Certificate::sources_are_roots, &Certificate::no_arc_improves,
                                 &Certificate::all_are_supported, &Certificate::summary_agrees}) {
      if (Finding finding = (this->*condition)()) {
        return finding;
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] Finding sources_are_roots() const {
    for (const Vertex source : tree_.sources) {
      if (!tree_.reached(source) || tree_.distances[source] != 0) {
        return Difference{source,
                          concat("it is a source, but at distance ", tree_.distances[source])};
      }
      if (!holds(tree_.predecessors, source, no_vertex) ||
          !holds(tree_.nearest_sources, source, source)) {
        return Difference{source, "it is a source, but hangs from another vertex"};
      }
    }
    return std::nullopt;
  }

  /// Calls `task(begin, end)` on all cores, for ranges of tails with about as many arcs each.
  template <class Task>
  void share_rows(const Task& task) const {
    const auto first_row_from = [offsets = graph_.offsets()](ArcIndex arc) {
      return static_cast<Vertex>(std::ranges::lower_bound(offsets, arc) - offsets.begin());
    };
    detail::parallel_slices(graph_.arc_count(), 0, [&](ArcIndex begin, ArcIndex end) {
      task(first_row_from(begin), first_row_from(end));
    });
  }

  [[nodiscard]] Finding no_arc_improves() const {
    std::map<Vertex, Difference> by_slice;
    std::mutex mutex;
    share_rows([&](Vertex begin, Vertex end) {
      if (Finding found = first_improved(begin, end)) {
        const std::scoped_lock lock(mutex);
        by_slice.emplace(begin, std::move(*found));
      }
    });
    const auto first = std::ranges::min_element(
        by_slice, {}, [](const auto& slice) { return slice.second.vertex; });
    return first == by_slice.end() ? Finding() : first->second;
  }

  /// The least vertex that an arc from one of these tails improves.
  [[nodiscard]] Finding first_improved(Vertex first_tail, Vertex end_tail) const {
    Finding first;
    for (Vertex tail = first_tail; tail < end_tail; ++tail) {
      for (ArcIndex arc = graph_.offsets()[tail]; arc < graph_.offsets()[tail + 1]; ++arc) {
        const Vertex head = graph_.heads()[arc];
        const Distance<W> offer = extend<W>(tree_.distances[tail], graph_.weights()[arc]);
        const bool counts = tolerance_.relative == 0 ? offer <= cutoff_ : is_below(offer, cutoff_);
        if (counts && !is_dead_end_[tail] && is_below(offer, tree_.distances[head]) &&
            (!first || head < first->vertex)) {
          first = {head, concat("an arc leads to it at distance ", offer, ", which is shorter")};
        }
      }
    }
    return first;
  }

  [[nodiscard]] Finding all_are_supported() const {
    const std::vector<bool> supported = search_tight_arcs();
    for (Vertex vertex = 0; vertex < graph_.vertex_count(); ++vertex) {
      const Distance<W> distance = tree_.distances[vertex];
      if (distance == unreached<W>) {
        if (!holds(tree_.predecessors, vertex, no_vertex) ||
            !holds(tree_.nearest_sources, vertex, no_vertex)) {
          return Difference{vertex, "it is unreached, but has a predecessor or a nearest source"};
        }
      } else if (is_below(cutoff_, distance)) {
        return Difference{vertex, concat("its distance ", distance, " lies beyond the cutoff")};
      } else if (!supported[vertex]) {
        return Difference{vertex,
                          concat("no path of length ", distance, " leads to it",
                                 tree_.predecessors.empty() ? "" : " along the predecessors")};
      }
    }
    return std::nullopt;
  }

  /// A bit for each arc that is tight, and that the predecessors and nearest sources agree with.
  [[nodiscard]] std::vector<std::uint8_t> mark_tight_arcs() const {
    std::vector<std::uint8_t> marks((graph_.arc_count() + 7) / 8);
    share_rows([&](Vertex begin, Vertex end) {
      for (Vertex tail = begin; tail < end; ++tail) {
        const ArcIndex last = tree_.reached(tail) ? graph_.offsets()[tail + 1] : 0;
        for (ArcIndex arc = graph_.offsets()[tail]; arc < last; ++arc) {
          if (is_tight(tail, graph_.heads()[arc], graph_.weights()[arc])) {
            std::atomic_ref(marks[arc / 8]) |= static_cast<std::uint8_t>(1U << (arc % 8));
          }
        }
      }
    });
    return marks;
  }

  [[nodiscard]] bool is_tight(Vertex tail, Vertex head, W weight) const {
    const Vertex source = tree_.nearest_sources.empty() ? no_vertex : tree_.nearest_sources[tail];
    return tree_.distances[head] != unreached<W> &&
           tolerance_.agree(extend<W>(tree_.distances[tail], weight), tree_.distances[head]) &&
           holds(tree_.predecessors, head, tail) && holds(tree_.nearest_sources, head, source);
  }

  /// Follows only marked arcs, which checks the predecessors and nearest sources too.
  [[nodiscard]] std::vector<bool> search_tight_arcs() const {
    const std::vector<std::uint8_t> marks = mark_tight_arcs();
    std::vector<bool> found(graph_.vertex_count());
    std::vector<Vertex> waiting = tree_.sources;
    for (const Vertex source : waiting) {
      found[source] = true;
    }
    while (!waiting.empty()) {
      const Vertex tail = waiting.back();
      waiting.pop_back();
      if (is_dead_end_[tail]) {
        continue;
      }
      for (ArcIndex arc = graph_.offsets()[tail]; arc < graph_.offsets()[tail + 1]; ++arc) {
        if (((marks[arc / 8] >> (arc % 8)) & 1U) != 0 && !found[graph_.heads()[arc]]) {
          found[graph_.heads()[arc]] = true;
          waiting.push_back(graph_.heads()[arc]);
        }
      }
    }
    return found;
  }

  [[nodiscard]] Finding summary_agrees() const {
    Summary<W> expected;
    for (const Distance<W> distance : tree_.distances) {
      if (distance != unreached<W>) {
        expected += {1, distance, distance};
      }
    }
    const Summary<W>& given = tree_.summary;
    if (sums_agree(given.checksum, expected.checksum) && given.reached == expected.reached &&
        given.max_distance == expected.max_distance) {
      return std::nullopt;
    }
    const auto describe = [](const Summary<W>& summary) {
      return concat(summary.reached, " reached, farthest ", summary.max_distance, ", checksum ",
                    summary.checksum);
    };
    return Difference{no_vertex, concat("the summary says ", describe(given),
                                        ", but the distances give ", describe(expected))};
  }

  [[nodiscard]] bool is_below(Distance<W> distance, Distance<W> bound) const {
    return distance < bound && !tolerance_.agree(distance, bound);
  }

  /// An array that was not asked for agrees with anything.
  static bool holds(const std::vector<Vertex>& array, Vertex index, Vertex value) {
    return array.empty() || array[index] == value;
  }

  const Graph<W>& graph_;
  const Tree<W>& tree_;
  Distance<W> cutoff_;
  Tolerance tolerance_;
  std::vector<bool> is_dead_end_;
};

}  // namespace

template <Weight W>
Finding detail::check_certificate(const Graph<W>& graph, const Tree<W>& tree,
                                  std::optional<Distance<W>> cutoff, Tolerance tolerance,
                                  std::span<const Vertex> no_through) {
  const auto fits = [&](const auto& array) {
    return array.empty() || array.size() == graph.vertex_count();
  };
  if (tree.distances.size() != graph.vertex_count() || !fits(tree.predecessors) ||
      !fits(tree.nearest_sources)) {
    throw InputError("checking a tree needs its distances, and the graph that it was solved on");
  }
  return Certificate<W>(graph, tree, cutoff.value_or(unreached<W>), tolerance, no_through).check();
}

template <Weight W>
Finding check_optimality(const Graph<W>& graph, const Tree<W>& tree,
                         std::optional<Distance<W>> cutoff) {
  return detail::check_certificate(graph, tree, cutoff, {}, detail::Network(graph, {}).zones);
}

#define GPUSSSP_INSTANTIATE(W)                                                      \
  template Finding detail::check_certificate(const Graph<W>&, const Tree<W>&,       \
                                             std::optional<Distance<W>>, Tolerance, \
                                             std::span<const Vertex>);              \
  template Finding check_optimality(const Graph<W>&, const Tree<W>&, std::optional<Distance<W>>);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
