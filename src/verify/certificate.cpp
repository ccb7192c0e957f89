#include "verify/certificate.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "graph/checks.hpp"
#include "graph/network.hpp"
#include "support/instantiate.hpp"
#include "support/parallel.hpp"
#include "verify/conditions.hpp"

namespace gpusssp {
namespace {

using detail::Finding;
using detail::Tolerance;

/// The only part that there is, in the sense of `forest.hpp`.
template <Weight W>
class WholeGraph {
 public:
  WholeGraph(const Graph<W>& graph, std::span<const Vertex> sources,
             std::span<const Vertex> no_through)
      : offsets_(graph.offsets()),
        heads_(graph.heads()),
        weights_(graph.weights()),
        is_dead_end_(graph.vertex_count()) {
    for (const Vertex vertex : no_through) {
      is_dead_end_[vertex] = true;
    }
    for (const Vertex source : sources) {
      detail::check_vertex(source, graph.vertex_count(), "source");
      is_dead_end_[source] = false;
    }
  }

  [[nodiscard]] Vertex vertex_count() const { return static_cast<Vertex>(offsets_.size() - 1); }
  [[nodiscard]] ArcIndex arc_count() const { return heads_.size(); }
  static Vertex first_vertex() { return 0; }
  static Vertex ghost_count() { return 0; }
  static Vertex vertex_in(Vertex slot) { return slot; }

  void for_each_arc(Vertex tail, const auto& visit) const {
    const ArcIndex end = is_dead_end_[tail] ? 0 : offsets_[tail + 1];
    for (ArcIndex arc = offsets_[tail]; arc < end; ++arc) {
      visit(arc, heads_[arc], weights_[arc]);
    }
  }

  /// On all cores, with about as many arcs for each.
  void for_tails(const auto& task) const {
    const auto first_tail_from = [&](ArcIndex arc) {
      return static_cast<Vertex>(std::ranges::lower_bound(offsets_, arc) - offsets_.begin());
    };
    detail::parallel_slices(arc_count(), 0, [&](ArcIndex begin, ArcIndex end) {
      task(first_tail_from(begin), first_tail_from(end));
    });
  }

  static void attempt(const auto& work) { work(); }
  static auto gather_all(const auto& value) { return std::array{value}; }
  template <class T>
  static detail::SlotValues<T> with_ghosts(const std::vector<T>& values) {
    return {values};
  }
  static void exchange(const auto& /*links*/, const auto& /*attach*/) {}
  static Finding first_of(Finding finding) { return finding; }

 private:
  std::span<const ArcIndex> offsets_;
  std::span<const Vertex> heads_;
  std::span<const W> weights_;
  std::vector<bool> is_dead_end_;
};

}  // namespace

template <Weight W>
Finding detail::check_certificate(const Graph<W>& graph, const Tree<W>& tree,
                                  std::optional<Distance<W>> cutoff, Tolerance tolerance,
                                  std::span<const Vertex> no_through) {
  WholeGraph<W> whole(graph, tree.sources, no_through);
  return Certificate(whole, tree, cutoff.value_or(unreached<W>), tolerance).check();
}

template <Weight W>
Finding check_optimality(const Graph<W>& graph, const Tree<W>& tree,
                         std::optional<Distance<W>> cutoff) {
  return detail::check_certificate(graph, tree, detail::reach_of<W>(cutoff), {},
                                   detail::Network(graph, {}).zones);
}

#define GPUSSSP_INSTANTIATE(W)                                                      \
  template Finding detail::check_certificate(const Graph<W>&, const Tree<W>&,       \
                                             std::optional<Distance<W>>, Tolerance, \
                                             std::span<const Vertex>);              \
  template Finding check_optimality(const Graph<W>&, const Tree<W>&, std::optional<Distance<W>>);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
