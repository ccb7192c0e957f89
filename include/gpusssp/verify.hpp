#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <gpusssp/graph.hpp>
#include <gpusssp/query.hpp>
#include <gpusssp/solver.hpp>
#include <gpusssp/tree.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp {

/// The first thing found wrong with an answer.
struct Difference {
  /// `no_vertex` if the fault lies in the totals.
  Vertex vertex = no_vertex;
  /// Holds no vertex ids, so that the caller can name `vertex` in the user's terms.
  std::string cause;
  /// Where an answer speaks of several sources, the one whose distance is wrong.
  Vertex source = no_vertex;
};

/// Checks in linear time, and without any solver, that a tree's distances are optimal: sources are
/// at zero, no arc improves anything, and every reached vertex can be reached from a source over
/// tight arcs. Its predecessors and nearest sources, if any, and its summary must agree with that.
template <Weight W>
[[nodiscard]] std::optional<Difference> check_optimality(
    const Graph<W>& graph, const Tree<W>& tree, std::optional<Distance<W>> cutoff = std::nullopt);

/// Holds answers to `check_optimality` and to Boost.Graph's Dijkstra, bit for bit. Each check takes
/// the options of the query that it checks.
template <Weight W>
class Verifier {
 public:
  /// `reverse` and `no_through` as in SolverOptions. The arrays of a view must outlive the
  /// verifier.
  explicit Verifier(const Graph<W>& graph, bool reverse = false,
                    std::span<const Vertex> no_through = {});

  /// Takes `HierarchyInfo::rounds_reals`. While it is set, an answer that is not Dijkstra's passes
  /// too if each real distance is as near to the true one as that promises, arcs as nearly tight,
  /// and a vertex that near to the cutoff may fall on either side.
  void allow_rounding(bool rounds_reals);

  /// The tree needs its distances.
  [[nodiscard]] std::optional<Difference> check_tree(const Tree<W>& tree,
                                                     const SolveOptions<W>& options = {});

  /// `distances[i]` must be that from the nearest of `sources` to `targets[i]`.
  [[nodiscard]] std::optional<Difference> check_distances(std::span<const Vertex> sources,
                                                          std::span<const Vertex> targets,
                                                          std::span<const Distance<W>> distances,
                                                          const SolveOptions<W>& options = {});

  /// Also walks the path, which must have the route's length.
  [[nodiscard]] std::optional<Difference> check_route(std::span<const Vertex> sources,
                                                      Vertex target, const Route<W>& route,
                                                      const SolveOptions<W>& options = {});

  /// Any of `Solver::ask`'s answers. It needs its distances; sums need arcs too, and a tree's arcs
  /// need its predecessors.
  [[nodiscard]] std::optional<Difference> check_answer(const Query& query, const Answer<W>& answer,
                                                       const SolveOptions<W>& options = {});

  /// For pairs with demand. Beyond `check_answer`, flow must be conserved at each vertex, pass no
  /// vertex that it may not, and cost what shortest paths do.
  [[nodiscard]] std::optional<Difference> check_loads(const Query& query, const Answer<W>& answer,
                                                      const Loads& loads,
                                                      const SolveOptions<W>& options = {});

 private:
  [[nodiscard]] std::optional<Difference> check_targets(const Query& query, const Answer<W>& answer,
                                                        const SolveOptions<W>& options);
  [[nodiscard]] std::optional<Difference> check_k_nearest(const Query& query,
                                                          const Answer<W>& answer,
                                                          const SolveOptions<W>& options);
  [[nodiscard]] std::optional<Difference> check_path(std::span<const Vertex> sources, Vertex target,
                                                     Distance<W> distance,
                                                     std::span<const Vertex> path) const;
  /// Dijkstra's; or if asked and allowed, the true ones rounded once, to a little beyond the
  /// cutoff.
  [[nodiscard]] std::vector<Distance<W>> true_distances(std::span<const Vertex> sources,
                                                        bool rounded_once,
                                                        const SolveOptions<W>& options);

  /// `target_at(i)` is the vertex whose distance is `distances[i]`.
  [[nodiscard]] std::optional<Difference> compare_with_reference(
      std::span<const Vertex> sources, const std::function<Vertex(std::size_t)>& target_at,
      std::span<const Distance<W>> distances, const SolveOptions<W>& options);

  Graph<W> given_graph_;
  bool reverse_;
  /// In rising order.
  std::vector<Vertex> no_through_;
  /// In the direction of the search.
  Graph<W> graph_;
  Solver<W> reference_;
  /// Sums in `double`, and is there while rounding is allowed.
  std::optional<Solver<double>> true_reference_;
};

}  // namespace gpusssp
