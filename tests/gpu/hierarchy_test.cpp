// The hierarchy's answers, whatever its shape.

#include <array>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <gpusssp/error.hpp>
#include <gpusssp/verify.hpp>

#include "gpu/engines.hpp"
#include "gpu/random_graphs.hpp"
#include "gpu/random_queries.hpp"
#include "support/arcs.hpp"
#include "support/require_gpu.hpp"
#include "support/verifying.hpp"

namespace gpusssp::test {
namespace {

constexpr std::uint32_t all_levels = 10'000;

/// Stops after this many levels. With a table it also stops at a core of `table_vertices`.
Tuning forced(std::uint32_t levels, std::uint32_t table_vertices) {
  Tuning tuning;
  tuning.hierarchy.forced = true;
  tuning.hierarchy.max_levels = levels;
  tuning.hierarchy.table_vertices = table_vertices;
  tuning.hierarchy.climb_slots = 4;
  return tuning;
}

/// Every kind of query against Boost, and the predecessors against the plain search's.
template <Weight W>
void check_hierarchy(RandomGraph<W>& random, const Graph<W>& graph, const Tuning& tuning,
                     bool reverse, std::size_t searches) {
  const CheckedEngine<W> engine(graph, tuning, reverse, Hierarchy::on);
  const Vertex source = random.vertex();
  const Search search{{&source, 1}, {}};
  REQUIRE(
      engine.check(source).predecessors ==
      run(*make_searcher(graph, tuning, reverse), {&search, 1}, whole_tree<W>())[0].predecessors);
  REQUIRE(engine.hierarchy().in_use);
  REQUIRE(engine.hierarchy().levels <= tuning.hierarchy.max_levels);
  for (int ask = 0; ask < ask_count; ++ask) {
    const bool cutoff = random.below(3) == 0;
    CAPTURE(ask, cutoff);
    check_queries(engine, random, static_cast<Ask>(ask), cutoff, 1 + random.below(searches));
  }
}

TEMPLATE_TEST_CASE("1,008 random graphs agree with Boost after any number of levels",
                   "[gpu][hierarchy][many]", std::uint32_t, std::uint64_t) {
  require_gpu();
  const std::uint32_t levels = GENERATE(0, 1, 4, all_levels);
  for (std::uint64_t seed = levels * graph_kinds; seed < (levels + 4) * graph_kinds; ++seed) {
    RandomGraph<TestType> random(seed + (3 * levels * graph_kinds), 200);
    const std::uint64_t turn = seed / graph_kinds;
    Tuning tuning = forced(levels, turn % 2 == 0 ? 0 : static_cast<Vertex>(random.below(150)));
    tuning.hierarchy.climbs_in_shared = random.below(4) != 0;
    tuning.blocks = random.below(2) == 0 ? 2 : 0;
    const bool reverse = turn % 4 < 2;
    CAPTURE(levels, seed, reverse);
    check_hierarchy(random, random.graph(), tuning, reverse, 6);
  }
}

TEST_CASE("Larger graphs and wide batches agree with Boost", "[gpu][hierarchy][wide]") {
  require_gpu();
  const auto [shape, weights] = GENERATE(
      std::pair(Shape::grid, Weights::small), std::pair(Shape::grid, Weights::all_equal),
      std::pair(Shape::path, Weights::huge), std::pair(Shape::islands, Weights::mostly_zero),
      std::pair(Shape::skewed, Weights::wide), std::pair(Shape::star, Weights::small));
  const Vertex table = GENERATE(0, 500);
  Tuning tuning = forced(30, table);
  tuning.delay_ns = 5000;
  CAPTURE(shape, weights, table);
  RandomGraph<std::uint32_t> random(7, 4000, shape, weights);
  const auto graph = random.graph();
  check_hierarchy(random, graph, tuning, false, 70);

  // Enough targets for a selection, and more sources than fill one tile.
  const std::vector<Vertex> sources = random.vertices(45);
  const std::vector<Vertex> targets = random.vertices(table == 0 ? 15 : 700);
  std::vector<Search> searches;
  searches.reserve(sources.size());
  for (const Vertex& source : sources) {
    searches.push_back({{&source, 1}, targets});
  }
  CheckedEngine(graph, tuning, true, Hierarchy::on).check(searches, {});
}

TEST_CASE("Dense parts that lie far apart are each thinned out", "[gpu][hierarchy]") {
  require_gpu();
  constexpr Vertex clique = 600;
  constexpr Vertex count = (2 * clique) + 3000;
  RandomGraph<std::uint32_t> random(5, count, Shape::path, Weights::small);
  Arcs<std::uint32_t> arcs;
  detail::for_each_arc(random.graph(), [&](const auto& arc) { arcs.push_back(arc); });
  for (Vertex pair = 0; pair < clique * clique; ++pair) {
    for (const Vertex first : {0U, count - clique}) {
      const auto weight = static_cast<std::uint32_t>(1 + random.below(5000));
      arcs.push_back({first + (pair / clique), first + (pair % clique), weight});
    }
  }
  const CheckedEngine engine(make_graph(count, arcs), {}, false, Hierarchy::on);
  engine.check(0);
  engine.check(count - 1);
  CHECK(engine.hierarchy().in_use);
  CHECK(engine.hierarchy().core_arcs < clique * clique / 2);
}

TEST_CASE("A few small hierarchies take every kernel", "[gpu][hierarchy][sanitize]") {
  require_gpu();
  const auto [shape, weights, table] = GENERATE(std::tuple(Shape::grid, Weights::small, 60U),
                                                std::tuple(Shape::skewed, Weights::huge, 0U));
  RandomGraph<std::uint32_t> random(1, 81, shape, weights);
  Tuning tuning = forced(2, table);
  tuning.blocks = 2;
  tuning.hierarchy.climb_slots = 128;
  const CheckedEngine engine(random.graph(), tuning, false, Hierarchy::on);
  for (const Ask ask : {Ask::nearest, Ask::route, Ask::matrix}) {
    check_queries(engine, random, ask, false, ask == Ask::matrix ? 2 : 1);
  }
  const Vertex source = 0;
  const std::vector<Search> searches(table == 0 ? 1 : 8, {{&source, 1}, {}});
  engine.check(searches, {});
  CHECK(engine.hierarchy().in_use);
}

template <Weight W>
Graph<W> converted(const Graph<std::uint32_t>& graph, W unit) {
  Arcs<W> arcs;
  detail::for_each_arc(graph, [&](const Arc<std::uint32_t>& arc) {
    arcs.push_back({arc.tail, arc.head, static_cast<W>(arc.weight) * unit});
  });
  return make_graph(graph.vertex_count(), arcs);
}

TEMPLATE_TEST_CASE("Reals whose sums are exact come out bit for bit", "[gpu][hierarchy]", float,
                   double) {
  require_gpu();
  constexpr std::array small{Weights::small, Weights::all_equal, Weights::all_zero,
                             Weights::mostly_zero};
  for (std::uint64_t seed = 0; seed < shape_count * small.size(); ++seed) {
    CAPTURE(seed);
    const auto shape = static_cast<Shape>(seed % shape_count);
    const auto whole = RandomGraph<std::uint32_t>(seed, 150, shape, small.at(seed % 4)).graph();
    RandomGraph<TestType> random(seed, 150, Shape::path, Weights::small);
    const TestType unit = seed % 3 == 0 ? 0.125 : 4;
    check_hierarchy(random, converted(whole, unit), forced(5, static_cast<Vertex>(seed % 5 * 30)),
                    seed % 2 == 0, 4);
  }
}

TEMPLATE_TEST_CASE("Other reals come out as near as promised", "[gpu][hierarchy]", float, double) {
  require_gpu();
  using W = TestType;
  const auto shape = GENERATE(Shape::grid, Shape::path, Shape::cycles, Shape::islands);
  RandomGraph<W> random(3, 3000, shape,
                        GENERATE(Weights::small, Weights::mostly_zero, Weights::wide));
  const Graph<W> graph = random.graph();
  Solver solver(graph, {.backend = Backend::gpu, .hierarchy = Hierarchy::on});
  Verifier verifier(graph);
  verifier.allow_rounding(true);
  for (const Vertex source : random.vertices(4)) {
    SolveOptions<W> options{.predecessors = true};
    const Tree<W> tree = solver.solve(source, options);
    CHECK_FALSE(verify_tree(verifier, tree, options));
    const Vertex target = random.vertex();
    CHECK_FALSE(verify_route(verifier, {&source, 1}, target, solver.route(source, target)));
    options.cutoff = tree.summary.max_distance / 2;
    CHECK_FALSE(verify_tree(verifier, solver.solve(source, options), options));
  }
  CHECK(solver.hierarchy().rounds_reals);
}

TEST_CASE("Shortcuts may outgrow 32 bits, and 64", "[gpu][hierarchy][overflow]") {
  require_gpu();
  const auto ring = []<class W>(W weight) {
    Arcs<W> arcs;
    for (Vertex v = 0; v < 200; ++v) {
      arcs.push_back({v, (v + 1) % 200, weight});
    }
    return make_graph(200, arcs);
  };
  const Tuning tuning = forced(GENERATE(0, 3, all_levels), GENERATE(0, 200));

  // Light enough for narrow keys to be tried first.
  const CheckedEngine widening(ring(std::uint32_t{1} << 26), tuning, false, Hierarchy::on);
  CHECK(widening.check(0).distances.back() == std::uint64_t{199} << 26);
  CHECK(widening.hierarchy().in_use);

  const CheckedEngine too_wide(ring(std::uint64_t{1} << 58), tuning, false, Hierarchy::on);
  CHECK_THROWS_AS(too_wide.check(0), InputError);
  Request<std::uint64_t> nearby = whole_tree<std::uint64_t>();
  nearby.cutoff = std::uint64_t{63} << 58;
  CHECK(too_wide.check(0, nearby).summary.reached == 64);
  CHECK_FALSE(too_wide.hierarchy().in_use);
}

}  // namespace
}  // namespace gpusssp::test
