// A check is worth something only if a wrong answer fails it.

#include <cstdint>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <gpusssp/gpusssp.hpp>

#include "support/arcs.hpp"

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

  for (const auto& difference : {check_optimality(graph, tree, cutoff),
                                 Verifier(graph).check_tree(tree, {.cutoff = cutoff})}) {
    CHECK(difference.value_or(Difference{99, ""}).vertex == wrong);
  }
}

TEST_CASE("a wrong route fails the verifier", "[verify]") {
  Verifier verifier(tricky_graph());
  const std::vector<Vertex> sources{0};
  Route<W> route{9, {0, 1, 2, 3}, {}};
  REQUIRE_FALSE(verifier.check_route(sources, 3, route));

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
  CHECK(verifier.check_route(sources, 3, route));
}

}  // namespace gpusssp::test
