// Where arrays go under a budget, and whether a graph is symmetric. None of this needs a GPU.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <random>
#include <tuple>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <gpusssp/graph.hpp>

#include "device/graph/leading_arc.hpp"
#include "device/graph/light_rows.hpp"
#include "device/graph/memory_plan.hpp"
#include "device/graph/symmetry.hpp"
#include "search/stepping/split_workspace.hpp"

namespace gpusssp::detail::gpu {
namespace {

using W = std::uint32_t;
constexpr unsigned blocks = 132;

struct Sizes {
  GraphNeeds graph;
  WorkspaceNeeds workspace;

  Sizes(Vertex vertices, ArcIndex arcs)
      : graph(GraphNeeds::of<W>(vertices, arcs)),
        workspace(SplitWorkspace::needs<W>(vertices, blocks, {})) {}

  [[nodiscard]] MemoryPlan plan(std::size_t budget, std::size_t reserved = 0) const {
    return plan_memory(graph, workspace, budget, reserved).value_or(MemoryPlan{});
  }
  [[nodiscard]] std::size_t without_copies() const {
    return graph.offsets + graph.arcs + workspace.device_bytes(WorkspaceFit::tight);
  }
};

TEST_CASE("There is a plan whenever the estimates fit, and it keeps to its budget", "[memory]") {
  const Sizes sizes(GENERATE(1U, 1000U, 1U << 22), GENERATE(0U, 1U << 23, 1U << 27));
  const std::size_t estimates = sizes.workspace.device_bytes(WorkspaceFit::estimates);
  CHECK_FALSE(plan_memory(sizes.graph, sizes.workspace, estimates - 1));
  for (std::size_t budget = estimates; budget < 4096 * mebibyte; budget += budget / 16) {
    CAPTURE(budget);
    REQUIRE(plan_memory(sizes.graph, sizes.workspace, budget));
    const MemoryPlan plan = sizes.plan(budget);
    REQUIRE((plan.rows.offsets == Place::device ? sizes.graph.offsets : 0) +
                (plan.rows.arcs == Place::device ? sizes.graph.arcs : 0) +
                sizes.workspace.device_bytes(plan.workspace) + plan.room_for_copies <=
            budget);
    REQUIRE(plan.is_whole() == (budget >= sizes.without_copies()));
  }
}

TEST_CASE("Copies are dropped one by one before anything moves to the host", "[memory]") {
  const Sizes sizes(1U << 22, 1U << 27);
  const GraphNeeds& graph = sizes.graph;
  const std::size_t rows = graph.offsets + graph.arcs;
  const std::size_t all = rows + sizes.workspace.device_bytes(WorkspaceFit::roomy) +
                          graph.leading_arcs(many_slots) + rows;
  const auto room = [&](std::size_t budget) { return sizes.plan(budget).room_for_copies; };

  CHECK(transposed_copy_fits(graph, many_slots, room(all)));
  CHECK_FALSE(transposed_copy_fits(graph, many_slots, room(all - 1)));
  CHECK_FALSE(transposed_copy_fits(graph, many_slots, sizes.plan(all, 1).room_for_copies));
  CHECK(most_leading_slots(graph, room(all - rows)) == many_slots);
  CHECK(most_leading_slots(graph, room(all - rows - 1)) == few_slots);
  CHECK(most_leading_slots(graph, room(sizes.without_copies())) == 0);
  CHECK(sizes.plan(sizes.without_copies()).workspace == WorkspaceFit::tight);

  const MemoryPlan just_short = sizes.plan(sizes.without_copies() - 1);
  CHECK(just_short.workspace == WorkspaceFit::predecessors);
  CHECK(just_short.rows.arcs == Place::device);
}

TEST_CASE("The lightest arcs stay on the device when the rest cannot", "[memory]") {
  const Sizes sizes(1U << 22, 1U << 27);
  const MemoryPlan plan = sizes.plan(300 * mebibyte, 4096 * mebibyte);
  CHECK(plan.rows.arcs == Place::host);
  CHECK(plan.rows.offsets == Place::device);
  CHECK(most_leading_slots(sizes.graph, plan.room_for_copies) == few_slots);
}

TEST_CASE("Light rows take a little less than the share that there is room for", "[memory]") {
  std::vector<double> sample(1000);
  std::iota(sample.begin(), sample.end(), 0);
  CHECK(choose_heavy_from(sample, 0.2) > 150);
  CHECK(choose_heavy_from(sample, 0.2) < 200);
  CHECK(choose_heavy_from(sample, 0.9) == 500);
  CHECK_FALSE(choose_heavy_from(sample, 0.01));
  CHECK_FALSE(choose_heavy_from(sample, -1));
  CHECK_FALSE(choose_heavy_from(std::vector(1000, 7.0), 0.2));
}

TEST_CASE("Each array of a split workspace lies within one of its two parts", "[memory]") {
  constexpr Vertex vertices = 100'000;
  const WorkspaceFit fit = GENERATE(WorkspaceFit::estimates, WorkspaceFit::predecessors);
  auto split = SplitWorkspace::plan<W>(vertices, 1, {}, fit);
  std::vector<std::byte> memory(2 * (split.device_bytes + split.host_bytes));
  const std::size_t host_start = memory.size() - split.host_bytes;
  split.attach(memory.data(), &memory[host_start]);

  const auto on_device = [&](std::size_t offset, std::size_t bytes) {
    return offset + bytes <= split.device_bytes;
  };
  const auto on_host = [&](std::size_t offset, std::size_t bytes) {
    return offset >= host_start && offset + bytes <= memory.size();
  };
  const WorkspaceLayout& search = split.search;
  const auto entries = 3 * static_cast<std::size_t>(search.heap_capacity);
  CHECK(on_device(search.distances, 8 * vertices));
  CHECK(on_device(search.long_rows.offset,
                  2 * LongRowsLayout::entry_bytes * search.long_rows.capacity));
  CHECK(on_host(search.heap_keys, 8 * entries));
  CHECK(on_host(search.heap_values, 4 * entries));
  CHECK(on_host(search.tree + split.tree.links, 8 * vertices));
  CHECK(on_host(search.tree + split.tree.queue, 4 * vertices));
  CHECK(on_host(search.tree + split.tree.nearest_sources, 4 * vertices));
  const std::size_t predecessors = search.tree + split.tree.predecessors;
  CHECK(on_device(predecessors, 4 * vertices) == (fit == WorkspaceFit::predecessors));
  CHECK(on_host(predecessors, 4 * vertices) == (fit == WorkspaceFit::estimates));
}

TEST_CASE("The notice names only what is on the host", "[memory]") {
  CHECK(describe_host_arrays(std::array{HostArray{"the arcs", 0}}).empty());
  const std::array<HostArray, 3> arrays{{{"a", 3 * mebibyte}, {"b", 0}, {"c", 1}}};
  CHECK(describe_host_arrays(arrays).ends_with("left on the host: a (3 MiB), c (1 MiB)"));
}

TEST_CASE("A longer row's last leading arc leads back to its vertex", "[memory]") {
  const std::vector<ArcIndex> offsets{0, 1, 3, 6};
  const std::vector<PackedArc<W>> arcs{{7, 1}, {7, 2}, {8, 3}, {7, 4}, {8, 5}, {9, 6}};
  const auto last_of_two = [&](Vertex vertex) {
    return leading_arc<W>({offsets.data(), arcs.data()}, vertex, 1, 2);
  };
  CHECK(last_of_two(0).head() == no_vertex);
  CHECK(last_of_two(1).head() == 8);
  CHECK(last_of_two(2).head() == 2);
  CHECK(last_of_two(2).weight() == 5);
}

using Arcs = std::vector<Arc<std::uint64_t>>;

/// As the device does it, with a window for every `window_rows` rows.
bool pairs_off(Arcs arcs, Vertex window_rows) {
  constexpr Vertex vertices = 64;
  std::ranges::sort(arcs, {},
                    [](const auto& arc) { return std::tuple(arc.tail, arc.weight, arc.head); });
  std::vector<ArcIndex> offsets(vertices + 1);
  std::vector<PackedArc<std::uint64_t>> packed;
  for (const auto& arc : arcs) {
    ++offsets[arc.tail + 1];
    packed.emplace_back(arc.head, arc.weight);
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

  std::map<ArcPairing, int> counts;
  for (Vertex row = 0; row < vertices; row += window_rows) {
    const ArcIndex first = offsets[row];
    const ArcIndex end = offsets[row + window_rows];
    for (ArcIndex arc = first; arc < arcs.size(); ++arc) {
      ++counts[pair_arc<std::uint64_t>({offsets.data(), packed.data()},
                                       {packed.data() + first, first, end}, arcs[arc].tail, arc)];
    }
  }
  return counts[ArcPairing::lacks_partner] == 0 &&
         counts[ArcPairing::rises] == counts[ArcPairing::found_partner];
}

TEST_CASE("Symmetry counts parallel arcs, and every bit of a weight or an id", "[memory]") {
  const Vertex rows = GENERATE(1U, 8U, 64U);
  CHECK(pairs_off({}, rows));
  CHECK(pairs_off({{3, 3, 1}}, rows));
  CHECK_FALSE(pairs_off({{0, 1, 1}}, rows));
  CHECK_FALSE(pairs_off({{1, 0, 1}}, rows));
  CHECK_FALSE(pairs_off({{0, 1, 1}, {1, 2, 1}, {2, 0, 1}}, rows));
  CHECK_FALSE(pairs_off({{0, 1, 1}, {0, 1, 1}, {1, 0, 1}}, rows));
  CHECK_FALSE(pairs_off({{0, 1, 1}, {0, 2, 1}, {1, 0, 1}, {1, 0, 1}}, rows));
  CHECK_FALSE(pairs_off({{0, 1, 1}, {0, 1, 4}, {1, 0, 2}, {1, 0, 3}}, rows));

  std::mt19937_64 random(rows);
  Arcs arcs;
  for (int edge = 0; edge < 500; ++edge) {
    // Few enough ends and weights for many arcs to repeat.
    const auto tail = static_cast<Vertex>(random() % 8);
    arcs.push_back({tail, static_cast<Vertex>(40 + (random() % 8)), (random() % 4) << 31});
    arcs.push_back({arcs.back().head, tail, arcs.back().weight});
  }
  CHECK(pairs_off(arcs, rows));
  for (unsigned bit = 0; bit < 70; ++bit) {
    CAPTURE(bit);
    Arcs changed = arcs;
    if (bit < 64) {
      changed[bit].weight ^= std::uint64_t{1} << bit;
    } else {
      changed[bit].head ^= Vertex{1} << (bit - 64);
    }
    CHECK_FALSE(pairs_off(changed, rows));
  }
}

}  // namespace
}  // namespace gpusssp::detail::gpu
