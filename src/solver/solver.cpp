// Making a solver, taking a query through it, and the short forms of queries.

#include <gpusssp/solver.hpp>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>

#include "outputs/fixed_sum.hpp"
#include "query/pair_matrix.hpp"
#include "search/availability.hpp"
#include "solver/caller_arrays.hpp"
#include "solver/engines.hpp"
#include "solver/expanded/engine.hpp"
#include "solver/planner.hpp"
#include "support/instantiate.hpp"

namespace gpusssp {
namespace {

using detail::Engine;
using detail::PairMatrix;
using detail::Plan;

template <Weight W>
std::unique_ptr<Engine<W>> make_plain_engine(const Graph<W>& graph, const SolverOptions& options) {
  const detail::Network<W> network(graph, options);
  const std::optional obstacle =
      options.backend == Backend::automatic ? why_gpu_unusable(options.device) : std::nullopt;
  if (options.backend != Backend::cpu && !obstacle) {
    return detail::gpu::make_engine(network, options);
  }
  std::unique_ptr engine = detail::cpu::make_engine(network);
  engine->info.fallback_reason = obstacle.value_or("");
  return engine;
}

template <Weight W>
std::unique_ptr<Engine<W>> make_engine(const Graph<W>& graph, const SolverOptions& options) {
  return graph.turns() || graph.geometry()
             ? detail::expanded::make_engine<W>(graph, options, make_plain_engine<W>)
             : make_plain_engine(graph, options);
}

template <Weight W>
std::unique_ptr<Engine<W>> make_engine(const DeviceGraphView<W>& graph,
                                       const SolverOptions& options) {
  if (options.backend == Backend::cpu) {
    throw InputError("the CPU backend cannot read a graph in device memory");
  }
  detail::check_device_graph(graph, options.device);
  return detail::gpu::make_engine(detail::Network<W>(graph, options), options);
}

/// An answer to demand may have none.
template <Weight W>
bool has_columns(const Answer<W>& answer) {
  bool has_any = !answer.paths.offsets.empty();
  for_each_column([&](const ColumnName&, const auto& values) { has_any |= !values.empty(); },
                  answer);
  return has_any;
}

/// Puts the rows of all searches, laid end to end, in the query's order.
template <Weight W>
void restore_order(const Plan<W>& plan, Answer<W>& answer) {
  if (!plan.places.empty() && has_columns(answer)) {
    std::vector<std::size_t> rows(plan.places.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      rows[plan.places[row]] = row;
    }
    answer.select(rows);
  }
}

template <Weight W>
Loads carry_out(const Plan<W>& plan, Engine<W>& engine, const detail::TakeAnswer<W>& take,
                const SolveOptions<W>& options) {
  detail::Conclusion<W> conclusion;
  std::size_t done = 0;
  const auto take_next = [&](Answer<W>&& answer) {
    // A batch may hold many finished searches, and a slow callback must not have to sit through
    // them.
    if (options.stop.stop_requested()) {
      throw Interrupted();
    }
    const std::span sources = plan.searches[done++].sources;
    if (plan.has_one_answer) {
      conclusion.answer.append(answer);
    } else if (take) {
      answer.sources.assign(sources.begin(), sources.end());
      take(std::move(answer));
    }
    if (options.progress) {
      options.progress(done, plan.searches.size());
    }
  };
  engine.answer(plan, take_next, conclusion);
  if (plan.has_one_answer && take) {
    restore_order(plan, conclusion.answer);
    if (plan.query.pairing != Pairing::pairs) {
      conclusion.answer.sources.assign(plan.query.sources.begin(), plan.query.sources.end());
    }
    take(std::move(conclusion.answer));
  }
  return std::move(conclusion.loads);
}

/// For demand between many pairs, where that is faster and gives the same loads.
std::optional<PairMatrix> as_matrix(const Query& query) {
  constexpr std::size_t least_pairs = 1024;
  const std::size_t count = query.demand.size();
  if (query.pairing != Pairing::pairs || count < least_pairs || query.sources.size() != count ||
      query.targets.size() != count || query.paths || !query.sums.empty()) {
    return std::nullopt;
  }
  std::optional matrix = PairMatrix::of(query.sources, query.targets, query.demand);
  return matrix && matrix->is_exact() ? std::move(matrix) : std::nullopt;
}

/// What the pairs come to; nothing if their matrix is refused. The pairs themselves then name the
/// fault in the user's terms, or have none, as where an empty cell's distance overflows.
template <Weight W>
std::optional<detail::Conclusion<W>> answer_cells(const Query& pairs, const PairMatrix& matrix,
                                                  Engine<W>& engine,
                                                  const SolveOptions<W>& options) {
  Query cells = pairs;
  cells.pairing = Pairing::each;
  cells.sources = matrix.origins();
  cells.targets = matrix.destinations();
  cells.demand = matrix.amounts();
  detail::Conclusion<W> found;
  try {
    const std::unique_ptr plan = detail::make_plan(cells, options, engine.network);
    if (!matrix.is_as_given()) {
      plan->demand_scale = detail::fixed_point_scale(pairs.demand);
    }
    const auto join = [&](const Answer<W>& row) { found.answer.append(row); };
    found.loads = carry_out<W>(*plan, engine, join, options);
  } catch (const InputError&) {
    return std::nullopt;
  }
  if (!matrix.is_as_given() && has_columns(found.answer)) {
    std::vector<std::size_t> rows(pairs.demand.size());
    for (std::size_t pair = 0; pair < rows.size(); ++pair) {
      rows[pair] = matrix.cell_of(pair);
    }
    found.answer.select(rows);
  }
  found.answer.row_count = pairs.demand.size();
  found.loads.unserved = matrix.pairs_in(found.loads.unserved);
  return found;
}

}  // namespace

int gpu_count() {
  return detail::gpu::device_count();
}

std::optional<std::string> why_gpu_unusable(int device) {
  return detail::gpu::why_unusable(device);
}

template <Weight W>
Solver<W>::Solver(std::unique_ptr<Engine<W>> engine) : engine_(std::move(engine)) {}

template <Weight W>
Solver<W>::Solver(const Graph<W>& graph, const SolverOptions& options)
    : Solver(make_engine(graph, options)) {}

template <Weight W>
Solver<W>::Solver(const DeviceGraphView<W>& graph, const SolverOptions& options)
    : Solver(make_engine(graph, options)) {}

template <Weight W>
Solver<W>::Solver(Solver&& other) noexcept = default;

template <Weight W>
Solver<W>& Solver<W>::operator=(Solver&& other) noexcept = default;

template <Weight W>
Solver<W>::~Solver() = default;

template <Weight W>
Loads Solver<W>::ask(const Query& query, const Callback<Answer<W>>& take, const Options& options) {
  if (const std::optional matrix = as_matrix(query)) {
    if (std::optional found = answer_cells(query, *matrix, *engine_, options)) {
      if (take) {
        take(std::move(found->answer));
      }
      return std::move(found->loads);
    }
  }
  return carry_out(*detail::make_plan(query, options, engine_->network), *engine_, take, options);
}

template <Weight W>
void Solver<W>::ask_into(const Query& query, const TreeArrays<W>& arrays,
                         const Callback<Answer<W>>& take, const Options& options) {
  carry_out(*detail::make_plan(query, options, engine_->network, &arrays), *engine_, take, options);
}

template <Weight W>
void Solver<W>::set_weights(const NewWeights<W>& update) {
  if (engine_->network.is_raster) {
    throw InputError("a raster has no arcs, and so no set_weights; make a solver of the new costs");
  }
  const detail::ArcOrderView order = engine_->network.kept_order();
  const auto check = [&](std::size_t count, const char* things) {
    order.check_length(count == 0 ? order.edge_count : count, things);
  };
  check(update.weights.size(), "new weights");
  check(update.closed.size(), "elements in the mask");
  check(update.infinite.size(), "marks of infinite weights");
  if (engine_->network.order->has_two_weights && !update.weights.empty() &&
      update.weights.size() == order.edge_count) {
    throw InputError("each direction of an edge has its own weight, so give two for each edge");
  }
  engine_->set_weights(update);
}

template <Weight W>
Vertex Solver<W>::vertex_count() const {
  return engine_->network.vertex_count;
}

template <Weight W>
const SolverInfo& Solver<W>::info() const {
  return engine_->info;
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
  return std::move(static_cast<Tree<W>&>(answer));
}

template <Weight W>
Route<W> to_route(Answer<W> answer) {
  return {answer.distances.front(), std::move(answer.paths.vertices), answer.statistics};
}

}  // namespace

template <Weight W>
Answer<W> Solver<W>::ask_one(const Query& query, const Options& options) {
  if (query.pairing == Pairing::each && query.sources.size() != 1) {
    throw InputError("this query has an answer for each source, and so needs a callback");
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
void Solver<W>::solve_each(std::span<const Vertex> sources, const Callback<Tree<W>>& take,
                           const Options& options) {
  ask({.sources = sources}, [&](Answer<W>&& answer) { take(to_tree(std::move(answer))); }, options);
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
                           const Callback<Route<W>>& take, const Options& options) {
  ask(
      {.sources = sources, .targets = {&target, 1}, .paths = true},
      [&](Answer<W>&& answer) { take(to_route(std::move(answer))); }, with_distances(options));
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
                                const Callback<DistanceRow<W>>& take, const Options& options) {
  if (targets.empty()) {
    throw InputError("a distance matrix needs at least one target");
  }
  const auto take_row = [&](Answer<W> answer) {
    take({answer.sources.front(), std::move(answer.distances), answer.statistics});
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
  return {std::move(answer.distances), answer.statistics};
}

#define GPUSSSP_INSTANTIATE(W) template class Solver<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
