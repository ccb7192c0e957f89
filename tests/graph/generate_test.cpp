#include <algorithm>
#include <cstdint>
#include <tuple>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <gpusssp/error.hpp>
#include <gpusssp/generate.hpp>
#include <gpusssp/solver.hpp>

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

}  // namespace

TEST_CASE("a generated graph is valid, symmetric, and a function of its options", "[graph]") {
  const GraphKind kind =
      GENERATE(GraphKind::grid, GraphKind::road, GraphKind::kronecker, GraphKind::uniform);
  GenerateOptions options{
      .vertex_count = GENERATE(1U, 2U, 1000U), .edge_factor = 4, .max_weight = 9};
  const auto graph = generate_graph<W>(kind, options);
  CHECK(graph.vertex_count() == options.vertex_count);
  CHECK_NOTHROW(Graph<W>::view(graph.offsets(), graph.heads(), graph.weights()));
  CHECK(std::ranges::all_of(graph.weights(), [](W weight) { return weight >= 1 && weight <= 9; }));
  CHECK(
      (sorted_arcs(graph) == sorted_arcs(detail::reorient(graph, detail::Orientation::reversed))));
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

TEST_CASE("impossible graphs are not generated", "[graph]") {
  CHECK_THROWS_AS(generate_graph<W>(GraphKind::grid, {.vertex_count = 0}), InputError);
  CHECK_THROWS_AS(generate_graph<W>(GraphKind::grid, {.max_weight = 0}), InputError);
  CHECK_THROWS_AS(
      generate_graph<W>(GraphKind::uniform, {.vertex_count = 1U << 31, .edge_factor = 1U << 20}),
      OutOfHostMemory);
}

}  // namespace gpusssp::test
