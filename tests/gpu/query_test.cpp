#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <gpusssp/error.hpp>

#include "gpu/engines.hpp"
#include "gpu/random_graphs.hpp"
#include "gpu/random_queries.hpp"
#include "support/arcs.hpp"
#include "support/require_gpu.hpp"

namespace gpusssp::test {
namespace {

TEMPLATE_TEST_CASE("Any query after any other agrees with Boost", "[gpu][queries]",
                   GPUSSSP_WEIGHT_TYPES) {
  require_gpu();
  const bool batched = GENERATE(false, true);
  for (std::uint64_t seed = 0; seed < std::uint64_t{shape_count} * weights_count; ++seed) {
    RandomGraph<TestType> random(seed, 400);
    Tuning tuning = random.below(2) == 0 ? cramped(3) : Tuning{};
    tuning.batching = batched ? Tuning::Batching::always : Tuning::Batching::never;
    const bool reverse = random.below(2) == 0;
    const CheckedEngine<TestType> engine(random.graph(), tuning, reverse);

    const std::uint64_t first = random.below(10);
    for (std::uint64_t turn = first; turn < first + 10; ++turn) {
      const auto ask = static_cast<Ask>(turn % ask_count);
      const bool cutoff = turn % 2 == 0;
      CAPTURE(batched, seed, reverse, ask, cutoff);
      check_queries(engine, random, ask, cutoff, batched ? 1 + random.below(8) : 1);
    }
  }
}

TEST_CASE("Predecessors do not depend on the grid", "[gpu][queries]") {
  require_gpu();
  const auto weights = GENERATE(Weights::all_equal, Weights::mostly_zero);
  const auto graph = RandomGraph<std::uint32_t>(1, 2000, Shape::skewed, weights).graph();
  CHECK(CheckedEngine(graph, cramped(2)).check(5).predecessors ==
        CheckedEngine(graph).check(5).predecessors);
}

TEST_CASE("Of two tight arcs, that from the closer tail wins", "[gpu][queries]") {
  require_gpu();
  const CheckedEngine engine(
      make_graph<std::uint32_t>(4, {{0, 1, 5}, {0, 2, 1}, {1, 3, 1}, {2, 3, 5}}));
  CHECK(engine.check(0).predecessors[3] == 2);
}

TEMPLATE_TEST_CASE("Walks over arcs of weight zero give one tree on any grid", "[gpu][walks]",
                   std::uint32_t, double) {
  require_gpu();
  for (int shape = 0; shape < shape_count; ++shape) {
    const auto weights = shape % 2 == 0 ? Weights::all_zero : Weights::mostly_zero;
    RandomGraph<TestType> random(shape, 200, static_cast<Shape>(shape), weights);
    Tuning tuning;
    tuning.flat_levels = 1;
    tuning.blocks = 3;
    const Vertex source = random.vertex();
    const bool reverse = shape % 3 == 0;
    CAPTURE(shape);
    const CheckedEngine engine(random.graph(), tuning, reverse);
    check_queries(engine, random, Ask::route, false, 1);
    tuning.blocks = 1;
    CHECK(engine.check(source).predecessors ==
          CheckedEngine(random.graph(), tuning, reverse).check(source).predecessors);
  }
}

TEST_CASE("A short path of zero weights is walked", "[gpu][walks][sanitize]") {
  require_gpu();
  Tuning tuning;
  tuning.flat_levels = 1;
  tuning.blocks = 2;
  const auto path = RandomGraph<std::uint32_t>(1, 12, Shape::path, Weights::all_zero).graph();
  CHECK(CheckedEngine(path, tuning).check(6).predecessors.front() == 1);
}

TEMPLATE_TEST_CASE("A search starts from distances, or from estimates", "[gpu][starts]",
                   GPUSSSP_WEIGHT_TYPES) {
  require_gpu();
  using W = TestType;
  for (std::uint64_t seed = 0; seed < std::uint64_t{shape_count} * weights_count; ++seed) {
    CAPTURE(seed);
    RandomGraph<W> random(seed, 400);
    const Graph<W> graph = random.graph();
    const Vertex n = graph.vertex_count();

    // The same as one search from a further vertex, with an arc to each start.
    Arcs<W> arcs;
    detail::for_each_arc(graph, [&](const Arc<W>& arc) { arcs.push_back(arc); });
    const std::vector<Vertex> sources = random.vertices(1 + random.below(9));
    std::vector<Distance<W>> starts;
    std::vector<Distance<W>> estimates(n, unreached<W>);
    for (const Vertex source : sources) {
      arcs.push_back({n, source, static_cast<W>(random.below(seed % 2 == 0 ? 500 : 1ULL << 32))});
      starts.push_back(arcs.back().weight);
      estimates[source] = std::min(estimates[source], starts.back());
    }
    Request<W> request;
    request.distances = true;
    if (seed % 3 == 0) {
      request.cutoff = starts.front();
    }
    const Graph<W> widened = make_graph(n + 1, arcs);
    const detail::cpu::BoostNetwork<W> network(
        {widened.offsets(), widened.heads(), widened.weights()});
    auto expected = boost_tree<W>(network, {&n, 1}, request.cutoff).distances;
    expected.pop_back();

    Tuning tuning = seed % 4 < 2 ? cramped(3) : Tuning{};
    tuning.batching = seed % 5 < 2 ? Tuning::Batching::always : Tuning::Batching::never;
    const auto engine = make_searcher(graph, tuning);
    request.estimates = estimates.data();
    const Search sourceless{};
    REQUIRE(run<W>(*engine, {&sourceless, 1}, request)[0].distances == expected);

    request.estimates = nullptr;
    request.starting_costs = starts;
    request.predecessors = true;
    const Search search{sources, {}};
    const Answer<W> tree = run<W>(*engine, {&search, 1}, request)[0];
    REQUIRE(tree.distances == expected);
    for (Vertex v = 0; v < n; ++v) {
      const bool is_root = expected[v] == unreached<W> || expected[v] == estimates[v];
      REQUIRE((tree.predecessors[v] == no_vertex) == is_root);
    }
  }
}

TEST_CASE("Distances at the end of 32 bits are exact", "[gpu][overflow]") {
  require_gpu();
  constexpr std::uint32_t top = std::numeric_limits<std::uint32_t>::max();
  const CheckedEngine engine(
      make_graph<std::uint32_t>(5, {{0, 1, top - 1}, {1, 2, 1}, {2, 3, 1}, {3, 4, top}}));
  CHECK(engine.check(0).distances.back() == (2 * std::uint64_t{top}) + 1);

  Request<std::uint32_t> request = whole_tree<std::uint32_t>();
  request.cutoff = std::uint64_t{top} + GENERATE(-2, -1, 0, 1);
  engine.check(0, request);
}

TEMPLATE_TEST_CASE("A sum that overflows matters only if its head stays unreached",
                   "[gpu][overflow]", std::uint64_t, float, double) {
  require_gpu();
  constexpr TestType large = std::numeric_limits<TestType>::max() - 1;
  Arcs<TestType> arcs{{0, 1, large}, {1, 2, large}};
  const CheckedEngine overflowing(make_graph(3, arcs));
  CHECK_THROWS_AS(overflowing.check(0), InputError);
  CHECK(overflowing.check(1).distances[2] == large);

  Request<TestType> within_cutoff = whole_tree<TestType>();
  within_cutoff.cutoff = large;
  CHECK(overflowing.check(0, within_cutoff).summary.reached == 2);

  arcs.push_back({0, 2, large});
  CHECK(CheckedEngine(make_graph(3, arcs)).check(0).distances[2] == large);
}

TEMPLATE_TEST_CASE("With targets, an overflow matters only on the way to one", "[gpu][overflow]",
                   std::uint64_t, float, double) {
  require_gpu();
  constexpr TestType large = std::numeric_limits<TestType>::max() - 1;
  const auto engine =
      make_searcher(make_graph<TestType>(6, {{0, 1, large}, {1, 2, large}, {2, 3, 1}, {3, 4, 1}}));
  const auto distance_to = [&](Vertex target) {
    const Vertex source = 0;
    const Search search{{&source, 1}, {&target, 1}};
    return run<TestType>(*engine, {&search, 1}, {}).front().distances.front();
  };
  CHECK(distance_to(5) == unreached<TestType>);
  CHECK_THROWS_AS(distance_to(4), InputError);
  CHECK(distance_to(1) == large);
}

}  // namespace
}  // namespace gpusssp::test
