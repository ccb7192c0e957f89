// The graphs that gpusssp-bench makes, and its rows for them.

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "../../apps/bench/curve.hpp"
#include "cli/shell.hpp"
#include "support/require_gpu.hpp"

namespace gpusssp::test {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;

TEST_CASE("the benchmark saves the graphs that generate makes, with their sources", "[cli]") {
  const Shell shell;
  const std::string kind = GENERATE("raster", "voxels", "neighbours", "graph500");
  const std::string stem = kind + "-512";
  CHECK(shell.output_of("gpusssp-bench --seed 3 --sources 5 --save . " + kind + ":512").empty());
  CHECK(shell.output_of("gpusssp generate --scale 9 --seed 3 --weight-type f32 --to galois -o - " +
                        kind) == contents_of(shell / (stem + ".gr")));
  const std::string lines = shell.output_of(
      "$solve " + stem + ".gr --weight-type f32 --verify --json --sources " + stem + ".ss");
  CHECK(std::ranges::count(lines, '\n') == 5);
  CHECK_THAT(lines, !ContainsSubstring(R"("reached":1,)"));
}

TEST_CASE("the benchmark saves nothing that it cannot make", "[cli]") {
  const Shell shell;
  shell.check_failure("gpusssp-bench --save . g.gr", 2, "is a file");
  shell.check_failure("gpusssp-bench --save . spiral:100", 2, "KIND:VERTICES");
  shell.check_failure("gpusssp-bench --save . curve:1", 2, "without arcs");
  shell.check_failure("gpusssp-bench --save missing curve:100", 2, "missing");
}

TEST_CASE("the benchmark checks its row for each graph with real weights", "[cli][gpu]") {
  require_gpu();
  const std::string kind = GENERATE("raster", "voxels", "neighbours", "graph500", "curve");
  CHECK_THAT(Shell().output_of("gpusssp-bench --sources 2 --repeat 1 " + kind + ":4096"),
             ContainsSubstring(kind + ":4096\tdefault") && EndsWith("\tok\n"));
}

TEST_CASE("the benchmark times reading and planning without a GPU", "[cli]") {
  const Shell shell;
  CHECK_THAT(shell.output_of("gpusssp-bench load g.gr"), ContainsSubstring("\ng.gr\t0.00\t1\t"));
  // Within 4, the five vertices reach 2, 3, 2, 1 and 1.
  CHECK_THAT(shell.output_of("gpusssp-bench planning g.gr --zones 2 --cutoff 4"),
             ContainsSubstring("g\tall catchments\t9\tvertices\n") &&
                 ContainsSubstring("g\tnew weights and loads\t"));
  shell.check_failure("gpusssp-bench planning g.gr", 2, "--zones");
  shell.check_failure("gpusssp-bench load missing.gr", 2, "missing.gr");
  shell.check_failure("gpusssp-bench", 2, "GRAPH or a subcommand");
}

TEST_CASE("the benchmark times uploads and the hierarchy's modes", "[cli][gpu]") {
  require_gpu();
  const Shell shell;
  CHECK_THAT(shell.output_of("gpusssp-bench upload grid:4096"), ContainsSubstring("\ngrid:4096\t"));
  CHECK_THAT(shell.output_of("gpusssp-bench --modes 4 grid:4096"),
             ContainsSubstring("\ngrid:4096\t4\t") && EndsWith("\tok\n"));
}

TEST_CASE("a curve joins two points if either is among the other's 20 nearest", "[cli]") {
  const Vertex count = GENERATE(2, 21, 400);
  const std::vector<bench::Point> points = bench::points_along_curve(count, 7);
  std::map<std::pair<Vertex, Vertex>, float> expected;
  for (Vertex tail = 0; tail < count; ++tail) {
    std::multimap<double, Vertex> by_distance;
    for (Vertex head = 0; head < count; ++head) {
      by_distance.emplace(bench::distance_between(points[tail], points[head]), head);
    }
    for (std::size_t rank = 0; const auto& [distance, head] : by_distance) {
      if (head != tail && rank++ < 20) {
        expected[{tail, head}] = expected[{head, tail}] = static_cast<float>(distance);
      }
    }
  }

  const Graph<float> graph = bench::curve(count, 7);
  std::map<std::pair<Vertex, Vertex>, float> arcs;
  for (Vertex tail = 0; tail < count; ++tail) {
    for (ArcIndex arc = graph.offsets()[tail]; arc < graph.offsets()[tail + 1]; ++arc) {
      arcs[{tail, graph.heads()[arc]}] = graph.weights()[arc];
    }
  }
  CHECK(graph.arc_count() == expected.size());
  CHECK(arcs == expected);
}

}  // namespace gpusssp::test
