// A broken queue or policy still gives right distances, so these bound the work that it took.

#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <gpusssp/generate.hpp>

#include "gpu/engines.hpp"
#include "gpu/random_graphs.hpp"
#include "support/arcs.hpp"
#include "support/require_gpu.hpp"

namespace gpusssp::test {
namespace {

using W = std::uint32_t;

struct Effort : Statistics {
  double per_arc;
};

/// On a grid of fixed size, since the work that counts as free grows with the GPU.
Effort effort_on(const Graph<W>& graph, Tuning tuning = {},
                 const Request<W>& request = whole_tree<W>()) {
  tuning.blocks = 4;
  const Statistics statistics = CheckedEngine(graph, tuning).check(1, request).statistics;
  return {statistics,
          static_cast<double>(statistics.relaxations) / static_cast<double>(graph.arc_count())};
}

Graph<W> graph_of(Vertex vertex_count, Shape shape, Weights weights) {
  return RandomGraph<W>(3, vertex_count, shape, weights).graph();
}

TEST_CASE("A search at default settings merges levels of its heap", "[gpu][effort]") {
  require_gpu();
  constexpr Vertex count = 1 << 22;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same graph each time
  std::uniform_real_distribution<double> order(0, 24);
  std::vector<Arc<W>> arcs;
  arcs.reserve(std::size_t{4} * count);
  for (Vertex arc = 0; arc < 4 * count; ++arc) {
    arcs.push_back(
        {arc / 4, static_cast<Vertex>(random() % count), static_cast<W>(std::exp2(order(random)))});
  }
  const CheckedEngine engine(Graph<W>::from_arcs(count, arcs));
  // Only about every other search leaves two levels of like size.
  Request<W> request;
  request.distances = true;
  Answer<W> answer;
  Vertex source = 0;
  for (; source < 24 && answer.statistics.merges == 0; ++source) {
    const Search search{{&source, 1}, {}};
    answer = run(engine.gpu(), {&search, 1}, request).front();
  }
  --source;
  CHECK(answer.statistics.merges > 0);
  CHECK((answer.distances == engine.reference({&source, 1}).distances));
}

TEST_CASE("With a window of one key, each vertex is extracted once", "[gpu][effort]") {
  require_gpu();
  const Graph<W> graph = graph_of(20'000, Shape::skewed, Weights::small);
  Tuning tuning = cramped(4);
  tuning.mechanisms.heavy_arc_deferral = false;
  Request<W> request = whole_tree<W>();
  request.delta = 0.5;
  const Effort effort = effort_on(graph, tuning, request);
  REQUIRE(effort.heap_rebuilds == 0);
  CHECK(effort.extracted == graph.vertex_count());
  // A long row's marker counts as one more arc.
  CHECK(effort.relaxations <= graph.arc_count() + graph.vertex_count());
}

TEST_CASE("Warps take many hops between barriers", "[gpu][effort]") {
  require_gpu();
  CHECK(effort_on(graph_of(20'000, Shape::path, Weights::small)).rounds < 20'000 / 4);
}

TEST_CASE("A grid takes few rounds and little rework", "[gpu][effort]") {
  require_gpu();
  const Effort effort = effort_on(graph_of(500 * 500, Shape::grid, Weights::small));
  CHECK(effort.rounds < 400);
  CHECK(effort.per_arc < 3);
}

TEST_CASE("A search on one block repeats little of a mesh", "[gpu][effort]") {
  require_gpu();
  Tuning tuning;
  tuning.batching = Tuning::Batching::always;
  const auto raster = generate_graph<W>(GraphKind::raster, {.vertex_count = 1 << 20});
  CHECK(effort_on(raster, tuning).per_arc < 1.27);
}

TEST_CASE("Widely spread weights go through the sorted levels", "[gpu][effort]") {
  require_gpu();
  const Effort effort = effort_on(graph_of(300'000, Shape::sparse, Weights::wide));
  CHECK(effort.rounds < 200);
  CHECK(effort.per_arc < 2);
  CHECK(effort.heap_levels >= 2);
  CHECK(effort.push_sweeps > 0);
  CHECK(effort.extracted_from_levels > effort.extracted / 4);
}

TEST_CASE("Most arcs of a dense graph are never relaxed", "[gpu][effort]") {
  require_gpu();
  const Effort effort = effort_on(graph_of(100'000, Shape::dense, Weights::small));
  CHECK(effort.rounds < 100);
  CHECK(effort.per_arc < 0.6);
}

TEST_CASE("A vertex that has pulled is visited only if it can improve another", "[gpu][effort]") {
  require_gpu();
  // Light arcs join a core. A heavy arc leads to each leaf, and only the first leaf leads on.
  constexpr Vertex core = 2000;
  constexpr Vertex leaves = 2000;
  Arcs<W> arcs{{core, core + 1, 1}};
  for (Vertex tail = 0; tail < core; ++tail) {
    for (Vertex step = 1; step <= 64; ++step) {
      arcs.push_back({tail, ((tail * 64) + step) % core, 1});
    }
  }
  for (Vertex leaf = 0; leaf < leaves; ++leaf) {
    arcs.push_back({leaf % core, core + leaf, 1000 * (1 + leaf)});
  }
  Request<W> request = whole_tree<W>();
  request.delta = 0.5;
  const Effort effort = effort_on(make_graph(core + leaves, arcs), cramped(4), request);
  REQUIRE(effort.pull_sweeps == 1);
  CHECK(effort.extracted < core + (leaves / 2));
}

TEST_CASE("A vertex with a million arcs takes a few rounds", "[gpu][effort]") {
  require_gpu();
  const Effort effort = effort_on(graph_of(1'000'000, Shape::star, Weights::small));
  CHECK(effort.rounds < 30);
  CHECK(effort.per_arc < 1.1);
}

TEST_CASE("A search with a cutoff relaxes only what is near", "[gpu][effort]") {
  require_gpu();
  Request<W> request = whole_tree<W>();
  request.cutoff = 2000;
  CHECK(effort_on(graph_of(500 * 500, Shape::grid, Weights::small), {}, request).per_arc < 0.05);
}

TEST_CASE("More improvements in a round than the heap holds lose nothing", "[gpu][cramped]") {
  require_gpu();
  // The source reaches a layer, and each of those improves, in turn, on all of the next layer.
  constexpr Vertex layer = 100;
  Arcs<W> arcs;
  for (Vertex i = 1; i <= layer; ++i) {
    arcs.push_back({0, i, i});
    for (Vertex j = 1; j <= layer; ++j) {
      arcs.push_back({i, layer + j, 100'000 - (2 * i)});
    }
    arcs.push_back({layer + i, (2 * layer) + i, i});
  }
  Tuning tuning = cramped(GENERATE(1, 2, 7));
  tuning.mechanisms.heavy_arc_deferral = false;
  tuning.mechanisms.heap_levels = false;
  Request<W> request = whole_tree<W>();
  request.delta = 2;
  const CheckedEngine engine(make_graph((3 * layer) + 1, arcs), tuning);
  CHECK(engine.check(0, request).statistics.heap_rebuilds > 0);
}

}  // namespace
}  // namespace gpusssp::test
