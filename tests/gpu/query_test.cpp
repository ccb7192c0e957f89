#include <cstdint>
#include <limits>
#include <stop_token>
#include <thread>
#include <vector>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <gpusssp/error.hpp>

#include "gpu/engines.hpp"
#include "gpu/random_graphs.hpp"
#include "support/arcs.hpp"
#include "support/require_gpu.hpp"

namespace gpusssp::test {
namespace {

enum class Ask : std::uint8_t { totals, tree, nearest, route, matrix };
constexpr int ask_count = 5;

/// Runs `count` random searches of one kind.
template <Weight W>
void check_queries(const CheckedEngine<W>& engine, RandomGraph<W>& random, Ask ask, bool cutoff,
                   std::size_t count) {
  std::vector<std::vector<Vertex>> sources(count);
  std::vector<std::vector<Vertex>> targets(count);
  std::vector<Search> searches;
  for (std::size_t i = 0; i < count; ++i) {
    sources[i] = random.vertices(random.below(2) == 0 ? 1 : 2 + random.below(40));
    targets[i] = random.vertices(ask == Ask::matrix ? 1 + random.below(5) : 0);
    targets[i].resize(ask == Ask::route ? 1 : targets[i].size(), random.vertex());
    searches.push_back({sources[i], targets[ask == Ask::matrix ? i / 2 : i]});
  }
  Request<W> request = ask == Ask::tree || ask == Ask::nearest ? whole_tree<W>() : Request<W>{};
  request.nearest_sources = ask == Ask::nearest;
  request.path = ask == Ask::route;
  if (cutoff) {
    // Exactly some vertex's distance, since the cutoff is inclusive.
    request.cutoff = engine.reference(sources[0]).distances[random.vertex()];
  }
  engine.check(searches, request);
}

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
  const auto engine = make_gpu_engine(
      make_graph<TestType>(6, {{0, 1, large}, {1, 2, large}, {2, 3, 1}, {3, 4, 1}}));
  const auto distance_to = [&](Vertex target) {
    const Vertex source = 0;
    const Search search{{&source, 1}, {&target, 1}};
    return run<TestType>(engine, {&search, 1}, {}).front().target_distances.front();
  };
  CHECK(distance_to(5) == unreached<TestType>);
  CHECK_THROWS_AS(distance_to(4), InputError);
  CHECK(distance_to(1) == large);
}

TEST_CASE("A stop request ends a search and leaves the engine usable", "[gpu][stop]") {
  require_gpu();
  const auto graph = RandomGraph<std::uint32_t>(1, 1'000'000, Shape::path, Weights::small).graph();
  const CheckedEngine engine(graph);
  std::stop_source stop;
  Request<std::uint32_t> request;
  request.stop = stop.get_token();
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    stop.request_stop();
  });
  const Vertex source = 0;
  const std::vector<Search> searches(1000, Search{{&source, 1}, {}});
  CHECK_THROWS_AS(engine.check(searches, request), Interrupted);

  Request<std::uint32_t> nearby = whole_tree<std::uint32_t>();
  nearby.cutoff = 10'000;
  CHECK(engine.check(500, nearby).summary.reached > 1);
}

}  // namespace
}  // namespace gpusssp::test
