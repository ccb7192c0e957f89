#include <cstdint>
#include <future>
#include <span>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <gpusssp/error.hpp>
#include <gpusssp/generate.hpp>
#include <gpusssp/solver.hpp>

#include "support/backends.hpp"

namespace gpusssp {
namespace {

using W = std::uint32_t;
constexpr Distance<W> none = unreached<W>;

Graph<W> two_ways_into_1() {
  const std::vector<Arc<W>> arcs{{0, 1, 5}, {2, 1, 2}};
  return Graph<W>::from_arcs(3, arcs);
}

BACKEND_TEST_CASE("results go into the caller's host arrays", "[embedding]") {
  Solver solver(two_ways_into_1(), {.backend = backend});
  const std::vector<Vertex> sources{0, 2};
  std::vector<Distance<W>> distances(6);
  std::vector<Vertex> predecessors(6);
  const std::vector trees = solver.solve_each_into(sources, {distances, predecessors});
  CHECK(distances == std::vector<Distance<W>>{0, 5, none, none, 2, 0});
  CHECK(predecessors == std::vector<Vertex>{no_vertex, 0, no_vertex, no_vertex, 2, no_vertex});
  REQUIRE(trees.size() == 2);
  CHECK(trees[1].summary.checksum == 2);
  CHECK(trees[1].distances.empty());

  std::vector<Vertex> nearest(3);
  solver.solve_nearest_into(sources, {.nearest_sources = nearest});
  CHECK(nearest == std::vector<Vertex>{0, 2, 2});
}

BACKEND_TEST_CASE("an array of the wrong size is refused untouched", "[embedding]") {
  Solver solver(two_ways_into_1(), {.backend = backend});
  std::vector<Distance<W>> distances(3, 42);
  const std::vector<Vertex> sources{0, 2};
  CHECK_THROWS_AS(solver.solve_each_into(sources, {distances}), InputError);
  CHECK_THROWS_AS(solver.solve_into(0, {std::span(distances).first(2)}), InputError);
  CHECK(distances == std::vector<Distance<W>>(3, 42));
}

TEST_CASE("a device graph's sizes are checked before any GPU is needed", "[embedding]") {
  const Graph<W> graph = two_ways_into_1();
  const DeviceGraphView<W> view{graph.offsets(), graph.heads(), graph.weights()};
  CHECK_THROWS_AS(Solver(view, {.backend = Backend::cpu}), InputError);
  CHECK_THROWS_AS(Solver(DeviceGraphView<W>{}), InputError);
  CHECK_THROWS_AS(Solver(DeviceGraphView<W>{view.offsets, view.heads, {}}), InputError);
}

BACKEND_TEST_CASE("several threads each use a solver at once", "[embedding]") {
  const auto graph = generate_graph<W>(GraphKind::road, {.vertex_count = 5000});
  const auto checksums = [&](Backend where) {
    Solver solver(graph, {.backend = where});
    std::vector<Vertex> sources;
    std::vector<std::uint64_t> sums;
    for (Vertex source = 0; source < graph.vertex_count(); source += 250) {
      sources.push_back(source);
      sums.push_back(solver.solve(source).summary.checksum);
    }
    solver.solve_each(sources, [&](const Tree<W>& tree) { sums.push_back(tree.summary.checksum); });
    return sums;
  };
  std::vector<std::future<std::vector<std::uint64_t>>> threads(6);
  for (auto& thread : threads) {
    thread = std::async(std::launch::async, checksums, backend);
  }
  const std::vector expected = checksums(Backend::cpu);
  for (auto& thread : threads) {
    CHECK(thread.get() == expected);
  }
}

}  // namespace
}  // namespace gpusssp
