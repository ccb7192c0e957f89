// Betweenness against a list of every path, and totals against a sum over each tree.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <gpusssp/gpusssp.hpp>

#include "solver/turns_reference.hpp"
#include "support/arcs.hpp"
#include "support/backends.hpp"

namespace gpusssp::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Reals = std::vector<double>;

void require_near(const Reals& found, const Reals& expected) {
  REQUIRE(found.size() == expected.size());
  for (std::size_t index = 0; index < found.size(); ++index) {
    if (found[index] != Catch::Approx(expected[index]).epsilon(1e-12)) {
      FAIL("element " << index << " is " << found[index] << ", not " << expected[index]);
    }
  }
}

template <Weight W>
Loads betweenness(const Graph<W>& graph, SolverOptions options, const PathCounting& counting = {},
                  const SolveOptions<W>& limits = {}) {
  options.keep_arcs = true;
  return Solver<W>(graph, options).ask({.betweenness = true, .counting = counting}, {}, limits);
}

/// Every legal path from the source that is as short as can be, by its target.
std::vector<std::vector<std::vector<Side>>> shortest_paths(const Town& town, Vertex source,
                                                           double cutoff) {
  struct Begun {
    Town::Past past;
    std::vector<Side> sides;
    double length;
  };
  Reals distances = town.distances_from(source);
  distances.resize(town.vertex_count);
  std::ranges::replace(distances, no_way, -1);
  const double farthest = std::min(std::ranges::max(distances), cutoff);
  std::vector<std::vector<std::vector<Side>>> paths(town.vertex_count);
  for (std::vector<Begun> open(1); !open.empty();) {
    const Begun path = std::move(open.back());
    open.pop_back();
    for (Side side = 0; side < town.weights.size(); ++side) {
      Begun next = path;
      next.length += town.turn(next.past, side) + town.weights[side];
      if ((path.sides.empty() && town.tail_of(side) != source) || next.length > farthest) {
        continue;
      }
      next.sides.push_back(side);
      if (next.length == distances[town.head_of(side)]) {
        paths[town.head_of(side)].push_back(next.sides);
      }
      open.push_back(std::move(next));
    }
  }
  return paths;
}

template <Weight W>
void check_town(unsigned seed, Backend backend) {
  CAPTURE(seed);
  Town town(seed);
  std::ranges::generate(town.weights,
                        [&] { return town.below(12) == 0 ? no_way : 16.0 * (1 + town.below(2)); });
  for (TurnCost& turn : town.turns.costs) {
    turn.cost = std::floor(turn.cost / 32) * 16;
  }
  const bool reverse = (seed & 16U) != 0;
  const double cutoff = (seed & 32U) != 0 ? 48 : no_way;
  Reals starts(town.vertex_count);
  Reals ends(town.vertex_count);
  for (Reals* weights : {&starts, &ends}) {
    std::ranges::generate(*weights, [&] { return town.below(5) / 3.0; });
  }

  Reals vertices(town.vertex_count);
  Reals arcs(town.tails.size());
  for (Vertex source = 0; source < town.vertex_count; ++source) {
    const std::vector paths = shortest_paths(town, source, cutoff);
    for (Vertex target = 0; target < town.vertex_count; ++target) {
      for (const std::vector<Side>& path : paths[target]) {
        const double share =
            starts[source] * ends[target] / static_cast<double>(paths[target].size());
        for (std::size_t step = 0; step < path.size(); ++step) {
          arcs[path[step] / 2] += share;
          vertices[town.tail_of(path[step])] += step > 0 ? share : 0;
        }
      }
    }
  }

  const bool has_rules = (seed & 7U) != 0;
  const Graph<W> graph = has_rules ? town.graph<W>()
                                   : Graph<W>::from_edges(town.vertex_count, town.edges<W>().view())
                                         .with_zones(town.zone_count);
  SolveOptions<W> limits;
  if (cutoff != no_way) {
    limits.cutoff = static_cast<Distance<W>>(cutoff);
  }
  const Query query{.betweenness = true,
                    .counting = {.source_weights = reverse ? ends : starts,
                                 .target_weights = reverse ? starts : ends}};
  const Hierarchy hierarchy = town.below(2) == 0 ? Hierarchy::on : Hierarchy::off;
  const Loads found =
      betweenness(graph, {.backend = backend, .reverse = reverse, .hierarchy = hierarchy},
                  query.counting, limits);
  require_near(found.arcs, arcs);
  require_near(found.vertices, vertices);
  REQUIRE_FALSE(Verifier<W>(graph, reverse).check(query, {}, limits, found));
}

/// Two-way streets with many ties, and a hub whose row is too long for marks.
Graph<double> grid(Vertex side, double unit, unsigned least_weight = 1) {
  std::mt19937 random(side);
  Arcs<double> arcs;
  const auto join = [&](Vertex one, Vertex other, double weight) {
    arcs.push_back({one, other, weight * unit});
    arcs.push_back({other, one, weight * unit});
  };
  for (Vertex vertex = 0; vertex < side * side; ++vertex) {
    if (vertex % side != 0) {
      join(vertex - 1, vertex, static_cast<double>(least_weight + (random() % 9)));
    }
    if (vertex >= side) {
      join(vertex - side, vertex, static_cast<double>(least_weight + (random() % 9)));
    }
    if (vertex % (side + 7) == 1) {
      join(0, vertex, 2.0 * side);
    }
  }
  return make_graph(side * side, arcs);
}

}  // namespace

BACKEND_TEST_CASE("betweenness shares each pair among its legal paths", "[betweenness]") {
  for (unsigned seed = 0; seed < 64; ++seed) {
    check_town<std::uint32_t>(seed, backend);
    check_town<double>(seed + 64, backend);
  }
  for (unsigned seed = 0; seed < 128; seed += 8) {
    check_town<std::uint64_t>(seed + 128, backend);
    check_town<float>(seed + 256, backend);
  }
}

BACKEND_TEST_CASE("betweenness has the same bits in any unit, run and backend", "[betweenness]") {
  // Some catchments of the second cutoff outgrow a small search.
  const auto [side, cutoff] =
      GENERATE(std::pair(24U, no_way), std::pair(24U, 20.0), std::pair(50U, 105.0));
  const unsigned least_weight = GENERATE(0U, 1U);
  const PathCounting counting{.sample = 60, .seed = 5};
  const Graph<double> whole = grid(side, 1, least_weight);
  const Loads expected = betweenness(whole, {Backend::cpu}, counting, {.cutoff = cutoff});
  const Query query{.betweenness = true, .counting = counting};
  Verifier<double> verifier(whole);
  CHECK_FALSE(verifier.check(query, {}, {.cutoff = cutoff}, expected));
  for (const Hierarchy hierarchy : {Hierarchy::off, Hierarchy::on}) {
    const Loads found =
        betweenness(grid(side, 0.1, least_weight), {.backend = backend, .hierarchy = hierarchy},
                    counting, {.cutoff = cutoff / 10});
    CHECK(found.arcs == expected.arcs);
    CHECK(found.vertices == expected.vertices);
  }
  Loads wrong = expected;
  *std::ranges::max_element(wrong.vertices) += 1;
  CHECK(verifier.check(query, {}, {.cutoff = cutoff}, wrong));
}

BACKEND_TEST_CASE("of paths over zero cycles, those with the fewest such arcs count",
                  "[betweenness][sanitize]") {
  const Reals first{1, 0, 0, 0};
  // The zero arc 1>2 lies on no cycle, and so makes a second path.
  Arcs<std::uint32_t> arcs{{0, 1, 1}, {0, 2, 1}, {1, 2, 0}, {2, 3, 1}};
  CHECK(betweenness(make_graph(4, arcs), {backend}, {.source_weights = first}).arcs ==
        Reals{2, 1, 1, 1});
  arcs.push_back({2, 1, 0});
  CHECK(betweenness(make_graph(4, arcs), {backend}, {.source_weights = first}).arcs ==
        Reals{1, 2, 0, 1, 0});

  // A zone's connectors lead back to it for nothing, but it makes no pair with itself.
  const Graph zoned = make_graph<double>(3, {{0, 1, 0}, {1, 0, 0}, {1, 2, 5}}).with_zones(1);
  for (const Graph<double>& graph : {zoned, zoned.with_turns({.costs = {{0, 4, 1}}})}) {
    const Loads found = betweenness(graph, {backend});
    CHECK(found.arcs == Reals{2, 1, 2});
    CHECK(found.vertices == Reals{0, 1, 0});
  }
}

BACKEND_TEST_CASE("real lengths tie within a tolerance, unless told not to", "[betweenness]") {
  const Graph graph = make_graph<double>(3, {{0, 1, 0.1}, {1, 2, 0.2}, {0, 2, 0.3}});
  CHECK(betweenness(graph, {backend}).vertices == Reals{0, 0.5, 0});
  CHECK(betweenness(graph, {.backend = backend, .hierarchy = Hierarchy::on}, {.exact_ties = true})
            .vertices == Reals{0, 0, 0});
}

BACKEND_TEST_CASE("betweenness refuses what it cannot count", "[betweenness]") {
  Arcs<std::uint32_t> doubled;
  for (Vertex vertex = 0; vertex < 1024; ++vertex) {
    doubled.insert(doubled.end(), 2, {vertex, vertex + 1, 1});
  }
  Solver solver(make_graph(1025, doubled), {.backend = backend, .keep_arcs = true});
  const std::vector<Vertex> ends{0, 1, 1025};
  const auto ask = [&](Query query) {
    query.betweenness = true;
    return solver.ask(query, nullptr);
  };
  CHECK_THROWS_WITH(ask({.sources = {ends.data(), 1}}), ContainsSubstring("too many to count"));
  CHECK(ask({.sources = {&ends[1], 1}}).arcs[2] == 1023 / 2.0);
  CHECK_THROWS_AS(ask({.counting = {.targets = ends}}), InputError);
  CHECK_THROWS_AS(ask({.counting = {.source_weights = Reals(1025, -1)}}), InputError);
  CHECK_THROWS_AS(ask({.counting = {.target_weights = Reals(3)}}), InputError);
  CHECK_THROWS_AS(ask({.arcs = true}), InputError);
}

BACKEND_TEST_CASE("totals take several columns, radii and decays", "[totals][sanitize]") {
  const bool has_turns = GENERATE(false, true);
  const Graph plain = grid(12, 0.5, 0);
  const Graph graph = has_turns ? plain.with_turns({.costs = {{0, 2, 3}}}) : plain;
  Solver solver(graph, {backend});
  const Vertex count = graph.vertex_count();
  Reals values(2 * std::size_t{count});
  std::iota(values.begin(), values.end(), -3);
  const std::vector<Vertex> sources{0, 77, 143};
  const Reals radii{6, 2.5};
  const Query query{
      .sources = sources,
      .vertex_values = values,
      .radii = radii,
      .decays = {Decay::none, Decay::linear, Decay::exponential, Decay::inverse, Decay::distance}};
  std::vector<Reals> found;
  solver.ask(query, [&](Answer<double>&& answer) { found.push_back(std::move(answer).totals); },
             {.distances = false, .cutoff = GENERATE(6.0, no_way)});
  for (std::size_t row = 0; row < sources.size(); ++row) {
    const Reals distances = solver.solve(sources[row]).distances;
    Reals expected(20);
    for (std::size_t index = 0; index < 2 * values.size(); ++index) {
      const double radius = radii[index / count % 2];
      const double d = distances[index % count];
      const Reals shares{1, 1 - (d / radius), std::exp(-d / radius), d > 0 ? 1 / d : 0, d};
      for (std::size_t decay = 0; decay < shares.size() && d <= radius; ++decay) {
        expected[(index / count * 5) + decay] +=
            shares[decay] * values[(index / count / 2 * count) + (index % count)];
      }
    }
    require_near(found[row], expected);
  }
  CHECK_THROWS_WITH(solver.ask(query, nullptr, {.cutoff = 5}),
                    ContainsSubstring("beyond the cutoff"));
}

}  // namespace gpusssp::test
