// A check is worth something only if a wrong answer fails it.

#include <cstdint>
#include <limits>
#include <vector>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>

#include <gpusssp/gpusssp.hpp>

#include "support/arcs.hpp"
#include "support/verifying.hpp"

namespace gpusssp::test {
namespace {

using W = std::uint32_t;

/// 1 and 2 share a zero-weight cycle, and so do 4 and 5, which nothing reaches.
Graph<W> tricky_graph() {
  return make_graph<W>(
      6, {{0, 1, 5}, {1, 2, 0}, {2, 1, 0}, {2, 3, 4}, {0, 3, 20}, {4, 5, 0}, {5, 4, 0}});
}

}  // namespace

TEST_CASE("the optimality check names the first wrong vertex", "[verify]") {
  const Graph<W> graph = tricky_graph();
  Tree<W> tree = Solver(graph, {.backend = Backend::cpu})
                     .solve_nearest(std::vector<Vertex>{0}, {.predecessors = true});
  REQUIRE_FALSE(check_optimality(graph, tree));
  std::optional<Distance<W>> cutoff;
  Vertex wrong = 3;

  SECTION("too long") {
    tree.distances[3] = 20;
  }
  SECTION("too short") {
    tree.distances[3] = 8;
  }
  SECTION("wrongly unreached") {
    tree.distances[3] = unreached<W>;
  }
  SECTION("beyond the cutoff") {
    cutoff = 8;
  }
  SECTION("a predecessor whose arc is slack") {
    tree.predecessors[3] = 0;
  }
  SECTION("a nearest source that is none") {
    tree.nearest_sources[3] = 1;
  }
  SECTION("a source away from zero") {
    tree.distances[wrong = 0] = 1;
  }
  SECTION("a source with a predecessor") {
    tree.predecessors[wrong = 0] = 1;
  }
  SECTION("a cycle of predecessors") {
    tree.predecessors[wrong = 1] = 2;
  }
  SECTION("an unreached vertex with a predecessor") {
    tree.predecessors[wrong = 4] = 5;
  }
  SECTION("a cycle that vouches for itself") {
    tree.predecessors.clear();
    tree.nearest_sources.clear();
    tree.distances[wrong = 4] = tree.distances[5] = 1;
  }
  SECTION("a wrong checksum") {
    ++tree.summary.checksum;
    wrong = no_vertex;
  }

  for (const auto& difference :
       {check_optimality(graph, tree, cutoff), verify_tree(graph, tree, {.cutoff = cutoff})}) {
    CHECK(difference.value_or(Difference{99, ""}).vertex == wrong);
  }
}

TEMPLATE_TEST_CASE("rounded reals pass only where they are allowed, and only so far", "[verify]",
                   float, double) {
  using Real = TestType;
  // In either type, adding the two tiny weights one at a time loses them, and their sum counts.
  constexpr Real step = std::numeric_limits<Real>::epsilon();
  const auto graph =
      make_graph<Real>(5, {{0, 1, 1}, {1, 2, step / 2}, {2, 3, step / 2}, {0, 4, 3}, {4, 3, 0}});
  const std::vector<Vertex> sources{0};
  Verifier verifier(graph);
  std::vector<Real> distances{0, 1, 1, 1 + step, 3};
  std::vector<Vertex> predecessors{no_vertex, 0, 1, 2, 0};
  const auto passes = [&](std::optional<Real> cutoff = std::nullopt) {
    Tree<Real> tree{sources, distances, predecessors, {}, {}, {}};
    for (const Real distance : distances) {
      if (distance != unreached<Real>) {
        tree.summary += {1, distance, distance};
      }
    }
    return !verify_tree(verifier, tree, {.cutoff = cutoff});
  };
  const Route<Real> route{1 + step, {0, 1, 2, 3}, {}};
  CHECK_FALSE(passes());
  CHECK(verify_route(verifier, sources, 3, route));

  verifier.allow_rounding(true);
  CHECK(passes());
  CHECK_FALSE(verify_route(verifier, sources, 3, route));
  CHECK(verify_route(verifier, sources, 3, {1 + step, {0, 4, 3}, {}}));

  SECTION("too far from the true distance") {
    distances[3] = std::is_same_v<Real, float> ? 1 + (3 * step) : static_cast<Real>(1 + 2e-9);
    CHECK_FALSE(passes());
  }
  SECTION("Dijkstra's own answer") {
    distances[3] = 1;
    CHECK(passes());
    CHECK_FALSE(verify_route(verifier, sources, 3, {1, route.path, {}}));
  }
  SECTION("a slack arc in the tree") {
    predecessors[3] = 4;
    CHECK_FALSE(passes());
  }
  SECTION("either side of the cutoff") {
    distances[4] = unreached<Real>;
    predecessors[4] = no_vertex;
    CHECK(passes(1 + step));
    distances[3] = unreached<Real>;
    predecessors[3] = no_vertex;
    CHECK(passes(1 + step));
    CHECK_FALSE(passes(2));
  }
  SECTION("no longer allowed") {
    verifier.allow_rounding(false);
    CHECK_FALSE(passes());
  }
}

TEST_CASE("a wrong total fails the verifier with turns too", "[verify]") {
  const std::vector<VertexTurn> turns{{0, 1, 2, 5}};
  const Graph<W> graph = make_graph<W>(3, {{0, 1, 1}, {1, 2, 1}}).with_turns(turns);
  const std::vector<Vertex> sources{0};
  const std::vector<double> values{1, 2, 4};
  const Query query{.sources = sources, .vertex_values = values};
  Answer<W> answer = Solver(graph, {.backend = Backend::cpu}).ask_one(query, {.cutoff = 6});
  CHECK_FALSE(Verifier(graph).check(query, answer, {.cutoff = 6}));
  answer.totals[0] = 7;
  CHECK(Verifier(graph).check(query, answer, {.cutoff = 6}));
}

TEST_CASE("wrong arcs, sums, totals and nearest sources fail the verifier", "[verify]") {
  const Graph<W> graph = make_graph<W>(4, {{0, 1, 1}, {0, 1, 2}, {1, 2, 1}, {3, 2, 5}});
  const std::vector<Vertex> sources{0, 3};
  const std::vector<Vertex> targets{2};
  const std::vector<double> numbers{1, 1, 4, 8};
  Query query{.sources = sources, .pairing = Pairing::nearest};
  const auto fails_if = [&](const auto& spoil) {
    Answer<W> answer = Solver(graph, {.backend = Backend::cpu, .keep_arcs = true})
                           .ask_one(query, {.predecessors = query.arcs});
    REQUIRE_FALSE(Verifier(graph).check(query, answer));
    spoil(answer);
    return Verifier(graph).check(query, answer).has_value();
  };

  SECTION("in a tree") {
    query.arcs = query.reached_only = true;
    query.sums = {numbers};
    query.vertex_values = numbers;
    CHECK(fails_if([](Answer<W>& answer) { answer.arcs[1] = 1; }));
    CHECK(fails_if([](Answer<W>& answer) { answer.sums[2] = 8; }));
    CHECK(fails_if([](Answer<W>& answer) { answer.totals[0] = 13; }));
  }
  SECTION("on a path") {
    query.targets = targets;
    query.arcs = query.paths = query.nearest_sources = true;
    query.sums = {numbers};
    CHECK(fails_if([](Answer<W>& answer) { answer.paths.arcs[1] = 1; }));
    CHECK(fails_if([](Answer<W>& answer) { answer.sums[0] = 8; }));
    CHECK(fails_if([](Answer<W>& answer) { answer.nearest_sources[0] = 3; }));
  }
  SECTION("among the k nearest") {
    query.k_nearest = 2;
    CHECK(fails_if([](Answer<W>& answer) { answer.distances[5] = 4; }));
    CHECK(fails_if([](Answer<W>& answer) { answer.nearest_sources[5] = 0; }));
    CHECK(fails_if([](Answer<W>& answer) {
      answer.distances[5] = unreached<W>;
      answer.nearest_sources[5] = no_vertex;
    }));
  }
}

TEST_CASE("wrong loads fail the verifier", "[verify]") {
  // 0 > 2 > 3 is the way; 0 > 1 > 3 is as short but barred, and 0 > 3 is longer.
  const Graph<W> graph = make_graph<W>(4, {{0, 1, 1}, {0, 2, 1}, {0, 3, 3}, {1, 3, 1}, {2, 3, 1}});
  const std::vector<Vertex> barred{1};
  const std::vector<Vertex> origins{0, 3};
  const std::vector<Vertex> destinations{3, 0};
  const std::vector<double> demand{5, 1};
  const Query query{
      .sources = origins, .targets = destinations, .pairing = Pairing::pairs, .demand = demand};
  Answer<W> answer;
  answer.row_count = 2;
  answer.distances = {2, unreached<W>};
  const auto cause = [&](const Loads& loads) {
    return Verifier(graph, false, barred)
        .check(query, answer, {}, loads)
        .value_or(Difference())
        .cause;
  };
  CHECK(cause({{0, 5, 0, 0, 5}, {}, {1}}).empty());
  CHECK(cause({{0, 5, 0, 0, 4}, {}, {1}}).starts_with("flow is not conserved"));
  CHECK(cause({{5, 0, 0, 5, 0}, {}, {1}}).starts_with("no path may pass it"));
  CHECK(cause({{0, 0, 5, 0, 0}, {}, {1}}).starts_with("the loads cost 15"));
  CHECK(cause({{0, 5, 0, 0, 5}, {}, {}}).starts_with("the unserved demand"));
}

TEST_CASE("a wrong route fails the verifier", "[verify]") {
  Verifier verifier(tricky_graph());
  const std::vector<Vertex> sources{0};
  Route<W> route{9, {0, 1, 2, 3}, {}};
  REQUIRE_FALSE(verify_route(verifier, sources, 3, route));

  SECTION("a real path that is not the shortest") {
    route = {20, {0, 3}, {}};
  }
  SECTION("too short") {
    route.distance = 8;
  }
  SECTION("wrongly unreached") {
    route = {};
  }
  SECTION("a path of another length") {
    route.path = {0, 3};
  }
  SECTION("a step without an arc") {
    route.path = {0, 2, 3};
  }
  SECTION("a path that starts elsewhere") {
    route.path = {1, 2, 3};
  }
  SECTION("no path") {
    route.path.clear();
  }
  CHECK(verify_route(verifier, sources, 3, route));
}

TEST_CASE("the optimality check finds faults in every thread's share", "[verify]") {
  const auto graph = generate_graph<W>(GraphKind::grid, {.vertex_count = 300'000});
  const Tree<W> right = Solver(graph, {.backend = Backend::cpu}).solve(0);
  REQUIRE_FALSE(check_optimality(graph, right));

  const auto blamed = [&](const Tree<W>& tree) {
    return check_optimality(graph, tree).value_or(Difference{}).vertex;
  };
  Tree<W> tree = right;
  for (const Vertex vertex : {graph.vertex_count() - 1, Vertex{200'000}, Vertex{9}}) {
    ++tree.distances[vertex];
    CHECK(blamed(tree) == vertex);
  }
}

}  // namespace gpusssp::test
