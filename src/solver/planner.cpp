#include "solver/planner.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "graph/checks.hpp"
#include "outputs/output.hpp"
#include "query/arithmetic.hpp"
#include "solver/caller_arrays.hpp"
#include "solver/raster/queries.hpp"
#include "support/instantiate.hpp"

namespace gpusssp::detail {
namespace {

void check_vertices(const Query& query, const NetworkOutline& network) {
  const std::size_t vertex_count = network.vertex_count + query.places.size();
  require(query.places.empty() || network.takes_places,
          "places need a solver of a graph with coordinates");
  require(vertex_count <= no_vertex, "there are too many places");
  require(query.pairing != Pairing::pairs || query.sources.size() == query.targets.size(),
          "pairs need as many targets as sources");
  require(query.pairing != Pairing::nearest || !query.sources.empty(),
          "a search needs at least one source");
  for (const Vertex source : query.sources) {
    check_vertex(source, vertex_count, "source");
  }
  for (const Vertex target : query.targets) {
    check_vertex(target, vertex_count, "target");
  }
}

template <Weight W>
void take_limits(const SolveOptions<W>& options, Request<W>& request) {
  if (options.cutoff && *options.cutoff != unreached<W>) {
    if (!is_valid_weight(*options.cutoff)) {
      throw InputError(concat("the cutoff must be zero or more, not ", *options.cutoff));
    }
    request.cutoff = reach_of<W>(*options.cutoff + 0);  // -0.0 becomes 0.0
  }
  if (options.delta && (!std::isfinite(*options.delta) || *options.delta <= 0)) {
    throw InputError(concat("delta must be positive and finite, not ", *options.delta));
  }
  request.delta = options.delta;
  request.stop = options.stop;
}

/// Pairs with one source share a search, and so go in the order of their sources.
template <Weight W>
void search_pairs(Plan<W>& plan) {
  std::span sources = plan.query.sources;
  std::span targets = plan.query.targets;
  if (!std::ranges::is_sorted(sources)) {
    plan.places.resize(sources.size());
    std::iota(plan.places.begin(), plan.places.end(), 0);
    std::ranges::sort(plan.places, {},
                      [&](std::size_t place) { return std::pair(sources[place], place); });
    for (const std::size_t place : plan.places) {
      plan.sources.push_back(sources[place]);
      plan.targets.push_back(targets[place]);
    }
    sources = plan.sources;
    targets = plan.targets;
  }
  for (auto first = sources.begin(); first != sources.end();) {
    const auto last = std::upper_bound(first, sources.end(), *first);
    plan.searches.push_back({{first, 1}, targets.subspan(first - sources.begin(), last - first)});
    first = last;
  }
  plan.has_one_answer = true;
}

}  // namespace

template <Weight W>
void plan_outputs(Plan<W>& plan) {
  Request<W>& request = plan.request;
  request.is_sparse = true;  // until an output says otherwise
  for (const Output<W>& output : all_outputs<W>()) {
    if (output.is_asked(plan.query)) {
      plan.outputs.push_back(&output);
    }
  }
  for (const Output<W>* output : plan.outputs) {
    output->plan(plan);
  }
  if (!plan.reads_trees) {
    request.is_sparse = false;
    request.predecessors = plan.gives.predecessors;
  }
}

template <Weight W>
std::unique_ptr<Plan<W>> make_plan(const Query& query, const SolveOptions<W>& options,
                                   const NetworkOutline& network, const TreeArrays<W>* arrays) {
  check_suits_network(query, arrays != nullptr && !arrays->directions.empty(), network);
  check_vertices(query, network);
  auto plan = std::make_unique<Plan<W>>(query, network);
  Request<W>& request = plan->request;
  take_limits(options, request);
  if (query.pairing == Pairing::pairs) {
    search_pairs(*plan);
  } else if (query.pairing == Pairing::nearest) {
    plan->searches = {{query.sources, query.targets}};
  } else {
    plan->search_from_each(query.sources);
  }

  plan->gives = {options.distances, options.predecessors && !plan->has_targets(),
                 query.nearest_sources};
  if (arrays != nullptr) {
    check_tree_arrays(*arrays, plan->searches.size(), network.vertex_count);
    plan->gives = {!arrays->distances.empty(), !arrays->predecessors.empty(),
                   !arrays->nearest_sources.empty()};
    request.destination = {arrays->distances.data(), arrays->predecessors.data(),
                           arrays->nearest_sources.data(), arrays->directions.data()};
  }

  plan_outputs(*plan);
  require(arrays == nullptr || !(plan->reads_trees || plan->has_targets()),
          "only whole trees, and nothing that follows from them, go into given arrays");
  return plan;
}

#define GPUSSSP_INSTANTIATE(W)                                                      \
  template void plan_outputs(Plan<W>&);                                             \
  template std::unique_ptr<Plan<W>> make_plan(const Query&, const SolveOptions<W>&, \
                                              const NetworkOutline&, const TreeArrays<W>*);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail
