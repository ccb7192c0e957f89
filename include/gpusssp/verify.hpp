#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include <gpusssp/graph.hpp>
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
  /// `reverse` as in SolverOptions. The arrays of a view must outlive the verifier.
  explicit Verifier(const Graph<W>& graph, bool reverse = false);

  /// Takes `HierarchyInfo::rounds_reals`. While it is set, a real distance need only be as near to
  /// the true one as that promises, arcs as nearly tight, and a vertex that near to the cutoff may
  /// fall on either side.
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

 private:
  /// `target_at(i)` is the vertex whose distance is `distances[i]`.
  [[nodiscard]] std::optional<Difference> compare_with_reference(
      std::span<const Vertex> sources, const std::function<Vertex(std::size_t)>& target_at,
      std::span<const Distance<W>> distances, const SolveOptions<W>& options);

  Graph<W> graph_;
  Solver<W> reference_;
  /// Sums in `double`, and is there while rounding is allowed.
  std::optional<Solver<double>> true_reference_;
};

}  // namespace gpusssp
