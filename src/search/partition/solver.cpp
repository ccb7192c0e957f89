#include <gpusssp/partition.hpp>

#include <algorithm>
#include <utility>
#include <vector>

#include "search/partition/team.hpp"
#include "solver/planner.hpp"
#include "support/instantiate.hpp"

namespace gpusssp {
namespace {

using detail::Finding;
using detail::partition::SharePart;
using detail::partition::Team;

constexpr std::size_t vertices_per_piece = 1 << 18;

/// This rank's part in holding a route to distances that are right as far as it goes.
template <Weight W>
Finding check_path(const SharePart<W>& part, const detail::SlotValues<Distance<W>>& distances,
                   std::span<const Vertex> sources, Vertex target, const Route<W>& route) {
  const std::vector<Vertex>& path = route.path;
  if (const Vertex own = target - part.first_vertex();
      own < part.vertex_count() && distances[own] != route.distance) {
    return Difference{target,
                      detail::concat("its distance is ", distances[own], ", not ", route.distance)};
  }
  if (path.empty() ? route.distance != unreached<W>
                   : path.back() != target || std::ranges::count(sources, path.front()) == 0) {
    return Difference{target, "its path does not lead from a source to it"};
  }
  for (std::size_t step = 1; step < path.size(); ++step) {
    const Vertex tail = path[step - 1] - part.first_vertex();
    if (tail >= part.vertex_count()) {
      continue;
    }
    bool leads_on = false;
    part.for_each_arc(tail, [&](ArcIndex /*arc*/, Vertex slot, W weight) {
      leads_on |= part.vertex_in(slot) == path[step] && is_tight(distances, tail, slot, weight);
    });
    if (!leads_on) {
      return Difference{path[step - 1], "the path leaves it by no arc of a shortest path"};
    }
  }
  return std::nullopt;
}

/// Checks a query as `ask` would.
template <Weight W>
detail::Request<W> accept(Team<W>& team, const Query& query, const SolveOptions<W>& options) {
  const std::unique_ptr plan = detail::make_plan(query, options, team.network);
  team.accept(*plan);
  return plan->request;
}

}  // namespace

template <Weight W>
PartitionedSolver<W>::PartitionedSolver(MPI_Comm communicator, const GraphShare<W>& share,
                                        const SolverOptions& options)
    : Solver<W>(std::make_unique<Team<W>>(communicator, share, options)) {}

template <Weight W>
Team<W>& PartitionedSolver<W>::team() const {
  return static_cast<Team<W>&>(this->engine());
}

template <Weight W>
Loads PartitionedSolver<W>::ask(const Query& query, const std::function<void(Answer<W>&&)>& take,
                                const Options& options) {
  return team().ranks.call([&] { return Solver<W>::ask(query, take, options); });
}

template <Weight W>
TreeShare<W> PartitionedSolver<W>::solve(Vertex source, const Options& options) {
  return team().ranks.call([&] { return this->ask_one({.sources = {&source, 1}}, options); });
}

template <Weight W>
TreeShare<W> PartitionedSolver<W>::solve_nearest(std::span<const Vertex> sources,
                                                 const Options& options) {
  const Query query{
      .sources = sources, .pairing = Pairing::nearest, .nearest_sources = options.distances};
  return team().ranks.call([&] { return this->ask_one(query, options); });
}

template <Weight W>
Route<W> PartitionedSolver<W>::route(Vertex source, Vertex target, const Options& options) {
  return route_nearest({&source, 1}, target, options);
}

template <Weight W>
Route<W> PartitionedSolver<W>::route_nearest(std::span<const Vertex> sources, Vertex target,
                                             const Options& options) {
  return team().ranks.call([&] { return Solver<W>::route_nearest(sources, target, options); });
}

template <Weight W>
Finding PartitionedSolver<W>::check_tree(const TreeShare<W>& tree, const Options& options) {
  return team().ranks.call([&] {
    const std::optional cutoff =
        accept(team(), {tree.sources, {}, Pairing::nearest}, options).cutoff;
    SharePart<W> part = team().part(tree);
    return detail::Certificate(part, tree, cutoff.value_or(unreached<W>)).check();
  });
}

template <Weight W>
Finding PartitionedSolver<W>::check_route(std::span<const Vertex> sources, Vertex target,
                                          const Route<W>& route, const Options& options) {
  return team().ranks.call([&]() -> Finding {
    detail::Request<W> request = accept(team(), {sources, {&target, 1}, Pairing::nearest}, options);
    if (!(route.distance >= Distance<W>{})) {
      return Difference{target, detail::concat(route.distance, " is no distance")};
    }
    const Distance<W> limit =
        std::min(route.distance, request.cutoff.value_or(detail::partition::Horizon<W>::farthest));
    request.cutoff = limit;
    request.distances = true;
    const TreeShare<W> tree = team().solve({sources, {}}, request);
    SharePart<W> part = team().part(tree);
    const detail::Certificate certificate(part, tree, limit);
    const Finding finding = certificate.check();
    return finding
               ? finding
               : part.first_of(check_path(part, certificate.distances(), sources, target, route));
  });
}

template <Weight W>
void PartitionedSolver<W>::gather(const TreeShare<W>& tree,
                                  const std::function<void(const Answer<W>&)>& take) {
  detail::partition::Communicator& ranks = team().ranks;
  const std::vector<Vertex>& first_vertices = partition().first_vertices;
  ranks.call([&] {
    const std::size_t own = first_vertices[ranks.rank() + 1] - first_vertices[ranks.rank()];
    if (tree.row_count != own) {
      throw InputError("the tree was not solved on this share");
    }
    Answer<W> piece;
    static_cast<Tree<W>&>(piece) = {tree.sources, {}, {}, {}, tree.summary, tree.statistics};
    ranks.agree();
    for (int owner = 0; owner < ranks.size(); ++owner) {
      const std::size_t owned = first_vertices[owner + 1] - first_vertices[owner];
      for (std::size_t first = 0; first < owned; first += vertices_per_piece) {
        piece.first_vertex = static_cast<Vertex>(first_vertices[owner] + first);
        piece.row_count = std::min(vertices_per_piece, owned - first);
        const auto fetch = [&]<class T>(const ColumnName&, std::vector<T>& to,
                                        const std::vector<T>& from) {
          const bool is_sent = ranks.rank() == owner && from.size() == own;
          ranks.hand_to_root(
              owner,
              is_sent ? std::span(from).subspan(first, piece.row_count) : std::span<const T>(), to);
        };
        for_each_column(fetch, piece, tree);
        if (ranks.rank() == 0) {
          ranks.attempt([&] { take(piece); });
        }
      }
    }
  });
}

template <Weight W>
const GraphOutline<W>& PartitionedSolver<W>::graph() const {
  return team().layout.graph;
}

template <Weight W>
const PartitionInfo& PartitionedSolver<W>::partition() const {
  return team().layout.partition;
}

template <Weight W>
Traffic PartitionedSolver<W>::traffic() const {
  return team().traffic;
}

#define GPUSSSP_INSTANTIATE(W) template class PartitionedSolver<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
