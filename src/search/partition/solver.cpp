// The partitioned solver's queries, each as a job for the team and what is made of its tree.

#include <gpusssp/partition.hpp>

#include <algorithm>
#include <utility>
#include <vector>

#include "search/partition/team.hpp"
#include "support/instantiate.hpp"

namespace gpusssp {
namespace detail::partition {
namespace {

constexpr Vertex vertices_per_piece = 1 << 18;

/// What all ranks have sent since `before`.
Traffic traffic_since(Communicator& ranks, Traffic before) {
  Traffic traffic{ranks.traffic().exchanges - before.exchanges};
  for (const std::uint64_t bytes : ranks.gather_all(ranks.traffic().bytes - before.bytes)) {
    traffic.bytes += bytes;
  }
  return traffic;
}

template <Weight W>
TreeShare<W> solve_tree(Team<W>& team, const Job<W>& job, Traffic& traffic) {
  const Traffic before = team.ranks.traffic();
  TreeShare<W> tree = team.solve(job);
  if (!job.options.distances) {
    tree.distances = std::vector<Distance<W>>();
  }
  traffic = traffic_since(team.ranks, before);
  return tree;
}

/// Each owner in turn follows the predecessors to the edge of its share, and tells the others.
template <Weight W>
Route<W> walk_back(Team<W>& team, const TreeShare<W>& tree, Vertex target) {
  const Share<W>& share = *team.placed().rows;
  Route<W> route;
  route.distance = std::ranges::min(team.ranks.gather_all(
      share.owns(target) ? tree.distances[target - tree.first_vertex] : unreached<W>));
  route.statistics = tree.statistics;
  for (Vertex next = route.distance == unreached<W> ? no_vertex : target; next != no_vertex;) {
    std::vector<Vertex> stretch{next};
    while (share.owns(stretch.back())) {
      stretch.push_back(tree.predecessors[stretch.back() - tree.first_vertex]);
    }
    const std::span starts = team.placed().first_vertices.subspan(1);
    team.ranks.broadcast(stretch,
                         static_cast<int>(std::ranges::upper_bound(starts, next) - starts.begin()));
    next = stretch.back();
    route.path.insert(route.path.end(), stretch.begin(), stretch.end() - 1);
  }
  std::ranges::reverse(route.path);
  return route;
}

/// Checks that the tree is one of this solver's, with its distances.
template <Weight W>
TreeContent content_of(Team<W>& team, const TreeShare<W>& tree) {
  TreeContent content;
  for (const TreeContent part : team.ranks.gather_all(
           TreeContent{!tree.predecessors.empty(), !tree.nearest_sources.empty()})) {
    content.predecessors = content.predecessors || part.predecessors;
    content.nearest_sources = content.nearest_sources || part.nearest_sources;
  }
  team.ranks.attempt([&] {
    const std::size_t own = team.placed().rows->vertex_count();
    if (tree.distances.size() != own || (content.predecessors && tree.predecessors.size() != own) ||
        (content.nearest_sources && tree.nearest_sources.size() != own)) {
      throw InputError("the tree needs its distances, and the share that it was solved on");
    }
  });
  team.ranks.agree();
  return content;
}

}  // namespace
}  // namespace detail::partition

namespace parts = detail::partition;

template <Weight W>
PartitionedSolver<W>::PartitionedSolver(MPI_Comm communicator, const GraphShare<W>& share,
                                        const SolverOptions& options)
    : team_(std::make_unique<parts::Team<W>>(communicator, share, options)) {}

template <Weight W>
PartitionedSolver<W>::PartitionedSolver(PartitionedSolver&& other) noexcept = default;

template <Weight W>
PartitionedSolver<W>& PartitionedSolver<W>::operator=(PartitionedSolver&& other) noexcept = default;

template <Weight W>
PartitionedSolver<W>::~PartitionedSolver() = default;

template <Weight W>
TreeShare<W> PartitionedSolver<W>::solve(Vertex source, const Options& options) {
  return parts::solve_tree<W>(*team_, {{&source, 1}, options, options.predecessors}, traffic_);
}

template <Weight W>
TreeShare<W> PartitionedSolver<W>::solve_nearest(std::span<const Vertex> sources,
                                                 const Options& options) {
  return parts::solve_tree<W>(*team_, {sources, options, options.predecessors, options.distances},
                              traffic_);
}

template <Weight W>
Route<W> PartitionedSolver<W>::route(Vertex source, Vertex target, const Options& options) {
  return route_nearest({&source, 1}, target, options);
}

template <Weight W>
Route<W> PartitionedSolver<W>::route_nearest(std::span<const Vertex> sources, Vertex target,
                                             const Options& options) {
  const Traffic before = team_->ranks.traffic();
  const TreeShare<W> tree = team_->solve({sources, options, true, false, target});
  const detail::Stopwatch stopwatch;
  Route<W> route = parts::walk_back(*team_, tree, target);
  route.statistics.solve_ms += stopwatch.elapsed_ms();
  traffic_ = parts::traffic_since(team_->ranks, before);
  return route;
}

template <Weight W>
std::optional<Difference> PartitionedSolver<W>::check_tree(const TreeShare<W>& tree,
                                                           const Options& options) {
  const std::optional cutoff = team_->accept({tree.sources, options}).cutoff;
  return parts::Certificate<W>(team_->ranks, team_->placed(), tree, parts::content_of(*team_, tree),
                               cutoff.value_or(unreached<W>))
      .check();
}

template <Weight W>
std::optional<Difference> PartitionedSolver<W>::check_route(std::span<const Vertex> sources,
                                                            Vertex target, const Route<W>& route,
                                                            const Options& options) {
  if (!(route.distance >= Distance<W>{})) {
    return Difference{target, detail::concat(route.distance, " is no distance")};
  }
  const Distance<W> limit = team_->accept({sources, options, false, false, target})
                                .cutoff.value_or(parts::Horizon<W>::farthest);
  Options as_far = options;
  as_far.distances = true;
  as_far.cutoff = std::min(limit, route.distance);
  const TreeShare<W> tree = team_->solve({sources, as_far});
  const parts::Certificate<W> certificate(team_->ranks, team_->placed(), tree, {},
                                          std::min(limit, route.distance));
  const std::optional finding = certificate.check();
  return finding ? finding : certificate.check(target, route);
}

template <Weight W>
void PartitionedSolver<W>::gather(const TreeShare<W>& tree,
                                  const std::function<void(const Tree<W>&)>& sink) {
  parts::Communicator& ranks = team_->ranks;
  const parts::TreeContent content = parts::content_of(*team_, tree);
  const std::vector<Vertex>& first_vertices = team_->layout.first_vertices;
  Tree<W> piece{tree.sources, {}, {}, {}, tree.summary, tree.statistics};
  for (int owner = 0; owner < ranks.size(); ++owner) {
    const std::size_t owned = first_vertices[owner + 1] - first_vertices[owner];
    for (std::size_t first = 0; first < owned; first += parts::vertices_per_piece) {
      const std::size_t count = std::min<std::size_t>(parts::vertices_per_piece, owned - first);
      const auto fetch = [&]<class T>(bool is_there, const std::vector<T>& from,
                                      std::vector<T>& to) {
        if (is_there) {
          ranks.attempt([&] { to.resize(ranks.rank() == 0 ? count : 0); });
          ranks.hand_to_root<T>(
              owner,
              ranks.rank() == owner ? std::span(from).subspan(first, count) : std::span<const T>(),
              to);
        }
      };
      fetch(true, tree.distances, piece.distances);
      fetch(content.predecessors, tree.predecessors, piece.predecessors);
      fetch(content.nearest_sources, tree.nearest_sources, piece.nearest_sources);
      if (ranks.rank() == 0) {
        ranks.attempt([&] { sink(piece); });
      }
    }
  }
  ranks.agree();
}

template <Weight W>
const GraphOutline<W>& PartitionedSolver<W>::graph() const {
  return team_->graph;
}

template <Weight W>
const PartitionInfo& PartitionedSolver<W>::partition() const {
  return team_->layout;
}

template <Weight W>
std::size_t PartitionedSolver<W>::peak_device_bytes() const {
  return team_->peak_device_bytes;
}

template <Weight W>
const SolverInfo& PartitionedSolver<W>::info() const {
  return team_->info;
}

template <Weight W>
std::string PartitionedSolver<W>::memory_notice() const {
  return team_->memory_notice();
}

#define GPUSSSP_INSTANTIATE(W) template class PartitionedSolver<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
