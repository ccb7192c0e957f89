// Arcs go by the input's order, and each direction of an edge can have its own of everything.

#include <cstdint>
#include <limits>
#include <vector>

#include <catch2/matchers/catch_matchers_string.hpp>

#include <gpusssp/gpusssp.hpp>

#include "support/backends.hpp"

namespace gpusssp::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Vertices = std::vector<Vertex>;
using Numbers = std::vector<double>;
using Marks = std::vector<std::uint8_t>;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// 2 <> 1, 0 <> 1, and a short cut between 0 and 2 that is closed both ways.
Edges<double> streets() {
  return {{2, 0, 0}, {1, 1, 2}, {50, 5, 4, 40, infinity, infinity}, {}, {}};
}

Solver<double> solver_of(const Edges<double>& edges, Backend backend) {
  return Solver(Graph<double>::from_edges(3, edges.view()),
                {.backend = backend, .keep_arcs = true});
}

}  // namespace

TEST_CASE("a graph gives back the edges that it was made of", "[edges]") {
  const Edges<std::uint32_t> given{{2, 0, 1, 1},
                                   {1, 1, 0, 2},
                                   {7, 8, 0, 9},
                                   {Ways::both, Ways::backward, Ways::both, Ways::forward},
                                   {0, 0, 1, 0}};
  const auto graph = Graph<std::uint32_t>::from_edges(3, given.view());
  CHECK(graph.arc_count() == 4);
  CHECK(graph.edge_count() == 4);
  const Edges<std::uint32_t> edges = graph.edges();
  CHECK((edges.tails == given.tails && edges.heads == given.heads));
  CHECK((edges.weights == given.weights && edges.ways == given.ways));
  CHECK(edges.infinite == given.infinite);

  CHECK(Graph<double>::from_edges(3, streets().view()).edges().weights == streets().weights);
  CHECK_THROWS_WITH(Graph<double>::from_edges(3, {Vertices{0}, Vertices{1}, Numbers{1, 2, 3}}),
                    ContainsSubstring("3 weights for 1 edges"));
}

BACKEND_TEST_CASE("each direction has its own weight, sums and load", "[edges]") {
  Solver solver = solver_of(streets(), backend);
  const Vertices from{2, 0};
  const Vertices to{0, 2};
  const Numbers lengths{1, 2, infinity};
  const Numbers tolls{10, 20, 300, 400, 0, 0};
  const Numbers demand{7, 0.5};
  const Query query{.sources = from,
                    .targets = to,
                    .pairing = Pairing::pairs,
                    .paths = true,
                    .arcs = true,
                    .sums = {lengths, tolls},
                    .demand = demand};
  Answer<double> answer;
  const Loads loads = solver.ask(query, [&](const Answer<double>& found) { answer = found; });
  CHECK(answer.distances == Numbers{90, 9});
  CHECK(answer.paths.arcs == std::vector<ArcIndex>{no_arc, 0, 1, no_arc, 1, 0});
  CHECK(answer.sums == Numbers{3, 410, 3, 320});
  CHECK(loads.arcs == Numbers{7.5, 7.5, 0});
  CHECK(loads.each_way == Numbers{7, 0.5, 0.5, 7, 0, 0});
  CHECK_FALSE(
      Verifier(Graph<double>::from_edges(3, streets().view())).check(query, answer, {}, loads));
}

BACKEND_TEST_CASE("new weights reopen what was infinite, and keep what a mask closed", "[edges]") {
  Solver solver = solver_of(streets(), backend);
  const auto both_ways = [&] {
    return Numbers{solver.route(0, 2).distance, solver.route(2, 0).distance};
  };
  solver.set_weights({streets().weights});
  CHECK(both_ways() == Numbers{9, 90});
  solver.set_weights({Numbers{50, 5, 4, 40, 3, infinity}});
  CHECK(both_ways() == Numbers{3, 90});
  solver.set_weights({.closed = Marks{0, 0, 1}});
  solver.set_weights({Numbers{1, 1, 1, 1, 1, 1}});
  CHECK(both_ways() == Numbers{2, 2});
  solver.set_weights({.closed = Marks{0, 0, 0, 0, 1, 0}});
  CHECK(both_ways() == Numbers{2, 1});
  CHECK_THROWS_WITH(solver.set_weights({Numbers{1, 1, 1}}), ContainsSubstring("give two"));
}

BACKEND_TEST_CASE("integer weights are infinite where they are marked", "[edges]") {
  using Weights = std::vector<std::uint32_t>;
  const Edges<std::uint32_t> edges{{0, 0}, {1, 1}, {0, 9}, {}, {1, 0}};
  Solver solver(Graph<std::uint32_t>::from_edges(2, edges.view()),
                {.backend = backend, .keep_arcs = true});
  solver.set_weights({.closed = Marks{0, 0}});
  CHECK(solver.route(0, 1).distance == 9);
  // Of two that are as light, the first in the input, though it came later into the graph.
  solver.set_weights({Weights{4, 4}});
  CHECK(solver.ask_one({.sources = Vertices{0}, .arcs = true}).arcs[1] == 0);
  solver.set_weights({.weights = Weights{4, 6}, .infinite = Marks{1, 0}});
  CHECK(solver.route(0, 1).distance == 6);
}

}  // namespace gpusssp::test
