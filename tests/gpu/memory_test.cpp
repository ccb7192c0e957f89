// Loading graphs, and solving them within a budget of device memory.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <gpusssp/gpusssp.hpp>

#include "device/runtime/device.hpp"
#include "device/runtime/download.hpp"
#include "gpu/engines.hpp"
#include "gpu/random_graphs.hpp"
#include "gpu/random_queries.hpp"
#include "search/searcher.hpp"
#include "search/stepping/split_workspace.hpp"
#include "support/require_gpu.hpp"

namespace gpusssp::test {
namespace {

namespace gpu = detail::gpu;
using gpu::mebibyte;
using gpu::WorkspaceFit;

/// From the least that will do up to room for everything, with each step of a plan between.
template <Weight W>
std::vector<std::size_t> telling_budgets(const Graph<W>& graph, const Tuning& tuning) {
  const auto needs = gpu::GraphNeeds::of<W>(graph.vertex_count(), graph.arc_count());
  const auto workspace = gpu::SplitWorkspace::needs<W>(graph.vertex_count(), tuning.blocks, tuning);
  const std::size_t rows = needs.offsets + needs.arcs;
  const std::size_t leading = needs.leading_arcs(gpu::few_slots);
  const std::size_t with_tree = workspace.device_bytes(WorkspaceFit::predecessors);
  return {workspace.device_bytes(WorkspaceFit::estimates),
          with_tree + needs.offsets,
          with_tree + needs.offsets + leading,
          with_tree + rows - 1,
          with_tree + rows,
          workspace.device_bytes(WorkspaceFit::tight) + rows,
          workspace.device_bytes(WorkspaceFit::roomy) + rows + leading,
          (8 * workspace.device_bytes(WorkspaceFit::roomy)) + (2 * rows)};
}

TEMPLATE_TEST_CASE("Random graphs are solved under any budget, and within it", "[gpu][memory]",
                   GPUSSSP_WEIGHT_TYPES) {
  require_gpu();
  std::set<std::string> left_on_host;
  for (std::uint64_t seed = 0; seed < 2 * std::uint64_t{shape_count}; ++seed) {
    RandomGraph<TestType> random(seed, 3000);
    const Graph<TestType> graph = random.graph();
    Tuning tuning = seed % 2 == 0 ? cramped(3) : Tuning();
    tuning.blocks = 3;
    tuning.batching = Tuning::Batching::always;
    for (const std::size_t budget : telling_budgets(graph, tuning)) {
      CAPTURE(seed, budget);
      const bool reverse = random.below(2) == 0;
      const CheckedEngine engine(graph, tuning, reverse, Hierarchy::off, budget);
      for (int ask = 0; ask < ask_count; ++ask) {
        check_queries(engine, random, static_cast<Ask>(ask), random.below(3) == 0, 2);
      }
      CHECK(engine.gpu().peak_device_bytes() <= budget);
      for (const auto& [name, bytes] : engine.gpu().left_on_host()) {
        left_on_host.emplace(bytes > 0 ? name : "nothing");
      }
    }
  }
  CHECK(left_on_host ==
        std::set<std::string>{"nothing", "the arcs", "the rows' offsets", "the search's heap"});
}

TEMPLATE_TEST_CASE("Light rows on the device stand in for whole ones on the host", "[gpu][memory]",
                   GPUSSSP_WEIGHT_TYPES) {
  require_gpu();
  const Weights weights = GENERATE(Weights::small, Weights::wide, Weights::huge, Weights::outliers);
  RandomGraph<TestType> random(1, 2000, Shape::dense, weights);
  const Graph<TestType> graph = random.graph();
  const Tuning tuning = cramped(3);
  const auto needs = gpu::GraphNeeds::of<TestType>(graph.vertex_count(), graph.arc_count());
  const auto workspace = gpu::SplitWorkspace::needs<TestType>(graph.vertex_count(), 3, tuning);
  const CheckedEngine engine(graph, tuning, false, Hierarchy::off,
                             workspace.device_bytes(WorkspaceFit::estimates) + needs.arcs);
  REQUIRE(engine.gpu().graph().light.heavy_from > 0);
  for (int ask = 0; ask < 2 * ask_count; ++ask) {
    check_queries(engine, random, static_cast<Ask>(ask / 2), ask % 2 == 0, 2);
  }
}

/// A sum over these stands for a multiset of arcs. Sorting them would take most of the test's time.
template <Weight W>
std::uint64_t hash_of(Vertex tail, Vertex head, W weight) {
  std::uint64_t hash = (std::uint64_t{tail} << 32) | head;
  for (int round = 0; round < 2; ++round) {
    hash =
        ((hash ^ (hash >> 31)) * 0x9E3779B97F4A7C15U) + static_cast<std::uint64_t>(weight * 1024);
  }
  return hash ^ (hash >> 29);
}

template <Weight W>
std::uint64_t hash_of(const Graph<W>& graph, bool reverse) {
  std::uint64_t sum = 0;
  detail::for_each_arc(graph, [&](const Arc<W>& arc) {
    sum += hash_of(reverse ? arc.head : arc.tail, reverse ? arc.tail : arc.head, arc.weight);
  });
  return sum;
}

template <Weight W>
void check_rows(const gpu::CsrView<W>& rows, Vertex vertex_count, std::uint64_t expected_hash) {
  const auto offsets = gpu::download(rows.offsets, std::size_t{vertex_count} + 1, nullptr);
  const auto packed = gpu::download(rows.arcs, offsets.back(), nullptr);
  std::uint64_t sum = 0;
  std::size_t out_of_order = 0;
  for (Vertex tail = 0; tail < vertex_count; ++tail) {
    Arc<W> last{tail, 0, 0};
    for (ArcIndex index = offsets[tail]; index < offsets[tail + 1]; ++index) {
      const Arc<W> arc{tail, packed[index].head(), packed[index].weight()};
      sum += hash_of(tail, arc.head, arc.weight);
      const bool falls =
          arc.weight == last.weight ? arc.head < last.head : arc.weight < last.weight;
      out_of_order += falls ? 1 : 0;
      last = arc;
    }
  }
  CHECK(sum == expected_hash);
  CHECK(out_of_order == 0);
}

// Large enough for several threads and slices.
TEMPLATE_TEST_CASE("Rows arrive whole and sorted, and only symmetric ones serve both ways",
                   "[gpu][memory]", std::uint32_t, double) {
  using W = TestType;
  require_gpu();
  const auto edges = generate_graph<W>(GraphKind::kronecker, {.vertex_count = 40'000});
  std::vector<W> weights(edges.weights().begin(), edges.weights().end());
  const bool symmetric = GENERATE(true, false);
  weights[weights.size() / 3] += symmetric ? 0 : 1;
  const auto graph = Graph<W>::view(edges.offsets(), edges.heads(), weights);
  const std::uint64_t forward = hash_of(graph, false);
  const std::uint64_t backward = hash_of(graph, true);
  REQUIRE((forward == backward) == symmetric);

  for (const std::size_t budget : {6 * mebibyte, 1024 * mebibyte}) {
    for (const bool reverse : {false, true}) {
      CAPTURE(symmetric, budget, reverse);
      const auto searcher = make_searcher(graph, {}, reverse, Hierarchy::off, budget);
      const auto view = searcher->graph();
      const gpu::CurrentDevice current(0);
      check_rows(view.out, view.vertex_count, reverse ? backward : forward);
      CHECK(view.profile.is_symmetric == symmetric);
      CHECK((view.in.arcs == view.out.arcs) == symmetric);
      REQUIRE(view.profile.has_in_arcs == (symmetric || budget > 6 * mebibyte));
      if (view.profile.has_in_arcs && !symmetric) {
        check_rows(view.in, view.vertex_count, reverse ? forward : backward);
      }
    }
  }
}

using W = std::uint32_t;

void check_planning(Solver<W>& solver, const Graph<W>& graph) {
  Verifier<W> verifier(graph);
  const std::vector<Vertex> sources{1, 700, 9000};
  const std::vector<Vertex> targets{5000, 2, 19'000};
  const std::vector<double> lengths(graph.arc_count(), 0.5);
  const std::vector<double> values(graph.vertex_count(), 2);
  const SolveOptions<W> trees{.predecessors = true};
  const SolveOptions<W> nearby{.cutoff = 2000};
  const auto check = [&](const Query& query, const SolveOptions<W>& options) {
    const auto verify = [&](const Answer<W>& answer) {
      CHECK_FALSE(verifier.check(query, answer, options));
    };
    solver.ask(query, verify, options);
  };
  check({.sources = sources, .arcs = true, .sums = {lengths}}, trees);
  check({.sources = sources, .targets = targets, .paths = true, .arcs = true}, {});
  check({.sources = sources, .reached_only = true, .vertex_values = values}, nearby);
  check({.sources = sources, .pairing = Pairing::nearest, .k_nearest = 2}, {});

  const std::vector<double> demand{1, 2, 4};
  const Query trips{
      .sources = sources, .targets = targets, .pairing = Pairing::pairs, .demand = demand};
  Answer<W> answer;
  const Loads loads = solver.ask(trips, [&](Answer<W>&& given) { answer = std::move(given); });
  CHECK_FALSE(verifier.check(trips, answer, {}, loads));
}

TEST_CASE("Sums, loads, new weights and the hierarchy keep to the budget", "[gpu][memory]") {
  require_gpu();
  const auto graph = generate_graph<W>(GraphKind::road, {.vertex_count = 20'000});
  const std::size_t budget = GENERATE(3U, 4U, 6U, 12U, 30U, 60U, 1000U) * mebibyte;
  CAPTURE(budget);
  Solver solver(graph, {.backend = Backend::gpu,
                        .hierarchy = Hierarchy::on,
                        .keep_arcs = true,
                        .device_memory = budget});
  check_planning(solver, graph);

  std::vector<W> weights(graph.weights().begin(), graph.weights().end());
  std::ranges::reverse(weights);
  solver.set_weights({.weights = weights});
  check_planning(solver, Graph<W>::view(graph.offsets(), graph.heads(), weights));

  CHECK(solver.peak_device_bytes() <= budget);
  if (budget == 3 * mebibyte) {
    CHECK_THAT(solver.memory_notice(), Catch::Matchers::ContainsSubstring("the arcs (1 MiB)"));
    CHECK_FALSE(solver.hierarchy().in_use);
  } else if (budget == 1000 * mebibyte) {
    CHECK(solver.memory_notice().empty());
    CHECK(solver.hierarchy().in_use);
  }
}

TEST_CASE("Matrices and many trees are the same under any budget", "[gpu][memory]") {
  require_gpu();
  const auto graph = generate_graph<W>(GraphKind::road, {.vertex_count = 20'000});
  std::vector<Vertex> sources(40);
  std::vector<Vertex> targets(graph.vertex_count());
  std::iota(sources.begin(), sources.end(), 5000);
  std::iota(targets.begin(), targets.end(), 0);
  const auto rows_from = [&](Solver<W>& solver, const Query& query) {
    std::vector<std::vector<Distance<W>>> rows;
    solver.ask(query, [&](Answer<W>&& row) { rows.push_back(row.distances); });
    return rows;
  };
  Solver reference(graph, {.backend = Backend::cpu});
  const auto expected = rows_from(reference, {.sources = sources});

  for (const Hierarchy hierarchy : {Hierarchy::off, Hierarchy::on}) {
    for (const std::size_t budget : {3U, 5U, 16U, 24U, 40U, 64U, 100U}) {
      CAPTURE(hierarchy, budget);
      Solver solver(
          graph,
          {.backend = Backend::gpu, .hierarchy = hierarchy, .device_memory = budget * mebibyte});
      CHECK((rows_from(solver, {.sources = sources, .targets = targets}) == expected));
      CHECK((rows_from(solver, {.sources = sources}) == expected));
      CHECK(solver.peak_device_bytes() <= budget * mebibyte);
    }
  }
}

TEST_CASE("Estimates that do not fit give both sizes and a remedy", "[gpu][memory]") {
  require_gpu();
  const auto graph = generate_graph<W>(GraphKind::grid, {.vertex_count = 1 << 20});
  try {
    const Solver solver(graph, {.backend = Backend::gpu, .device_memory = 8 * mebibyte});
    FAIL("it fitted");
  } catch (const OutOfDeviceMemory& error) {
    CHECK_THAT(error.what(), Catch::Matchers::ContainsSubstring("18 MiB needed, 8 MiB free"));
    CHECK_THAT(error.what(), Catch::Matchers::ContainsSubstring("PartitionedSolver"));
  }
}

}  // namespace
}  // namespace gpusssp::test
