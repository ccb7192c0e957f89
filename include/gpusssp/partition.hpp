#pragma once

// One graph, solved by the ranks of an MPI communicator. Link `gpusssp::partition` for this header.

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <gpusssp/error.hpp>
#include <gpusssp/graph_share.hpp>
#include <gpusssp/results.hpp>
#include <gpusssp/solver.hpp>
#include <gpusssp/verify.hpp>

namespace gpusssp {

namespace detail::partition {
template <Weight W>
class Team;
}  // namespace detail::partition

/// A call failed on another rank, which throws the cause.
class RankFailed : public Error {
 public:
  using Error::Error;
};

/// What the ranks sent each other.
struct Traffic {
  /// Times that they all stopped to trade estimates, or links of a tree.
  std::uint64_t exchanges = 0;
  /// Of those estimates and links, over all ranks.
  std::uint64_t bytes = 0;
};

/// How a graph lies over the ranks.
struct PartitionInfo {
  /// Rank `r` owns the vertices from `first_vertices[r]` up to `first_vertices[r + 1]`.
  std::vector<Vertex> first_vertices;
  /// The arcs whose ends have different owners.
  ArcIndex crossing_arcs = 0;
  /// Whether this rank hands MPI buffers in device memory.
  bool device_buffers = false;
};

/// One rank's rows of a tree: element `i` of each array belongs to vertex `first_vertex + i`. The
/// vertices in the arrays are those of the whole graph, and the summary and statistics cover all
/// ranks.
template <Weight W>
using TreeShare = Answer<W>;

/// A `Solver` for a graph of which each rank holds one share.
///
/// The constructor, the destructor and the methods that are not const are collective: all ranks
/// call them in the same order and with the same query. If such a call throws on one rank it throws
/// on all, and the solver stays usable. MPI is called from the calling thread only.
template <Weight W>
class PartitionedSolver : private Solver<W> {
 public:
  using Options = SolveOptions<W>;

  /// The shares must cover the graph in the order of the ranks. `options` are for this rank's
  /// engine; `reverse`, `keep_arcs`, `no_through` and `Hierarchy::on` are refused. It works on a
  /// duplicate of `communicator`.
  PartitionedSolver(MPI_Comm communicator, const GraphShare<W>& share,
                    const SolverOptions& options = {});

  /// For trees, whose answers are `TreeShare`s, and for one target, whose row every rank gets. Of
  /// the outputs it gives nearest sources and paths, and refuses the others. `take` may check or
  /// gather its answer, if it does so on all ranks.
  Loads ask(const Query& query, const std::function<void(Answer<W>&&)>& take,
            const Options& options = {});

  [[nodiscard]] TreeShare<W> solve(Vertex source, const Options& options = {});
  /// One search from all sources at once. `nearest_sources` is filled if `distances` is.
  [[nodiscard]] TreeShare<W> solve_nearest(std::span<const Vertex> sources,
                                           const Options& options = {});

  /// These end as soon as the target's distance is final. Every rank gets the whole route.
  [[nodiscard]] Route<W> route(Vertex source, Vertex target, const Options& options = {});
  [[nodiscard]] Route<W> route_nearest(std::span<const Vertex> sources, Vertex target,
                                       const Options& options = {});

  /// `check_optimality` across the ranks, which all get its finding. The tree needs its distances.
  [[nodiscard]] std::optional<Difference> check_tree(const TreeShare<W>& tree,
                                                     const Options& options = {});
  /// Solves and checks a tree as far as the route goes, and holds the route to it.
  [[nodiscard]] std::optional<Difference> check_route(std::span<const Vertex> sources,
                                                      Vertex target, const Route<W>& route,
                                                      const Options& options = {});

  /// Hands rank 0's `take` the whole tree in small pieces, from the first vertex on.
  void gather(const TreeShare<W>& tree, const std::function<void(const Answer<W>& piece)>& take);

  [[nodiscard]] const GraphOutline<W>& graph() const;
  [[nodiscard]] const PartitionInfo& partition() const;
  /// For the last tree or route that was asked for.
  [[nodiscard]] Traffic traffic() const;
  /// The most that any one rank has held so far.
  using Solver<W>::peak_device_bytes;

  /// These speak of this rank.
  using Solver<W>::info;
  using Solver<W>::memory_notice;
  using Solver<W>::hierarchy;

 private:
  [[nodiscard]] detail::partition::Team<W>& team() const;
};

}  // namespace gpusssp
