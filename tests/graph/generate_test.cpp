#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <numbers>
#include <tuple>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <gpusssp/error.hpp>
#include <gpusssp/generate.hpp>
#include <gpusssp/solver.hpp>

#include "graph/generators/nearest_neighbours.hpp"
#include "support/arcs.hpp"

namespace gpusssp::test {
namespace {

using W = std::uint32_t;

Arcs<W> sorted_arcs(const Graph<W>& graph) {
  Arcs<W> arcs = arcs_of(graph);
  std::ranges::sort(arcs, {},
                    [](const Arc<W>& arc) { return std::tuple(arc.tail, arc.head, arc.weight); });
  return arcs;
}

ArcIndex largest_degree(const Graph<W>& graph) {
  ArcIndex largest = 0;
  for (Vertex vertex = 0; vertex < graph.vertex_count(); ++vertex) {
    largest = std::max(largest, graph.offsets()[vertex + 1] - graph.offsets()[vertex]);
  }
  return largest;
}

using Weights = std::map<std::pair<Vertex, Vertex>, double>;

/// The lightest weight between each two vertices.
Weights weights_of(const Graph<double>& graph) {
  Weights weights;
  for (const auto& [tail, head, weight] : arcs_of(graph)) {
    double& lightest = weights.try_emplace({tail, head}, weight).first->second;
    lightest = std::min(lightest, weight);
  }
  return weights;
}

}  // namespace

TEST_CASE("a generated graph is valid, symmetric, and a function of its options", "[graph]") {
  const GraphKind kind =
      GENERATE(GraphKind::grid, GraphKind::road, GraphKind::kronecker, GraphKind::uniform,
               GraphKind::raster, GraphKind::voxels, GraphKind::neighbours);
  GenerateOptions options{
      .vertex_count = GENERATE(1U, 2U, 1000U), .edge_factor = 4, .max_weight = 9};
  const auto graph = generate_graph<W>(kind, options);
  CHECK(graph.vertex_count() == options.vertex_count);
  CHECK_NOTHROW(Graph<W>::view(graph.offsets(), graph.heads(), graph.weights()));
  const W largest = kind == GraphKind::raster || kind == GraphKind::voxels ? 16 : 9;
  CHECK(std::ranges::all_of(graph.weights(),
                            [&](W weight) { return weight >= 1 && weight <= largest; }));
  CHECK((sorted_arcs(graph) == sorted_arcs(detail::reversed(graph))));
  CHECK((arcs_of(generate_graph<W>(kind, options)) == arcs_of(graph)));
  if (options.vertex_count > 2) {
    options.seed = 1;
    CHECK((arcs_of(generate_graph<W>(kind, options)) != arcs_of(graph)));
  }
}

TEST_CASE("each kind of generated graph has its shape", "[graph]") {
  const GenerateOptions options{.vertex_count = 4096};
  CHECK(generate_graph<W>(GraphKind::grid, options).arc_count() == ArcIndex{4} * 64 * 63);

  const auto road = generate_graph<W>(GraphKind::road, options);
  CHECK(road.arc_count() < ArcIndex{3} * 4096);
  CHECK(Solver(road, {.backend = Backend::cpu}).solve(0).summary.reached == 4096);

  CHECK(largest_degree(generate_graph<W>(GraphKind::uniform, options)) < 100);
  CHECK(largest_degree(generate_graph<W>(GraphKind::kronecker, options)) > 1000);
  CHECK(generate_graph<W>(GraphKind::uniform, {.vertex_count = 10, .directed = true}).arc_count() ==
        160);
}

TEST_CASE("rasters and voxels join the cells that touch, by the length of the step", "[graph]") {
  const auto [kind, count] =
      GENERATE(std::pair(GraphKind::raster, 23U), std::pair(GraphKind::voxels, 111U));
  const auto cell = [](Vertex vertex, Vertex stride) {
    return static_cast<int>(vertex / stride % 5);
  };
  Weights expected;
  for (Vertex tail = 0; tail < count; ++tail) {
    for (Vertex head = 0; head < count; ++head) {
      int squared = 0;
      for (const Vertex stride : {1, 5, 25}) {
        const int step = cell(tail, stride) - cell(head, stride);
        squared += step * step;
      }
      if (squared >= 1 && squared <= 3) {
        expected[{tail, head}] = std::sqrt(squared);
      }
    }
  }
  const auto graph = generate_graph<double>(kind, {.vertex_count = count, .max_weight = 1});
  CHECK(graph.arc_count() == expected.size());
  CHECK((weights_of(graph) == expected));
}

TEST_CASE("a raster's costs vary widely, but little from cell to cell", "[graph]") {
  const auto graph = generate_graph<double>(GraphKind::raster, {.vertex_count = 200 * 200});
  const Arcs<double> arcs = arcs_of(graph);
  std::vector<double> eastwards;
  for (const auto& [tail, head, weight] : arcs) {
    if (head == tail + 1 && tail / 200 == 100) {
      eastwards.push_back(weight);
    }
  }
  REQUIRE(eastwards.size() == 199);
  CHECK(std::ranges::adjacent_find(
            eastwards, [](double a, double b) { return std::abs(a - b) > 17; }) == eastwards.end());
  const auto [lightest, heaviest] = std::ranges::minmax(graph.weights());
  CHECK(heaviest > 3 * lightest);
  CHECK(heaviest <= 255 * std::numbers::sqrt2);
}

TEST_CASE("the nearest points are the first of all points", "[graph]") {
  constexpr Vertex count = 300;
  const detail::generators::PointCloud cloud(count, 0);
  for (Vertex vertex = 0; vertex < count; ++vertex) {
    auto all = cloud.nearest(vertex, count - 1);
    for (const Vertex wanted : {40, 7, 1}) {
      all.resize(wanted);
      REQUIRE((cloud.nearest(vertex, wanted) == all));
    }
  }
}

TEST_CASE("an edge joins two points once if either is among the other's nearest", "[graph]") {
  GenerateOptions options{.vertex_count = 500, .edge_factor = 6, .directed = true};
  const auto directed = generate_graph<double>(GraphKind::neighbours, options);
  CHECK(directed.arc_count() == 3000);
  CHECK(std::ranges::max(directed.weights()) == 255);
  Weights expected;
  for (const auto& [tail, head, weight] : arcs_of(directed)) {
    expected[{tail, head}] = expected[{head, tail}] = weight;
  }
  options.directed = false;
  const auto graph = generate_graph<double>(GraphKind::neighbours, options);
  CHECK(graph.arc_count() == expected.size());
  CHECK((weights_of(graph) == expected));
}

TEST_CASE("graph500 has the edges of kronecker, with weights below 1", "[graph]") {
  const GenerateOptions options{.vertex_count = 256};
  const auto graph = generate_graph<float>(GraphKind::graph500, options);
  const auto kronecker = generate_graph<W>(GraphKind::kronecker, options);
  CHECK(std::ranges::equal(graph.heads(), kronecker.heads()));
  const auto [lightest, heaviest] = std::ranges::minmax(graph.weights());
  CHECK((lightest >= 0 && lightest < 0.01F && heaviest > 0.99F && heaviest < 1));
}

TEST_CASE("a simple graph keeps the lightest arc between two different vertices", "[graph]") {
  const auto full = generate_graph<double>(GraphKind::kronecker, {.vertex_count = 64});
  Weights expected = weights_of(full);
  REQUIRE(std::erase_if(expected,
                        [](const auto& arc) { return arc.first.first == arc.first.second; }) > 0);
  const auto simple =
      generate_graph<double>(GraphKind::kronecker, {.vertex_count = 64, .simple = true});
  CHECK(simple.arc_count() == expected.size());
  CHECK((weights_of(simple) == expected));
}

TEST_CASE("impossible graphs are not generated", "[graph]") {
  CHECK_THROWS_AS(generate_graph<W>(GraphKind::grid, {.vertex_count = 0}), InputError);
  CHECK_THROWS_AS(generate_graph<W>(GraphKind::grid, {.max_weight = 0}), InputError);
  CHECK_THROWS_AS(generate_graph<W>(GraphKind::graph500), InputError);
  CHECK_THROWS_AS(
      generate_graph<W>(GraphKind::uniform, {.vertex_count = 1U << 31, .edge_factor = 1U << 20}),
      OutOfHostMemory);
}

}  // namespace gpusssp::test
