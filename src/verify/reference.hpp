#pragma once

#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "graph/arc_order.hpp"
#include "search/dijkstra/dijkstra.hpp"
#include "verify/certificate.hpp"

namespace gpusssp::detail {

/// Dijkstra with sums of this type. As a member of `Reference` it would crash CUDA 12.4.
template <Weight Sum>
struct Oracle {
  cpu::BoostNetwork<Sum> network;
  cpu::Dijkstra<Sum> dijkstra{network.vertex_count()};

  const cpu::SettledTree<Sum>& solve(std::span<const Vertex> sources, Distance<Sum> cutoff,
                                     const std::stop_token& stop) {
    Request<Sum> request;
    request.cutoff = cutoff;
    request.stop = stop;
    return dijkstra.run(network, {sources, {}}, request);
  }
};

/// What answers are held to: the graph, and Boost.Graph's Dijkstra on it. Each check takes the
/// options of the query that it checks, and vertices in the order in which a search meets them.
template <Weight W>
class Reference {
 public:
  Reference(const Graph<W>& graph, bool reverse, std::span<const Vertex> no_through);

  /// As in `Verifier`.
  void allow_rounding(bool rounds_reals);
  /// How far apart two right distances may lie.
  [[nodiscard]] Tolerance slack() const {
    return in_doubles_ ? Tolerance::between_rounded_reals<W>() : Tolerance();
  }

  [[nodiscard]] const Graph<W>& graph() const { return graph_; }
  [[nodiscard]] bool is_reversed() const { return reverse_; }
  [[nodiscard]] std::span<const Vertex> zones() const { return zones_; }
  /// It is its own inverse.
  [[nodiscard]] std::pair<Vertex, Vertex> as_searched(Vertex tail, Vertex head) const {
    return reverse_ ? std::pair(head, tail) : std::pair(tail, head);
  }
  /// Of the arc by which the edge at `position` leads there; `no_arc` if it does not.
  [[nodiscard]] ArcIndex slot_of(ArcIndex position, Vertex from, Vertex to);
  [[nodiscard]] std::optional<W> lightest_weight(Vertex from, Vertex to) const;

  /// Dijkstra's; or if asked and allowed, the true ones rounded once, to a little beyond the
  /// cutoff.
  [[nodiscard]] std::vector<Distance<W>> distances_from(Vertex source, bool rounded_once,
                                                        const SolveOptions<W>& options);

  [[nodiscard]] Finding check_tree(const Tree<W>& tree, const SolveOptions<W>& options);
  /// `distances[i]` must be that from the nearest of `sources` to `targets[i]`, or without targets
  /// to vertex `i`.
  [[nodiscard]] Finding check_distances(std::span<const Vertex> sources,
                                        std::span<const Vertex> targets,
                                        std::span<const Distance<W>> distances,
                                        const SolveOptions<W>& options);
  [[nodiscard]] Finding check_path(std::span<const Vertex> sources, Vertex target,
                                   Distance<W> distance, std::span<const Vertex> path) const;

 private:
  /// Over the lightest arc of each step; `unreached<Sum>` if a step has none.
  template <Weight Sum>
  [[nodiscard]] Distance<Sum> length_of(std::span<const Vertex> path) const;

  Graph<W> graph_;
  bool reverse_;
  std::vector<Vertex> zones_;
  Graph<W> searched_;
  Oracle<W> oracle_;
  /// It is there while rounding is allowed.
  std::optional<Oracle<double>> in_doubles_;
  /// By side, once an arc is looked up.
  std::vector<ArcIndex> slots_;
};

/// What an output's check is given. Without targets, the answer has the rows of every vertex.
template <Weight W>
struct Evidence {
  Reference<W>& reference;
  const Query& query;
  const SolveOptions<W>& options;
  const Answer<W>& answer;
  const Loads& loads;

  [[nodiscard]] bool has_targets() const {
    return query.pairing == Pairing::pairs || !query.targets.empty();
  }

  /// Those that a target's path may start at.
  [[nodiscard]] std::span<const Vertex> sources_of(std::size_t row) const {
    if (query.pairing == Pairing::pairs) {
      return query.sources.subspan(row, 1);
    }
    const bool names_one =
        !answer.nearest_sources.empty() && answer.nearest_sources[row] != no_vertex;
    return names_one ? std::span(answer.nearest_sources).subspan(row, 1)
                     : std::span<const Vertex>(answer.sources);
  }
};

}  // namespace gpusssp::detail
