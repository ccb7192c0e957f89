#include "solver/planner.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include <boost/sort/spreadsort/integer_sort.hpp>

#include "graph/checks.hpp"
#include "outputs/output.hpp"
#include "query/arithmetic.hpp"
#include "query/numbering.hpp"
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

/// A counting sort by source, unless each source's pairs lie side by side already.
template <Weight W>
void bring_pairs_together(Plan<W>& plan) {
  const std::span sources = plan.query.sources;
  require(sources.size() <= no_vertex, "there are 2^32 pairs or more");
  Numbering numbering(sources.size());
  std::vector<std::size_t> counts;
  std::size_t runs = 0;
  for (std::size_t first = 0, last = 0; first < sources.size(); first = last, ++runs) {
    while (last < sources.size() && sources[last] == sources[first]) {
      ++last;
    }
    const Vertex number = numbering.add(sources[first]);
    counts.resize(numbering.size());
    counts[number] += last - first;
  }
  if (runs == numbering.size()) {
    return;
  }

  std::vector<Vertex> rising = numbering.vertices();
  boost::sort::spreadsort::integer_sort(rising.begin(), rising.end());
  std::vector<std::size_t> next_rows(rising.size());
  plan.sources.reserve(sources.size());
  for (const Vertex source : rising) {
    next_rows[numbering[source]] = plan.sources.size();
    plan.sources.insert(plan.sources.end(), counts[numbering[source]], source);
  }
  plan.places.resize(sources.size());
  plan.targets.resize(sources.size());
  for (std::size_t place = 0; place < sources.size(); ++place) {
    const std::size_t row = next_rows[numbering[sources[place]]]++;
    plan.places[row] = place;
    plan.targets[row] = plan.query.targets[place];
  }
}

/// Pairs with one source share a search.
template <Weight W>
void search_pairs(Plan<W>& plan) {
  bring_pairs_together(plan);
  const std::span<const Vertex> sources = plan.places.empty() ? plan.query.sources : plan.sources;
  const std::span<const Vertex> targets = plan.places.empty() ? plan.query.targets : plan.targets;
  for (auto first = sources.begin(); first != sources.end();) {
    const auto last =
        std::find_if(first, sources.end(), [&](Vertex next) { return next != *first; });
    std::span own = targets.subspan(first - sources.begin(), last - first);
    // A matrix that came as pairs is searched as one.
    if (own.size() > 1 && !plan.searches.empty() &&
        std::ranges::equal(own, plan.searches.back().targets)) {
      own = plan.searches.back().targets;
    }
    plan.searches.push_back({{first, 1}, own});
    first = last;
  }
  plan.has_one_answer = true;
}

}  // namespace

template <Weight W>
void plan_outputs(Plan<W>& plan) {
  Request<W>& request = plan.request;
  for (const Output<W>& output : all_outputs<W>()) {
    if (output.is_asked(plan.query)) {
      plan.outputs.push_back(&output);
    }
  }
  for (const Output<W>* output : plan.outputs) {
    output->plan(plan);
  }
  request.is_sparse = plan.reads_trees && (plan.query.reached_only || !plan.reads_rows);
  if (!plan.reads_trees) {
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
