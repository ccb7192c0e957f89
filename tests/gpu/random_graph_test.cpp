#include <cstdint>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "gpu/engines.hpp"
#include "gpu/random_graphs.hpp"
#include "support/require_gpu.hpp"

namespace gpusssp::test {
namespace {

/// Checks a tree on each of `count` graphs, and adds up what the searches did.
template <Weight W>
Statistics check_graphs(std::uint64_t first_seed, std::uint64_t count, Vertex max_vertices,
                        const Tuning& tuning) {
  Statistics total;
  for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    CAPTURE(seed);
    RandomGraph<W> random(seed, max_vertices);
    Request<W> request = whole_tree<W>();
    if (seed % 5 == 0) {
      request.delta = 1e30;  // one window for all: the most stale entries
    }
    const Statistics one =
        CheckedEngine<W>(random.graph(), tuning).check(random.vertex(), request).statistics;
    total.extracted_from_levels += one.extracted_from_levels;
    total.heap_levels = std::max(total.heap_levels, one.heap_levels);
    total.push_sweeps += one.push_sweeps;
    total.pull_sweeps += one.pull_sweeps;
  }
  return total;
}

TEMPLATE_TEST_CASE("1,260 random graphs give Boost's distances and a tree", "[gpu][many]",
                   GPUSSSP_WEIGHT_TYPES) {
  require_gpu();
  check_graphs<TestType>(0, 19 * graph_kinds, 300, {});
  check_graphs<TestType>(19 * graph_kinds, graph_kinds, 20'000, {});
}

TEMPLATE_TEST_CASE("Tiny buffers and small grids take every rare path", "[gpu][cramped]",
                   GPUSSSP_WEIGHT_TYPES) {
  require_gpu();
  const std::uint32_t blocks = GENERATE(1, 2, 7);
  Tuning tuning = cramped(blocks);
  tuning.many_slots_share = GENERATE(-1, 1);  // always, and never
  CAPTURE(blocks, tuning.many_slots_share);
  const Statistics total = check_graphs<TestType>(blocks * graph_kinds, graph_kinds, 1500, tuning);
  CHECK(total.extracted_from_levels > 0);
  CHECK(total.heap_levels >= 3);
  CHECK(total.push_sweeps > 0);
  CHECK(total.pull_sweeps > 0);
}

TEMPLATE_TEST_CASE("Meshes give Boost's answers with every number of leading arcs", "[gpu][many]",
                   GPUSSSP_WEIGHT_TYPES) {
  require_gpu();
  const Vertex reach = GENERATE(2, 4, 8, 16);  // Rows that just fill the slots.
  const Weights weights = GENERATE(Weights::small, Weights::mostly_zero, Weights::huge);
  Tuning quick;
  quick.blocks = 3;
  quick.crowded_work = 1e9F;
  Tuning crowded = quick;
  crowded.crowded_work = 0;
  const Tuning tuning = GENERATE_COPY(quick, crowded, cramped(3));
  CAPTURE(reach, weights, tuning.crowded_work);
  RandomGraph<TestType> random(reach, 3000, reach, weights);
  CheckedEngine<TestType>(random.graph(), tuning).check(random.vertex());
}

TEST_CASE("Warps share out their queues", "[gpu][sanitize]") {
  require_gpu();
  Tuning tuning;
  tuning.blocks = 2;
  tuning.hop_cycles = tuning.crowded_hop_cycles = 200'000'000;  // A sanitizer is slow.
  tuning.crowded_work = GENERATE(0.0F, 1e9F);
  using Random = RandomGraph<std::uint32_t>;
  for (const Random& random : {Random(1, 600, Shape::sparse, Weights::small),
                               Random(1, 200, Vertex{12}, Weights::small)}) {
    CheckedEngine<std::uint32_t>(random.graph(), tuning).check(0);
  }
}

TEMPLATE_TEST_CASE("Blocks that lag behind change nothing", "[gpu][delays]", GPUSSSP_WEIGHT_TYPES) {
  require_gpu();
  Tuning tuning = GENERATE(cramped(7), Tuning{});
  tuning.delay_ns = 20'000;
  check_graphs<TestType>(5000, graph_kinds, 800, tuning);
}

TEMPLATE_TEST_CASE("A few small graphs take the rare paths", "[gpu][sanitize]", std::uint32_t,
                   double) {
  require_gpu();
  const auto [shape, weights] = GENERATE(
      std::pair(Shape::dense, Weights::small), std::pair(Shape::sparse, Weights::wide),
      std::pair(Shape::skewed, Weights::mostly_zero), std::pair(Shape::sparse, Weights::huge));
  RandomGraph<TestType> random(1, 150, shape, weights);
  Request<TestType> request = whole_tree<TestType>();
  request.nearest_sources = true;
  CheckedEngine<TestType>(random.graph(), cramped(2)).check(random.vertex(), request);
}

}  // namespace
}  // namespace gpusssp::test
