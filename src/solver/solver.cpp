// Making a solver, and the short forms of its queries. They all end in `ask`.

#include <gpusssp/solver.hpp>

#include <algorithm>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>

#include "cpu/backend.hpp"
#include "engine/tree_engine.hpp"
#include "gpu/options.hpp"
#include "gpu/tree/tree_engine.hpp"
#include "graph/build.hpp"
#include "solver/caller_arrays.hpp"
#include "solver/no_through.hpp"
#include "support/instantiate.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace {

using detail::gpu::engine_options;

template <Weight W>
detail::PreparedTreeEngine<W> prepare(const Graph<W>& graph, Backend backend,
                                      const SolverOptions& options) {
  const auto make_engine = [&](const Graph<W>& searched) {
    return backend == Backend::gpu
               ? detail::gpu::make_tree_engine<W>(
                     {searched.offsets(), searched.heads(), searched.weights()},
                     engine_options(options), options.keep_arcs)
               : detail::cpu::make_tree_engine(searched, options.reverse, options.keep_arcs);
  };
  const std::vector<Vertex> no_through = detail::no_through_vertices(graph, options.no_through);
  if (no_through.empty()) {
    return make_engine(graph);
  }
  detail::Twins twins(graph.vertex_count(), no_through);
  detail::PreparedTreeEngine<W> prepared = make_engine(detail::split_vertices(graph, twins));
  prepared.engine =
      detail::hide_twins(std::move(prepared.engine), std::move(twins), options.reverse);
  return prepared;
}

template <class T>
std::vector<T> download(std::span<const T> array, const SolverOptions& options) {
  std::vector<T> copy(array.size());
  detail::gpu::copy_bytes(copy.data(), array.data(), array.size_bytes(), engine_options(options));
  return copy;
}

template <Weight W>
void check_lengths(const NewWeights<W>& update, ArcIndex arc_count) {
  const auto check = [](std::size_t given, const char* name, std::size_t needed,
                        const char* other) {
    if (given != 0 && given != needed) {
      throw InputError(detail::concat("there are ", given, name, " for ", needed, other));
    }
  };
  check(update.positions.size(), " positions", arc_count, " arcs");
  if (update.positions.empty()) {
    check(update.weights.size(), " new weights", arc_count, " arcs");
    check(update.closed.size(), " elements in the mask", arc_count, " arcs");
  } else if (!update.weights.empty()) {
    check(update.closed.size(), " elements in the mask", update.weights.size(), " new weights");
  }
}

}  // namespace

int gpu_count() {
  return detail::gpu::device_count();
}

std::optional<std::string> why_gpu_unusable(int device) {
  return detail::gpu::why_unusable(device);
}

template <Weight W>
Solver<W>::Solver(const Graph<W>& graph, const SolverOptions& options)
    : vertex_count_(graph.vertex_count()),
      kept_arc_count_(options.keep_arcs ? std::optional(graph.arc_count()) : std::nullopt) {
  info_.backend = options.backend;
  if (options.backend == Backend::automatic) {
    const std::optional obstacle = why_gpu_unusable(options.device);
    info_.backend = obstacle ? Backend::cpu : Backend::gpu;
    info_.fallback_reason = obstacle.value_or("");
  }
  adopt(prepare(graph, info_.backend, options));
}

template <Weight W>
Solver<W>::Solver(const DeviceGraphView<W>& graph, const SolverOptions& options)
    : vertex_count_(static_cast<Vertex>(graph.offsets.size() - 1)),
      kept_arc_count_(options.keep_arcs ? std::optional(graph.heads.size()) : std::nullopt) {
  if (options.backend == Backend::cpu) {
    throw InputError("the CPU backend cannot read a graph in device memory");
  }
  detail::check_device_graph(graph, options.device);
  info_.backend = Backend::gpu;
  if (options.no_through.empty()) {
    adopt(detail::gpu::make_tree_engine<W>({.offsets = graph.offsets,
                                            .heads = graph.heads,
                                            .weights = graph.weights,
                                            .on_device = true},
                                           engine_options(options), options.keep_arcs));
  } else {
    adopt(prepare(Graph<W>::view(download(graph.offsets, options), download(graph.heads, options),
                                 download(graph.weights, options)),
                  Backend::gpu, options));
  }
}

template <Weight W>
void Solver<W>::adopt(detail::PreparedTreeEngine<W> prepared) {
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
void Solver<W>::set_weights(const NewWeights<W>& update) {
  if (!kept_arc_count_) {
    throw InputError("new weights need a solver that keeps its arcs");
  }
  check_lengths(update, *kept_arc_count_);
  engine_->set_weights(update);
}

template <Weight W>
std::size_t Solver<W>::peak_device_bytes() const {
  return engine_->peak_device_bytes();
}

template <Weight W>
std::string Solver<W>::memory_notice() const {
  return engine_->memory_notice();
}

template <Weight W>
HierarchyInfo Solver<W>::hierarchy() const {
  return engine_->hierarchy();
}

namespace {

Query nearest_query(std::span<const Vertex> sources, bool nearest_sources) {
  return {.sources = sources, .pairing = Pairing::nearest, .nearest_sources = nearest_sources};
}

template <Weight W>
SolveOptions<W> with_distances(SolveOptions<W> options) {
  options.distances = true;
  return options;
}

template <Weight W>
Tree<W> to_tree(Answer<W> answer) {
  return {std::move(answer.sources),
          std::move(answer.distances),
          std::move(answer.predecessors),
          std::move(answer.nearest_sources),
          answer.summary,
          answer.statistics};
}

template <Weight W>
Route<W> to_route(Answer<W> answer) {
  return {answer.distances.front(), std::move(answer.paths.vertices), answer.statistics};
}

}  // namespace

template <Weight W>
Answer<W> Solver<W>::ask_one(const Query& query, const Options& options) {
  if (query.pairing == Pairing::each && query.sources.size() != 1) {
    throw InputError("this query has an answer for each source, and so needs a sink");
  }
  Answer<W> only;
  ask(query, [&](Answer<W>&& answer) { only = std::move(answer); }, options);
  return only;
}

template <Weight W>
Tree<W> Solver<W>::solve(Vertex source, const Options& options) {
  return to_tree(ask_one({.sources = {&source, 1}}, options));
}

template <Weight W>
void Solver<W>::solve_each(std::span<const Vertex> sources, const Sink<Tree<W>>& sink,
                           const Options& options) {
  ask({.sources = sources}, [&](Answer<W>&& answer) { sink(to_tree(std::move(answer))); }, options);
}

template <Weight W>
Tree<W> Solver<W>::solve_nearest(std::span<const Vertex> sources, const Options& options) {
  return to_tree(ask_one(nearest_query(sources, options.distances), options));
}

template <Weight W>
Tree<W> Solver<W>::solve_into(Vertex source, const TreeArrays<W>& arrays, const Options& options) {
  return solve_nearest_into({&source, 1}, arrays, options);
}

template <Weight W>
std::vector<Tree<W>> Solver<W>::solve_each_into(std::span<const Vertex> sources,
                                                const TreeArrays<W>& arrays,
                                                const Options& options) {
  std::vector<Tree<W>> trees;
  ask_into(
      {.sources = sources}, arrays,
      [&](Answer<W>&& answer) { trees.push_back(to_tree(std::move(answer))); }, options);
  return trees;
}

template <Weight W>
Tree<W> Solver<W>::solve_nearest_into(std::span<const Vertex> sources, const TreeArrays<W>& arrays,
                                      const Options& options) {
  Tree<W> tree;
  ask_into(
      nearest_query(sources, false), arrays,
      [&](Answer<W>&& answer) { tree = to_tree(std::move(answer)); }, options);
  return tree;
}

template <Weight W>
Route<W> Solver<W>::route(Vertex source, Vertex target, const Options& options) {
  return route_nearest({&source, 1}, target, options);
}

template <Weight W>
void Solver<W>::route_each(std::span<const Vertex> sources, Vertex target,
                           const Sink<Route<W>>& sink, const Options& options) {
  ask(
      {.sources = sources, .targets = {&target, 1}, .paths = true},
      [&](Answer<W>&& answer) { sink(to_route(std::move(answer))); }, with_distances(options));
}

template <Weight W>
Route<W> Solver<W>::route_nearest(std::span<const Vertex> sources, Vertex target,
                                  const Options& options) {
  return to_route(ask_one(
      {.sources = sources, .targets = {&target, 1}, .pairing = Pairing::nearest, .paths = true},
      with_distances(options)));
}

template <Weight W>
void Solver<W>::distance_matrix(std::span<const Vertex> sources, std::span<const Vertex> targets,
                                const Sink<DistanceRow<W>>& sink, const Options& options) {
  if (targets.empty()) {
    throw InputError("a distance matrix needs at least one target");
  }
  const auto take_row = [&](Answer<W> answer) {
    sink({answer.sources.front(), std::move(answer.distances), answer.statistics});
  };
  ask({.sources = sources, .targets = targets}, take_row, with_distances(options));
}

template <Weight W>
PairDistances<W> Solver<W>::pair_distances(std::span<const VertexPair> pairs,
                                           const Options& options) {
  std::vector<Vertex> sources(pairs.size());
  std::vector<Vertex> targets(pairs.size());
  std::ranges::transform(pairs, sources.begin(), &VertexPair::source);
  std::ranges::transform(pairs, targets.begin(), &VertexPair::target);
  Answer<W> answer = ask_one({sources, targets, Pairing::pairs}, with_distances(options));
  return {std::move(answer.distances), std::move(answer.statistics_by_search)};
}

#define GPUSSSP_INSTANTIATE(W) template class Solver<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
