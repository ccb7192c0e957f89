// Every query is a list of searches for Engine::run. This file checks the arguments, lays the
// searches out, and gives the outcomes their public shape.

#include <gpusssp/solver.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <gpusssp/error.hpp>

#include "cpu/backend.hpp"
#include "engine/engine.hpp"
#include "gpu/backend.hpp"
#include "graph/checks.hpp"
#include "solver/caller_arrays.hpp"
#include "support/instantiate.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace {

using detail::Outcome;
using detail::Search;

/// What a query wants of each search.
enum class Wanted : std::uint8_t { tree, nearest_tree, path, target_distances };

template <Weight W>
detail::Request<W> make_request(const SolveOptions<W>& options, Wanted wanted) {
  detail::Request<W> request;
  if (wanted == Wanted::tree || wanted == Wanted::nearest_tree) {
    request.distances = options.distances;
    request.predecessors = options.predecessors;
    request.nearest_sources = options.distances && wanted == Wanted::nearest_tree;
  }
  request.path = wanted == Wanted::path;
  if (options.cutoff && *options.cutoff != unreached<W>) {
    if (!detail::is_valid_weight(*options.cutoff)) {
      throw InputError(detail::concat("the cutoff must be zero or more, not ", *options.cutoff));
    }
    request.cutoff = *options.cutoff + 0;  // -0.0 becomes 0.0
  }
  if (options.delta && (!std::isfinite(*options.delta) || *options.delta <= 0)) {
    throw InputError(detail::concat("delta must be positive and finite, not ", *options.delta));
  }
  request.delta = options.delta;
  request.stop = options.stop;
  return request;
}

template <Weight W>
detail::Request<W> make_request(const SolveOptions<W>& options, const TreeArrays<W>& arrays) {
  detail::Request<W> request = make_request(options, Wanted::tree);
  request.distances = !arrays.distances.empty();
  request.predecessors = !arrays.predecessors.empty();
  request.nearest_sources = !arrays.nearest_sources.empty();
  request.destination = {arrays.distances.data(), arrays.predecessors.data(),
                         arrays.nearest_sources.data()};
  return request;
}

/// `wanted` is a `Wanted`, or the `TreeArrays` to fill.
template <Weight W>
void run(detail::Engine<W>& engine, std::span<const Search> searches, const auto& wanted,
         const SolveOptions<W>& options, const detail::OutcomeSink<W>& sink) {
  const detail::Request<W> request = make_request(options, wanted);
  if (searches.empty()) {
    return;
  }
  std::size_t done = 0;
  engine.run(searches, request, [&](Outcome<W>&& outcome) {
    // A batch may hold many finished searches, and a slow sink must not have to sit through them.
    if (options.stop.stop_requested()) {
      throw Interrupted();
    }
    const std::span sources = searches[done++].sources;
    outcome.tree.sources.assign(sources.begin(), sources.end());
    sink(std::move(outcome));
    if (options.progress) {
      options.progress(done, searches.size());
    }
  });
}

template <Weight W>
Outcome<W> run_one(detail::Engine<W>& engine, const Search& search, const auto& wanted,
                   const SolveOptions<W>& options) {
  if (search.sources.empty()) {
    throw InputError("a search needs at least one source");
  }
  Outcome<W> result;
  run<W>(engine, {&search, 1}, wanted, options,
         [&](Outcome<W>&& outcome) { result = std::move(outcome); });
  return result;
}

void check_vertices(std::span<const Vertex> vertices, Vertex vertex_count, std::string_view role) {
  for (const Vertex vertex : vertices) {
    detail::check_vertex(vertex, vertex_count, role);
  }
}

std::vector<Search> one_search_each(std::span<const Vertex> sources,
                                    std::span<const Vertex> targets) {
  std::vector<Search> searches;
  searches.reserve(sources.size());
  for (const Vertex& source : sources) {
    searches.push_back({{&source, 1}, targets});
  }
  return searches;
}

template <Weight W>
Route<W> to_route(Outcome<W> outcome) {
  return {outcome.target_distances.front(), std::move(outcome.path), outcome.tree.statistics};
}

detail::gpu::EngineOptions gpu_options(const SolverOptions& options) {
  detail::gpu::EngineOptions engine;
  engine.device = options.device;
  engine.reverse = options.reverse;
  engine.stream = options.stream;
  engine.hierarchy = options.hierarchy;
  engine.tuning.mechanisms = options.mechanisms;
  return engine;
}

/// Pairs sorted by source, so that each source's targets lie side by side.
class GroupedPairs {
 public:
  explicit GroupedPairs(std::span<const VertexPair> pairs) : positions_(pairs.size()) {
    std::iota(positions_.begin(), positions_.end(), 0);
    std::ranges::sort(positions_, {}, [&](std::size_t index) { return pairs[index].source; });
    for (const std::size_t index : positions_) {
      sources_.push_back(pairs[index].source);
      targets_.push_back(pairs[index].target);
    }
  }

  [[nodiscard]] std::vector<Search> searches() const {
    std::vector<Search> searches;
    for (auto first = sources_.begin(); first != sources_.end();) {
      const auto last = std::upper_bound(first, sources_.end(), *first);
      searches.push_back(
          {{first, 1}, std::span(targets_).subspan(first - sources_.begin(), last - first)});
      first = last;
    }
    return searches;
  }

  /// Where the pair of this rank stood in the caller's list.
  [[nodiscard]] std::size_t position(std::size_t rank) const { return positions_[rank]; }

 private:
  std::vector<std::size_t> positions_;
  std::vector<Vertex> sources_;
  std::vector<Vertex> targets_;
};

}  // namespace

int gpu_count() {
  return detail::gpu::device_count();
}

std::optional<std::string> why_gpu_unusable(int device) {
  return detail::gpu::why_unusable(device);
}

template <Weight W>
Solver<W>::Solver(const Graph<W>& graph, const SolverOptions& options)
    : vertex_count_(graph.vertex_count()) {
  info_.backend = options.backend;
  if (options.backend == Backend::automatic) {
    const std::optional obstacle = why_gpu_unusable(options.device);
    info_.backend = obstacle ? Backend::cpu : Backend::gpu;
    info_.fallback_reason = obstacle.value_or("");
  }
  adopt(info_.backend == Backend::gpu
            ? detail::gpu::make_engine<W>({graph.offsets(), graph.heads(), graph.weights()},
                                          gpu_options(options))
            : detail::cpu::make_engine(graph, options.reverse));
}

template <Weight W>
Solver<W>::Solver(const DeviceGraphView<W>& graph, const SolverOptions& options)
    : vertex_count_(static_cast<Vertex>(graph.offsets.size() - 1)) {
  if (options.backend == Backend::cpu) {
    throw InputError("the CPU backend cannot read a graph in device memory");
  }
  detail::check_device_graph(graph, options.device);
  info_.backend = Backend::gpu;
  adopt(detail::gpu::make_engine<W>(
      {.offsets = graph.offsets, .heads = graph.heads, .weights = graph.weights, .on_device = true},
      gpu_options(options)));
}

template <Weight W>
void Solver<W>::adopt(detail::PreparedEngine<W> prepared) {
  engine_ = std::move(prepared.engine);
  info_.device_name = std::move(prepared.device_name);
  info_.upload_ms = prepared.upload_ms;
  info_.prepare_ms = prepared.prepare_ms;
}

template <Weight W>
Solver<W>::Solver(Solver&& other) noexcept = default;

template <Weight W>
Solver<W>& Solver<W>::operator=(Solver&& other) noexcept = default;

template <Weight W>
Solver<W>::~Solver() = default;

template <Weight W>
Tree<W> Solver<W>::solve(Vertex source, const Options& options) {
  detail::check_vertex(source, vertex_count_, "source");
  return run_one(*engine_, {{&source, 1}, {}}, Wanted::tree, options).tree;
}

template <Weight W>
void Solver<W>::solve_each(std::span<const Vertex> sources, const Sink<Tree<W>>& sink,
                           const Options& options) {
  check_vertices(sources, vertex_count_, "source");
  run<W>(*engine_, one_search_each(sources, {}), Wanted::tree, options,
         [&](Outcome<W>&& outcome) { sink(std::move(outcome).tree); });
}

template <Weight W>
Tree<W> Solver<W>::solve_nearest(std::span<const Vertex> sources, const Options& options) {
  check_vertices(sources, vertex_count_, "source");
  return run_one(*engine_, {sources, {}}, Wanted::nearest_tree, options).tree;
}

template <Weight W>
Tree<W> Solver<W>::solve_into(Vertex source, const TreeArrays<W>& arrays, const Options& options) {
  return solve_nearest_into({&source, 1}, arrays, options);
}

template <Weight W>
std::vector<Tree<W>> Solver<W>::solve_each_into(std::span<const Vertex> sources,
                                                const TreeArrays<W>& arrays,
                                                const Options& options) {
  check_vertices(sources, vertex_count_, "source");
  detail::check_tree_arrays(arrays, sources.size(), vertex_count_);
  std::vector<Tree<W>> trees;
  run<W>(*engine_, one_search_each(sources, {}), arrays, options,
         [&](Outcome<W>&& outcome) { trees.push_back(std::move(outcome).tree); });
  return trees;
}

template <Weight W>
Tree<W> Solver<W>::solve_nearest_into(std::span<const Vertex> sources, const TreeArrays<W>& arrays,
                                      const Options& options) {
  check_vertices(sources, vertex_count_, "source");
  detail::check_tree_arrays(arrays, 1, vertex_count_);
  return run_one(*engine_, {sources, {}}, arrays, options).tree;
}

template <Weight W>
Route<W> Solver<W>::route(Vertex source, Vertex target, const Options& options) {
  return route_nearest({&source, 1}, target, options);
}

template <Weight W>
void Solver<W>::route_each(std::span<const Vertex> sources, Vertex target,
                           const Sink<Route<W>>& sink, const Options& options) {
  check_vertices(sources, vertex_count_, "source");
  detail::check_vertex(target, vertex_count_, "target");
  run<W>(*engine_, one_search_each(sources, {&target, 1}), Wanted::path, options,
         [&](Outcome<W>&& outcome) { sink(to_route(std::move(outcome))); });
}

template <Weight W>
Route<W> Solver<W>::route_nearest(std::span<const Vertex> sources, Vertex target,
                                  const Options& options) {
  check_vertices(sources, vertex_count_, "source");
  detail::check_vertex(target, vertex_count_, "target");
  return to_route(run_one(*engine_, {sources, {&target, 1}}, Wanted::path, options));
}

template <Weight W>
void Solver<W>::distance_matrix(std::span<const Vertex> sources, std::span<const Vertex> targets,
                                const Sink<DistanceRow<W>>& sink, const Options& options) {
  check_vertices(sources, vertex_count_, "source");
  check_vertices(targets, vertex_count_, "target");
  if (targets.empty()) {
    throw InputError("a distance matrix needs at least one target");
  }
  run<W>(*engine_, one_search_each(sources, targets), Wanted::target_distances, options,
         [&](Outcome<W> outcome) {
           sink({outcome.tree.sources.front(), std::move(outcome.target_distances),
                 outcome.tree.statistics});
         });
}

template <Weight W>
PairDistances<W> Solver<W>::pair_distances(std::span<const VertexPair> pairs,
                                           const Options& options) {
  for (const auto [source, target] : pairs) {
    detail::check_vertex(source, vertex_count_, "source");
    detail::check_vertex(target, vertex_count_, "target");
  }
  const GroupedPairs grouped(pairs);
  PairDistances<W> result;
  result.distances.resize(pairs.size());
  std::size_t rank = 0;
  run<W>(*engine_, grouped.searches(), Wanted::target_distances, options,
         [&](const Outcome<W>& outcome) {
           for (const Distance<W> distance : outcome.target_distances) {
             result.distances[grouped.position(rank++)] = distance;
           }
           result.statistics.push_back(outcome.tree.statistics);
         });
  return result;
}

template <Weight W>
std::size_t Solver<W>::peak_device_bytes() const {
  return engine_->peak_device_bytes();
}

template <Weight W>
HierarchyInfo Solver<W>::hierarchy() const {
  return engine_->hierarchy();
}

#define GPUSSSP_INSTANTIATE(W) template class Solver<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
