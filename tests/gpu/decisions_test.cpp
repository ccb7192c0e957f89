// The kernel's decisions, which need no GPU.

#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <set>
#include <vector>

#include <catch2/catch_template_test_macros.hpp>

#include "device/graph/graph_profile.hpp"
#include "device/kernel/metric.hpp"
#include "search/stepping/batch_policy.hpp"
#include "search/stepping/kernel/progress.hpp"
#include "search/stepping/workspace.hpp"

namespace gpusssp::detail::gpu {
namespace {

using Narrow = FirstMetric<std::uint32_t>;
constexpr float threads = 100'000;
constexpr double infinity = std::numeric_limits<double>::infinity();

TEMPLATE_TEST_CASE("Keys order as distances do, and saturate", "[decisions]", Narrow, WidenedMetric,
                   FirstMetric<std::uint64_t>, FirstMetric<float>, FirstMetric<double>) {
  using M = TestType;
  using W = M::Weight;
  CHECK(M::to_distance(M::extend(M::to_key(3), 4)) == 7);
  CHECK(M::to_key(3) < M::to_key(4));
  CHECK(M::to_distance(M::unreached) == unreached<W>);
  CHECK(M::to_key(unreached<W>) == M::unreached);
  CHECK(M::extend(M::max_key, 0) == M::max_key);
  CHECK(M::extend(M::max_key, std::numeric_limits<W>::max()) == M::unreached);
  CHECK(M::extend(M::unreached, 1) == M::unreached);

  CHECK(M::advance(M::to_key(3), 4) == M::to_key(7));
  CHECK(M::advance(M::to_key(3), 0) == M::to_key(3));
  CHECK(M::advance(M::max_key - 1, 0.25) == M::max_key - 1);
  CHECK(M::advance(5, infinity) == M::max_key);
  CHECK(M::span(M::to_key(3), M::to_key(7)) == 4);
  CHECK(M::span(M::to_key(7), M::to_key(3)) == 0);
}

TEST_CASE("A cutoff of minus zero is zero", "[decisions]") {
  CHECK(FirstMetric<float>::to_key(-0.0F) == 0);
  CHECK(FirstMetric<double>::extend(0, -0.0) == 0);
}

RoundWork round_with(float visits, float revisits) {
  return {.visits = visits,
          .lanes_per_visit = 4,
          .relaxations = 3 * visits,
          .revisits = revisits,
          .spread = 1e6,
          .progress = 500,
          .waiting = 0};
}

double width_after(const RoundWork& round, double width = 1000, bool adaptive = true) {
  WindowPolicy window(width, adaptive, threads, {});
  window.observe(round, {});
  return window.width();
}

TEST_CASE("The window follows the rework", "[decisions]") {
  CHECK(width_after(round_with(1000, 1000)) > 1000);  // free, while lanes idle
  CHECK(width_after(round_with(1e6F, 1000)) > 1000);
  CHECK(width_after(round_with(1e6F, 9e5F)) < 1000);
  CHECK(width_after(round_with(1e6F, 9e5F), 1000, false) == 1000);
}

TEST_CASE("The window neither sticks at zero nor runs ahead of the front", "[decisions]") {
  CHECK(width_after(round_with(10, 0), 0) >= 500);
  CHECK(width_after(round_with(10, 0), 1e6) <= Tuning{}.lookahead * 500);
}

TEST_CASE("The window forgets a leap sooner once the heap fills fast", "[decisions]") {
  const auto width_after_leap = [](float waiting) {
    WindowPolicy window(1000, true, threads, {});
    RoundWork round = round_with(10, 0);
    round.progress = 1e5;
    window.observe(round, {});
    round.progress = 10;
    round.waiting = waiting;
    window.observe(round, {});
    return window.width();
  };
  CHECK(width_after_leap(1e6F) < width_after_leap(10) / 4);
}

TEST_CASE("Rounds grow longer while there is little work, and not at once", "[decisions]") {
  WindowPolicy window(1000, true, threads, {});
  const auto stretch_after = [&](float visits, int rounds) {
    for (int round = 0; round < rounds; ++round) {
      window.observe(round_with(visits, 0), {});
    }
    return window.stretch();
  };
  CHECK(stretch_after(10, 1) < 1.2F);
  const float longest = stretch_after(10, 50);
  CHECK(longest > 3);
  CHECK(stretch_after(10, 50) == longest);
  CHECK(stretch_after(2 * threads, 1) == 1);
}

TEST_CASE("The window's rank grows only while it binds", "[decisions]") {
  WindowPolicy window(1000, true, threads, {});
  const std::uint64_t rank = window.rank();
  CHECK(window.limits_rank(rank + 100));
  window.observe(round_with(1000, 0), {});
  CHECK(window.rank() == rank);
  window.narrow_to(10);
  window.observe(round_with(1000, 0), {});
  CHECK(window.rank() > rank);
}

TEST_CASE("The top buffer sinks only if it is large, costs many scans and reaches far",
          "[decisions]") {
  const WindowPolicy window(100, true, threads, {});
  CHECK(window.should_sink({.size = 1e6F, .rescanned = 0, .spread = 1e6}, {}));
  CHECK(window.should_sink({.size = 2e5F, .rescanned = 5e6F, .spread = 1e6}, {}));
  CHECK_FALSE(window.should_sink({.size = 1e3F, .rescanned = 5e6F, .spread = 1e6}, {}));
  CHECK_FALSE(window.should_sink({.size = 2e5F, .rescanned = 2e5F, .spread = 1e6}, {}));
  CHECK_FALSE(window.should_sink({.size = 1e6F, .rescanned = 5e6F, .spread = 300}, {}));
}

TEST_CASE("Rounds are crowded while the heap changes fast, not while it is large", "[decisions]") {
  WindowPolicy window(100, true, threads, {});
  const auto crowded_after = [&](float waiting, int steps) {
    for (int step = 0; step < steps; ++step) {
      window.observe_waiting(waiting, {});
    }
    return window.crowded();
  };
  CHECK(crowded_after(2e6F, 2));
  CHECK_FALSE(crowded_after(2e6F, 10));
  window.observe_sink(1e6F);
  CHECK_FALSE(crowded_after(1e6F, 1));
  RoundWork heavy = round_with(1e6F, 0);
  heavy.waiting = 1e6F;
  window.observe(heavy, {});
  CHECK(window.crowded());
  CHECK_FALSE(crowded_after(1e6F, 1));
  CHECK(crowded_after(5e5F, 1));
}

GraphProfile profile_with(ArcIndex degree, std::vector<double> weights) {
  return profile_graph({1'000'000, degree * 1'000'000, 1'000'000, std::move(weights)}, {});
}

std::vector<double> one_to(int last) {
  std::vector<double> weights(last);
  std::iota(weights.begin(), weights.end(), 1);
  return weights;
}

TEST_CASE("With even weights, only a dense graph has heavy arcs", "[decisions]") {
  CHECK(profile_with(4, one_to(1000)).light_weight == infinity);
  CHECK(std::round(profile_with(40, one_to(1000)).light_weight) == 101);
  CHECK(profile_with(40, {0, 0, 0}).light_weight == infinity);
  CHECK(profile_with(40, {0, 0, 0, 5}).light_weight > 4);
  CHECK(profile_with(0, {}).typical_weight > 0);
}

/// Spread evenly over so many binary orders.
std::vector<double> spread_over(double orders) {
  std::vector<double> weights = one_to(1000);
  for (double& weight : weights) {
    weight = std::exp2(weight * orders / 1000);
  }
  return weights;
}

TEST_CASE("A sparse graph has heavy arcs if its weights are widely spread", "[decisions]") {
  const GraphProfile spread = profile_with(4, spread_over(30));
  CHECK_FALSE(spread.is_dense);
  CHECK(std::round(10 * std::log2(spread.light_weight)) == 135);
  CHECK(profile_with(4, spread_over(10)).light_weight == infinity);
  CHECK(profile_with(1, spread_over(30)).light_weight == infinity);

  std::vector<double> with_outliers = one_to(1000);
  with_outliers.resize(1200, 1e9);
  CHECK(profile_with(4, with_outliers).light_weight == infinity);
}

TEST_CASE("A sparse graph defers until much is settled, or for a few sweeps", "[decisions]") {
  const GraphProfile graph = profile_with(4, spread_over(30));
  const auto sweeps_after = [&](float visits) {
    HorizonPolicy policy(graph, 1000);
    int sweeps = 1;
    for (; policy.observe_settling(graph, visits), policy.stride() < infinity; ++sweeps) {
      policy.observe_sweep(graph, visits, policy.stride());
    }
    return sweeps;
  };
  CHECK(sweeps_after(graph.vertices / 4) == 1);
  CHECK(sweeps_after(10) > 1);
  CHECK(sweeps_after(10) < 10);
}

TEST_CASE("Vertices pull once few are left, and sweeps that do not pay thin out", "[decisions]") {
  GraphProfile graph = profile_with(40, one_to(1000));
  HorizonPolicy sweeps(graph, threads);
  CHECK_FALSE(sweeps.prefers_pull(graph, 9e5F, 0.01F));
  graph.has_in_arcs = true;
  CHECK(sweeps.prefers_pull(graph, 9e5F, 0.01F));
  CHECK_FALSE(sweeps.prefers_pull(graph, 1e5F, 0.9F));

  sweeps.observe_sweep(graph, 10, 1);
  CHECK(sweeps.stride() == graph.light_weight);
  std::set<double> strides;
  for (int sweep = 0; sweep < 50; ++sweep) {
    sweeps.observe_sweep(graph, 10, 1);
    strides.insert(sweeps.stride() / graph.light_weight);
  }
  // The next doubling would be more than twice as long as nine arcs in ten.
  CHECK(strides == std::set<double>{1, 2, 4, 8, 16, infinity});
}

TEST_CASE("Deferring ends on a graph where the search does not multiply", "[decisions]") {
  const auto stride_after = [](ArcIndex degree, float growth) {
    const GraphProfile graph = profile_with(degree, one_to(1000));
    HorizonPolicy sweeps(graph, threads);
    sweeps.observe_settling(graph, 100);
    sweeps.observe_settling(graph, 100 * growth);
    return sweeps.stride();
  };
  CHECK(stride_after(24, 2) == infinity);
  CHECK(stride_after(24, 10) < infinity);
  CHECK(stride_after(1000, 2) < infinity);  // Most arcs are many strides long.
}

TEST_CASE("Leading arcs hold the rows that nearly all vertices have", "[decisions]") {
  const auto slots_for = [](float degree, bool is_symmetric, const RowCounts& rows) {
    GraphProfile graph{};
    graph.vertices = static_cast<float>(rows.not_empty);
    graph.arcs = degree * graph.vertices;
    graph.is_symmetric = is_symmetric;
    return choose_leading_slots(graph, rows, {});
  };
  CHECK(slots_for(0, true, {}) == 4);
  CHECK(slots_for(5, true, {1000, {500, 0, 0, 0}}) == 4);
  CHECK(slots_for(6, true, {1000, {990, 0, 0, 0}}) == 8);
  CHECK(slots_for(14, false, {1000, {1000, 990, 10, 0}}) == 16);
  CHECK(slots_for(18, true, {1000, {1000, 1000, 700, 10}}) == 32);
  CHECK(slots_for(18, false, {1000, {1000, 1000, 700, 10}}) == 8);  // It has a transposed copy too.
  CHECK(slots_for(32, true, {1000, {1000, 1000, 990, 450}}) == 8);
}

TEST_CASE("A search goes on until nothing wanted waits or was left out", "[decisions]") {
  Progress<Narrow> progress{};
  progress.window = WindowPolicy(100, false, threads, {});
  progress.limit = Narrow::max_key;
  progress.open_ended = true;
  progress.horizon = 50;
  progress.complete_to = 70;

  progress.plan(10, false);
  CHECK(progress.step == Step::relax_window);
  CHECK(progress.last == 50);
  progress.plan(10, true);
  CHECK(progress.step == Step::rebuild_heap);
  progress.plan(Narrow::unreached, false);
  CHECK(progress.step == Step::advance_horizon);

  progress.complete_to = Narrow::max_key;
  progress.plan(Narrow::unreached, false);
  CHECK(progress.step == Step::finish);
  CHECK(progress.may_have_overflowed());

  progress.lower_limit(9);
  progress.plan(10, false);
  CHECK(progress.step == Step::finish);
  CHECK_FALSE(progress.may_have_overflowed());
}

TEST_CASE("Only many searches that leave the GPU idle are batched", "[decisions]") {
  BatchPolicy road(260'000, 730'000, false);
  CHECK_FALSE(road.prefers_blocks(500, 132, true));
  road.observe(1.1, 260'000);
  CHECK(road.prefers_blocks(500, 132, true));
  CHECK_FALSE(road.prefers_blocks(2, 2, false));
  CHECK(road.least_ms(2, 2, false) == 2 * 1.1);
  road.observe_blocks(8, 264, 132);
  CHECK(road.least_ms(500, 132, false) == 16);

  BatchPolicy social(2'000'000, 60'000'000, false);
  social.observe(0.02, 1);  // an isolated source says nothing of the next
  CHECK_FALSE(social.prefers_blocks(132, 132, true));

  BatchPolicy nearby(20'000'000, 60'000'000, true);
  for (int search = 0; search < 4; ++search) {
    nearby.observe(0.1, 1000);
  }
  CHECK_FALSE(nearby.prefers_blocks(30, 30, true));  // resetting workspaces would take longer
  CHECK(nearby.prefers_blocks(10'000, 30, true));
}

TEST_CASE("A launch takes fewer searches, the more targets they have", "[decisions]") {
  CHECK(BatchPolicy::batch_size(5000, 132, 100) == 16 * 132);
  CHECK(BatchPolicy::batch_size(5000, 132, 20'000) == 3 * 132);
  CHECK(BatchPolicy::batch_size(5000, 132, 264'346) == 132);
  CHECK(BatchPolicy::batch_size(7, 132, 0) == 7);
}

TEMPLATE_TEST_CASE("A workspace takes at most 52 bytes a vertex", "[decisions]", std::uint32_t,
                   double) {
  constexpr Vertex vertices = 4'000'000'000;
  const auto layout = WorkspaceLayout::plan<TestType>(vertices, 132, {});
  CHECK(layout.bytes <= std::size_t{52} * vertices);
  CHECK(layout.heap_capacity >= vertices);
  CHECK(layout.tree + TreeLayout::plan(vertices, {}).bytes <= layout.bytes);
}

}  // namespace
}  // namespace gpusssp::detail::gpu
