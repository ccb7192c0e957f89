#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include <gpusssp/graph.hpp>
#include <gpusssp/query.hpp>
#include <gpusssp/raster.hpp>
#include <gpusssp/solver.hpp>
#include <gpusssp/tree.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp {

namespace detail {
template <Weight W>
class Reference;
}  // namespace detail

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

/// Holds answers to `check_optimality` and to Boost.Graph's Dijkstra, bit for bit. With turns or
/// places it compares their distances with the CPU backend's, and checks totals and betweenness;
/// but no paths, predecessors, nearest sources, sums or loads.
template <Weight W>
class Verifier {
 public:
  /// `reverse` and `no_through` as in SolverOptions. The arrays of a view must outlive the
  /// verifier.
  explicit Verifier(const Graph<W>& graph, bool reverse = false,
                    std::span<const Vertex> no_through = {});
  Verifier(Verifier&& other) noexcept;
  Verifier& operator=(Verifier&& other) noexcept;
  ~Verifier();

  /// Takes `HierarchyInfo::rounds_reals`. While it is set, an answer that is not Dijkstra's passes
  /// too if each real distance is as near to the true one as that promises, arcs as nearly tight,
  /// and a vertex that near to the cutoff may fall on either side.
  void allow_rounding(bool rounds_reals);

  /// Any of `Solver::ask`'s answers, with the options that it was asked with. It needs its
  /// distances; sums need arcs too, and a tree's arcs need its predecessors. Demand needs pairs,
  /// and its loads.
  [[nodiscard]] std::optional<Difference> check(const Query& query, const Answer<W>& answer,
                                                const SolveOptions<W>& options = {},
                                                const Loads& loads = {});

 private:
  std::unique_ptr<detail::Reference<W>> reference_;
  /// For turns and places, once they come.
  std::unique_ptr<Solver<W>> on_cpu_;
};

/// The same for a raster in host memory, whose arrays must outlive the verifier.
class RasterVerifier {
 public:
  explicit RasterVerifier(const Raster& raster, bool reverse = false);

  [[nodiscard]] std::optional<Difference> check(const Query& query, const Answer<double>& answer,
                                                const SolveOptions<double>& options = {});

 private:
  Raster raster_;
  bool reverse_;
  Solver<double> reference_;
};

}  // namespace gpusssp
