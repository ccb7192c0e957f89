// Rows of five to seven arcs, whose rest the search finds at a further vertex.

#include <cstdint>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "device/graph/graph_profile.hpp"
#include "device/graph/memory_plan.hpp"
#include "gpu/engines.hpp"
#include "gpu/random_graphs.hpp"
#include "gpu/random_queries.hpp"
#include "search/searcher.hpp"
#include "search/stepping/split_workspace.hpp"
#include "support/require_gpu.hpp"

namespace gpusssp::test {
namespace {

namespace gpu = detail::gpu;

/// Reversed, rows of four arcs to random heads become rows of all lengths around that.
template <Weight W>
CheckedEngine<W> engine_with_annexes(const RandomGraph<W>& random, const Tuning& tuning) {
  CheckedEngine<W> engine(random.graph(), tuning, true);
  const auto graph = engine.gpu().graph();
  REQUIRE(graph.estimate_count > graph.vertex_count + (graph.vertex_count / 8));
  return engine;
}

TEMPLATE_TEST_CASE("Annexes change no answer", "[gpu][annexes]", GPUSSSP_WEIGHT_TYPES) {
  require_gpu();
  Tuning paused = cramped(3);
  paused.launch_ms = 1e-6;
  Tuning batched;
  batched.batching = Tuning::Batching::always;
  int variant = 0;
  for (const Tuning& tuning : {Tuning{}, cramped(3), paused, batched}) {
    for (int weights = 0; weights < weights_count; ++weights) {
      CAPTURE(variant, weights);
      // With and without a last group that is full.
      RandomGraph<TestType> random(variant, 640 + weights, Shape::sparse,
                                   static_cast<Weights>(weights));
      const auto engine = engine_with_annexes(random, tuning);
      for (int turn = 0; turn < 2 * ask_count; ++turn) {
        check_queries(engine, random, static_cast<Ask>(turn % ask_count), turn % 2 == 0, 2);
      }
    }
    ++variant;
  }
}

TEST_CASE("A search stays within the arrays of its annexes", "[gpu][annexes][sanitize]") {
  require_gpu();
  RandomGraph<std::uint32_t> random(1, 150, Shape::sparse, Weights::huge);
  engine_with_annexes(random, cramped(2)).check(random.vertex());
}

TEST_CASE("Only a sparse graph gets annexes, and in proportion to its arcs",
          "[decisions][annexes]") {
  const auto annexes = [](ArcIndex degree, const gpu::RowCounts& rows) {
    const auto graph = gpu::profile_graph({1000, degree * 1000, 1000, {1, 2, 3}}, {});
    return gpu::choose_annexes(graph, rows);
  };
  CHECK(annexes(3, {1000, {12, 2, 0, 0}}) == 10);
  CHECK(annexes(3, {1000, {400, 2, 0, 0}}) == 0);
  CHECK(annexes(40, {1000, {990, 980, 900, 800}}) == 0);
}

TEMPLATE_TEST_CASE("Annexes take no more memory than they are allowed", "[memory][annexes]",
                   GPUSSSP_WEIGHT_TYPES) {
  const auto bytes = [](Vertex estimates) {
    return gpu::GraphNeeds::of<TestType>(estimates, 0).leading_arcs(gpu::few_slots) +
           gpu::SplitWorkspace::needs<TestType>(estimates, 132, {})
               .device_bytes(gpu::WorkspaceFit::roomy);
  };
  const Vertex vertices = GENERATE(1000U, 65'535U, 20'000'001U, 1U << 29);
  const Vertex annexes = GENERATE_COPY(1U, vertices / 16, vertices);
  CHECK(bytes(vertices + gpu::group_size + annexes) - bytes(vertices) <= gpu::annex_bytes(annexes));
}

}  // namespace
}  // namespace gpusssp::test
