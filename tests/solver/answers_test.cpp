// Small inputs that users have seen other solvers get wrong, and the edges of the interface.

#include <chrono>
#include <cstdint>
#include <limits>
#include <stop_token>
#include <thread>
#include <vector>

#include <catch2/matchers/catch_matchers_string.hpp>

#include <gpusssp/gpusssp.hpp>

#include "support/arcs.hpp"
#include "support/backends.hpp"
#include "support/verifying.hpp"

namespace gpusssp::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using U32 = std::uint32_t;
using U64 = std::uint64_t;
using Distances = std::vector<U64>;
using Vertices = std::vector<Vertex>;

constexpr U64 inf = unreached<U64>;

template <Weight W = U32>
Tree<W> solve(Backend backend, Vertex vertex_count, const Arcs<W>& arcs) {
  const Graph<W> graph = make_graph(vertex_count, arcs);
  const Tree<W> tree = Solver(graph, {.backend = backend}).solve(0, {.predecessors = true});
  CHECK_FALSE(verify_tree(graph, tree));
  return tree;
}

}  // namespace

BACKEND_TEST_CASE("dead ends, islands and isolated vertices", "[solver]") {
  CHECK(solve(backend, 4, {{0, 1, 1}, {0, 2, 1}, {0, 3, 1}}).distances == Distances{0, 1, 1, 1});
  CHECK(solve(backend, 5, {{0, 3, 2}}).distances == Distances{0, inf, inf, 2, inf});
  CHECK(solve(backend, 1, {}).distances == Distances{0});

  const Tree islands = solve(backend, 4, {{0, 1, 1}, {2, 3, 1}});
  CHECK(islands.distances == Distances{0, 1, inf, inf});
  CHECK(islands.summary.checksum == 1);
  CHECK_FALSE(islands.reached(3));
  CHECK(islands.path_to(0) == Vertices{0});
  CHECK(islands.path_to(3).empty());
}

BACKEND_TEST_CASE("the lightest parallel arc counts", "[solver]") {
  CHECK(solve(backend, 2, {{0, 1, 9}, {0, 1, 4}}).distances[1] == 4);
  CHECK(solve(backend, 2, {{0, 1, 4}, {0, 1, 9}}).distances[1] == 4);
}

BACKEND_TEST_CASE("sums are exact", "[solver]") {
  CHECK(solve(backend, 3, {{0, 1, 16'777'216}, {1, 2, 1}}).distances[2] == 16'777'217);
  CHECK(solve(backend, 3, {{0, 1, 2'000'000'000}, {1, 2, 2'000'000'000}, {0, 2, 2'100'000'000}})
            .distances[2] == 2'100'000'000);
  CHECK(solve(backend, 3, {{0, 1, 3'000'000'000}, {1, 2, 3'000'000'000}}).distances[2] ==
        6'000'000'000);
  CHECK(solve<U64>(backend, 3, {{0, 1, inf - 2}, {1, 2, 1}}).distances[2] == inf - 1);

  const Tree tiny = solve<double>(backend, 3, {{0, 1, 3e-20}, {0, 2, 1e-20}, {2, 1, 1e-20}});
  CHECK(tiny.distances[1] == 2e-20);
  CHECK(tiny.path_to(1) == Vertices{0, 2, 1});
}

BACKEND_TEST_CASE("zero-weight cycles still give a tree", "[solver]") {
  CHECK(solve(backend, 3, {{0, 2, 1}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}}).predecessors ==
        Vertices{no_vertex, 2, 0});
  CHECK(solve(backend, 3, {{0, 1, 0}, {1, 0, 0}, {1, 2, 9}}).predecessors ==
        Vertices{no_vertex, 0, 1});
}

BACKEND_TEST_CASE("a distance that outgrows its type is an error only where it counts",
                  "[solver]") {
  CHECK(solve<U64>(backend, 3, {{0, 1, 5}, {1, 2, inf - 1}, {0, 2, 9}}).distances[2] == 9);

  Solver solver(make_graph<U64>(4, {{0, 1, 5}, {1, 2, inf - 5}}), {.backend = backend});
  CHECK_THROWS_AS(solver.solve(0), InputError);
  CHECK_THROWS_AS(solver.route(0, 2), InputError);
  CHECK(solver.route(0, 1).distance == 5);
  CHECK(solver.solve(0, {.cutoff = 100}).distances == Distances{0, 5, inf, inf});

  constexpr float largest = std::numeric_limits<float>::max();
  CHECK_THROWS_AS(solve<float>(backend, 3, {{0, 1, largest}, {1, 2, largest}}), InputError);
}

BACKEND_TEST_CASE("bad arguments are refused, and leave the solver usable", "[solver]") {
  Solver solver(make_graph<float>(2, {{0, 1, 1}}), {.backend = backend});
  CHECK(solver.info().backend == backend);
  CHECK_THROWS_WITH(solver.solve(2), ContainsSubstring("ids run from 0 to 1"));
  CHECK_THROWS_AS(solver.route(0, 2), InputError);
  CHECK_THROWS_AS(solver.solve_nearest({}), InputError);
  CHECK_THROWS_AS(solver.pair_distances(std::vector<VertexPair>{{0, 2}}), InputError);
  CHECK_THROWS_AS(solver.solve(0, {.cutoff = -1}), InputError);
  CHECK_THROWS_AS(solver.solve(0, {.cutoff = std::numeric_limits<float>::quiet_NaN()}), InputError);
  CHECK_THROWS_AS(solver.solve(0, {.delta = 0}), InputError);

  const Tree summary_only = solver.solve(0, {.distances = false});
  CHECK(summary_only.summary.reached == 2);
  CHECK_THROWS_AS(summary_only.reached(0), InputError);
  CHECK_THROWS_AS(summary_only.path_to(0), InputError);
}

BACKEND_TEST_CASE("a solver does not need the caller's arrays once it is built", "[solver]") {
  std::vector<ArcIndex> offsets{0, 1, 1};
  std::vector<Vertex> heads{1};
  std::vector<U32> weights{7};
  Solver solver(Graph<U32>::view(offsets, heads, weights), {.backend = backend});
  weights[0] = 99;
  CHECK(solver.solve(0).distances == Distances{0, 7});
}

BACKEND_TEST_CASE("a stop request ends a query, and leaves the solver usable", "[solver]") {
  const auto graph = generate_graph<U32>(GraphKind::road, {.vertex_count = 20'000});
  Solver solver(graph, {.backend = backend});
  const Tree before = solver.solve(0);
  const std::stop_source stop;
  const SolveOptions<U32> options{.stop = stop.get_token()};

  SECTION("from a dead end") {
    int delivered = 0;
    const auto sink = [&](const Tree<U32>& /*tree*/) {
      ++delivered;
      stop.request_stop();
    };
    CHECK_THROWS_AS(solver.solve_each(Vertices(50, 1), sink, options), Interrupted);
    CHECK(delivered == 1);
  }
  SECTION("from another thread") {
    const std::jthread stopper([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      stop.request_stop();
    });
    const auto solve_forever = [&] {
      while (solver.solve(1, options).summary.reached > 0) {
      }
    };
    CHECK_THROWS_AS(solve_forever(), Interrupted);
  }
  CHECK((solver.solve(0).distances == before.distances));
}

}  // namespace gpusssp::test
