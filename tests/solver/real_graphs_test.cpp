// Real graphs, against answers that other programs gave.

#include <cmath>
#include <cstdint>
#include <fstream>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include <catch2/generators/catch_generators.hpp>

#include <gpusssp/gpusssp.hpp>

#include "support/backends.hpp"
#include "support/files.hpp"
#include "support/verifying.hpp"

namespace gpusssp::test {
namespace {

using U32 = std::uint32_t;

std::filesystem::path new_york(const std::string& suffix) {
  return shared_file("graphs/USA-road-d.NY." + suffix);
}

/// Runs the test both ways on the GPU.
Hierarchy mode_for(Backend backend) {
  return backend == Backend::gpu ? GENERATE(Hierarchy::off, Hierarchy::on) : Hierarchy::off;
}

/// The last number of each line.
std::vector<std::uint64_t> published_answers(const std::string& suffix) {
  std::ifstream file(new_york(suffix));
  std::vector<std::uint64_t> answers;
  for (std::string line; std::getline(file, line);) {
    answers.push_back(std::stoull(line.substr(line.rfind(' '))));
  }
  return answers;
}

}  // namespace

BACKEND_TEST_CASE("real graphs give their known answers", "[solver][shared]") {
  const Hierarchy hierarchy = mode_for(backend);
  std::ifstream table(shared_file("graphs/answers.tsv"));
  std::string name;
  std::getline(table, name);
  std::string source;
  std::uint64_t reached = 0;
  double max_distance = 0;
  double checksum = 0;
  int rows = 0;
  for (; table >> name >> source >> reached >> max_distance >> checksum; ++rows) {
    CAPTURE(name);
    std::visit(
        [&](const auto& graph) {
          const auto tree = Solver(graph, {.backend = backend, .hierarchy = hierarchy})
                                .solve(graph.index_of(source), {.predecessors = true});
          CHECK(tree.summary.reached == reached);
          CHECK(static_cast<double>(tree.summary.max_distance) == max_distance);
          CHECK(static_cast<double>(tree.summary.checksum) == checksum);
          CHECK_FALSE(check_optimality(graph, tree));
        },
        read_graph_file(shared_file("graphs/" + name)).graph);
  }
  CHECK(rows == 10);
}

BACKEND_TEST_CASE("New York's sources and pairs give the challenge's answers", "[solver][shared]") {
  const auto graph = read_graph<U32>(new_york("gr.gz"));
  Solver solver(graph, {.backend = backend, .hierarchy = mode_for(backend)});
  const std::vector pairs = read_pairs(new_york("p2p"), VertexIds(graph)).entries;
  CHECK(solver.pair_distances(pairs).distances == published_answers("p2p.answers"));

  std::vector sources = read_vertices(new_york("ss"), VertexIds(graph)).entries;
  std::vector expected = published_answers("ss.answers");
  REQUIRE(sources.size() == 532);
  if (backend == Backend::cpu) {  // all would take Dijkstra half a minute
    sources.resize(20);
    expected.resize(20);
  }
  std::vector<std::uint64_t> checksums;
  solver.solve_each(sources,
                    [&](const Tree<U32>& tree) { checksums.push_back(tree.summary.checksum); },
                    {.distances = false});
  CHECK(checksums == expected);
}

BACKEND_TEST_CASE("LDBC's graphs give their published outputs", "[solver][shared]") {
  using enum Direction;
  for (const auto& [input, output, direction, source] :
       {std::tuple("example/example-directed.e", "example/example-directed-SSSP", directed, 1),
        std::tuple("example/example-undirected.e", "example/example-undirected-SSSP", undirected,
                   2),
        std::tuple("sssp/dir-input.e", "sssp/dir-output", directed, 1),
        std::tuple("sssp/undir-input.e", "sssp/undir-output", undirected, 1)}) {
    const auto folder = shared_file("formats/ldbc_graphalytics");
    const auto graph = read_graph<double>(folder / input, {.direction = direction});
    const Tree tree = Solver(graph, {.backend = backend}).solve(graph.index_of(source));
    std::ifstream published(folder / output);
    Vertex rows = 0;
    for (std::string label, text; published >> label >> text; ++rows) {
      const double expected = std::stod(text);
      const double found = tree.distances[graph.index_of(label)];
      CAPTURE(label, expected, found);
      CHECK((found == expected || std::abs(found - expected) < 1e-12));
    }
    CHECK(rows == graph.vertex_count());
  }
}

BACKEND_TEST_CASE("a signed network is refused, and solved without its weights",
                  "[solver][shared]") {
  const auto path = shared_file("graphs/soc-sign-bitcoinotc.csv.gz");
  CHECK_THROWS_AS(read_graph_file(path), InputError);
  CHECK_THROWS_AS(read_graph_file(path, {.columns = {"1", "2", "3"}}), InputError);
  const auto graph = read_graph<U32>(path, {.columns = {"1", "2"}});
  CHECK(graph.vertex_count() == 5881);
  CHECK(graph.arc_count() == 35'592);
  CHECK_FALSE(verify_tree(graph, Solver(graph, {.backend = backend}).solve(0)));
}

}  // namespace gpusssp::test
