// Queries that touch little of a large graph, and mix searches of very different sizes.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <gpusssp/gpusssp.hpp>

#include "gpu/random_graphs.hpp"
#include "graph/build.hpp"
#include "support/backends.hpp"

namespace gpusssp::test {
namespace {

using W = std::uint32_t;
constexpr Vertex side = 400;

Graph<W> grid() {
  return RandomGraph<W>(1, side * side, Shape::grid, Weights::small).graph();
}

std::vector<double> thirds(std::size_t count) {
  std::vector<double> values(count);
  std::ranges::generate(values, [next = 0.0]() mutable { return ++next / 3; });
  return values;
}

void require_same(Solver<W>& solver, Solver<W>& expected, const Query& query,
                  const SolveOptions<W>& options) {
  const auto ask = [&](Solver<W>& asked) {
    Answer<W> all;
    const Loads loads = asked.ask(query, [&](const Answer<W>& each) { all.append(each); }, options);
    return std::pair(all, loads.arcs);
  };
  const auto [found, loads] = ask(solver);
  const auto [wanted, wanted_loads] = ask(expected);
  const auto compare = [](const ColumnName& name, const auto& one, const auto& other) {
    CAPTURE(name.name);
    REQUIRE((one == other));
  };
  for_each_column(compare, found, wanted);
  REQUIRE((loads == wanted_loads));
}

}  // namespace

TEST_CASE("near and far searches of one query equal the CPU's", "[local][gpu]") {
  require_gpu();
  const Graph<W> graph = grid();
  RandomGraph<W> random(2, side * side, Shape::path, Weights::small);
  const auto hierarchy = GENERATE(Hierarchy::off, Hierarchy::automatic, Hierarchy::on);
  SolverOptions options{.backend = Backend::gpu,
                        .hierarchy = hierarchy,
                        .keep_arcs = true,
                        .no_through = random.vertices(hierarchy == Hierarchy::automatic ? 0 : 9)};
  Solver solver(graph, options);
  options.backend = Backend::cpu;
  Solver cpu(graph, options);
  const std::vector lengths = thirds(graph.edge_count());

  std::vector sources = random.vertices(300);
  sources.insert(sources.end(), options.no_through.begin(), options.no_through.end());
  sources.push_back(sources.front());
  std::vector<Vertex> targets;
  for (const Vertex source : sources) {
    constexpr std::array<Vertex, 12> rows{5, 40, 5, 5, 40, 5, 5, 40, 5, 5, 5, 150};
    targets.push_back((source + (rows.at(targets.size() % rows.size()) * side)) % (side * side));
  }
  const std::vector demand = thirds(sources.size());
  Query pairs{sources, targets, Pairing::pairs, true, true, true, {lengths}};
  pairs.demand = demand;
  require_same(solver, cpu, pairs, {});

  // Those in the middle outgrow the first table, and those at the rim do not.
  const Query catchments{.sources = sources,
                         .nearest_sources = true,
                         .arcs = true,
                         .sums = {lengths},
                         .reached_only = true};
  for (const W cutoff : {300, 2400, 3000}) {
    CAPTURE(cutoff);
    require_same(solver, cpu, catchments, {.predecessors = true, .cutoff = cutoff});
  }
  for (const std::uint32_t k : {1, 3, 20}) {
    CAPTURE(k);
    require_same(solver, cpu, {.sources = sources, .pairing = Pairing::nearest, .k_nearest = k},
                 {});
  }
}

TEST_CASE("a core that is too large for a table gives the CPU's paths", "[local][gpu]") {
  require_gpu();
  constexpr Vertex tangle = 12'000;
  constexpr Vertex count = 500'000;
  RandomGraph<W> random(3, count, Shape::path, Weights::small);
  std::vector<Arc<W>> arcs;
  detail::for_each_arc(random.graph(), [&](const Arc<W>& arc) { arcs.push_back(arc); });
  for (Vertex index = 0; index < 4 * tangle; ++index) {
    arcs.push_back({index / 4, random.vertex() % tangle, static_cast<W>(100 + random.below(30))});
  }
  const auto graph = Graph<W>::from_arcs(count, arcs);
  Solver solver(graph, {.backend = Backend::gpu, .hierarchy = Hierarchy::on, .keep_arcs = true});
  Solver cpu(graph, {.backend = Backend::cpu, .keep_arcs = true});
  std::vector sources = random.vertices(40);
  std::ranges::for_each(sources, [](Vertex& source) { source /= 32; });
  const std::vector targets(sources.rbegin(), sources.rend() - 25);
  const std::vector lengths = thirds(graph.edge_count());
  const std::vector demand = thirds(sources.size() * targets.size());
  Query matrix{sources, targets, Pairing::each, false, true, true, {lengths}};
  matrix.demand = demand;
  require_same(solver, cpu, matrix, {});
  require_same(solver, cpu, matrix, {.cutoff = 700});
  require_same(solver, cpu, {sources, targets, Pairing::nearest, true}, {});
  CHECK(solver.hierarchy().core_vertices > 7000);
}

BACKEND_TEST_CASE("a long column is read anew, and refused where a path meets no number",
                  "[local]") {
  constexpr Vertex count = 1'100'000;
  std::vector<Arc<W>> arcs;
  arcs.reserve(count);
  for (Vertex tail = 0; tail < count; ++tail) {
    arcs.push_back({tail / 1000, (tail / 1000) + 1, 1 + (tail % 1000)});
  }
  Solver solver(Graph<W>::from_arcs(1101, arcs), {.backend = backend, .keep_arcs = true});
  std::vector<double> lengths(count, 2);
  const Vertex source = 1;
  const Vertex target = 4;
  const Query query{.sources = {&source, 1}, .targets = {&target, 1}, .sums = {lengths}};
  CHECK(solver.ask_one(query).sums == std::vector{6.0});
  lengths[2000] = 5;
  CHECK(solver.ask_one(query).sums == std::vector{9.0});
  lengths[3000] = std::nan("");
  CHECK_THROWS_WITH(solver.ask_one(query), Catch::Matchers::ContainsSubstring("position 3000"));
}

}  // namespace gpusssp::test
