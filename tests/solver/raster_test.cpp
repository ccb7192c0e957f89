#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <gpusssp/gpusssp.hpp>

#include "search/raster/given_costs.hpp"
#include "search/raster/narrows.hpp"
#include "search/raster/tile.hpp"
#include "support/backends.hpp"

namespace gpusssp {
namespace {

using Catch::Matchers::ContainsSubstring;
using detail::raster::infinity;
using Shape = std::vector<std::size_t>;

/// With barriers and plateaus. Only `are_fine` ones need doubles.
std::vector<double> random_costs(const Shape& shape, bool are_fine, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::vector<double> costs(
      std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies()));
  for (double& cost : costs) {
    const auto kind = random() % 10;
    cost = kind < 2 ? 0 : static_cast<double>(random() % 50) / (are_fine ? 7 : 4);
    cost = kind == 9 ? infinity : cost;
  }
  costs[costs.size() / 3] = 1;
  return costs;
}

/// One corridor, to and fro.
std::vector<float> serpentine(std::size_t side) {
  std::vector<float> costs(side * side, 1);
  for (std::size_t row = 1; row < side; row += 2) {
    std::fill_n(&costs[(row * side) + (row / 2 % 2)], side - 1, -1);
  }
  return costs;
}

void require_right(const Raster& raster, Solver<double>& solver, const Query& query,
                   const SolveOptions<double>& options = {}, bool reverse = false) {
  RasterVerifier verifier(raster, reverse);
  const auto check = [&](const Answer<double>& answer) {
    const std::optional difference = verifier.check(query, answer, options);
    INFO(difference.value_or(Difference()).cause << " at "
                                                 << difference.value_or(Difference()).vertex);
    REQUIRE_FALSE(difference);
  };
  solver.ask(query, check, options);
}

struct Case {
  Shape shape;
  int neighbours;
};

Case awkward_case() {
  return GENERATE(values<Case>({{{1, 1}, 8},
                                {{1, 95}, 16},
                                {{70, 1}, 4},
                                {{61, 31}, 4},
                                {{31, 91}, 8},
                                {{57, 59}, 16},
                                {{1, 1, 1}, 26},
                                {{15, 2, 29}, 6},
                                {{11, 16, 15}, 18},
                                {{15, 21, 15}, 26}}));
}

/// The kernel's search on one thread, with its threads and warps one after another.
template <class Tile>
class Simulation {
 public:
  Simulation(const Raster& raster, Vertex source)
      : grid(raster, false),
        tiling(grid, Tile::inner_side, Tile::halo, Tile::dimensions, 4),
        costs(grid.cell_count),
        distances(grid.cell_count, infinity),
        keys(tiling.slot_count(), detail::raster::not_due) {
    detail::raster::GivenCosts(raster).copy(grid, 0, costs.size(), sizeof(costs[0]) == 8,
                                            costs.data());
    distances[source] = 0;
    keys[tiling.slot_of(tiling.tile_of(source))] = 0;
  }

  /// Returns whether any tile was due.
  bool visit(double cap) {
    const auto slot = static_cast<std::uint32_t>(std::ranges::min_element(keys) - keys.begin());
    if (std::exchange(keys[slot], detail::raster::not_due) == detail::raster::not_due) {
      return false;
    }
    const std::uint32_t number =
        (slot % tiling.tiles_each * tiling.workers) + (slot / tiling.tiles_each);
    const detail::raster::Window window = tiling.window_of(number);
    for (int thread = 0; thread < Tile::threads; ++thread) {
      tile_->load(thread, window, costs.data(), cap,
                  [&](std::size_t cell) { return distances.at(cell); });
    }
    for (const bool is_rising : {true, false}) {
      sweep<0>(is_rising);
      sweep<1>(is_rising);
      sweep<Tile::dimensions - 1>(is_rising);
    }
    const auto wake = [&](int which, detail::raster::Key key) {
      detail::raster::Key& own = keys.at(tiling.slot_of(tiling.tile_beside(number, which)));
      own = std::min(own, key);
    };
    for (int thread = 0; thread < Tile::threads; ++thread) {
      tile_->store(
          thread, window, [&](std::size_t cell, double value) { distances.at(cell) = value; },
          wake);
    }
    return true;
  }

  detail::raster::Grid grid;
  detail::raster::Tiling tiling;
  std::vector<typename Tile::Cost> costs;
  std::vector<double> distances;
  std::vector<detail::raster::Key> keys;

 private:
  template <int Axis>
  void sweep(bool is_rising) {
    std::vector<typename Tile::Cursor> lanes;
    while (lanes.size() < 32) {
      lanes.push_back(Tile::template start_sweep<Axis>(is_rising, static_cast<int>(lanes.size())));
    }
    while (lanes.front().depth < Tile::side - 1) {
      for (auto& cursor : lanes) {
        tile_->template advance<Axis>(grid.rule, cursor);
      }
    }
  }

  std::unique_ptr<Tile> tile_ = std::make_unique<Tile>();
};

TEST_CASE("the sweeps of tiles, and the host after any of them, find Dijkstra's bits", "[raster]") {
  const auto [shape, neighbours] = awkward_case();
  const bool are_fine = GENERATE(false, true);
  CAPTURE(shape, neighbours, are_fine);
  const std::vector costs = random_costs(shape, are_fine);
  const Raster raster(
      costs, shape,
      {.neighbours = neighbours, .step_cost = are_fine ? StepCost::mean : StepCost::entered});
  const auto source = static_cast<Vertex>(costs.size() / 3);
  const double cutoff = are_fine ? 1e300 : 20;
  const std::vector right =
      Solver(raster, {Backend::cpu}).solve(source, {.cutoff = cutoff}).distances;
  detail::raster::with_tile({raster, false}, {nullptr, are_fine}, [&]<class Tile>(Tile* /*kind*/) {
    Simulation<Tile> search(raster, source);
    const double cap = std::nextafter(cutoff, infinity);
    search.visit(cap);
    search.visit(cap);
    std::vector taken_over = search.distances;
    CHECK(cross_narrows(search.grid, {search.costs.data(), are_fine}, {.cutoff = cutoff},
                        search.tiling, search.keys, taken_over.data(), 1e9)
              .empty());
    CHECK(taken_over == right);
    while (search.visit(cap)) {
    }
    CHECK(search.distances == right);
  });
}

TEST_CASE("the horizon widens while few tiles lie within it", "[raster]") {
  using detail::raster::key_of;
  detail::raster::Horizon horizon(8, false);
  horizon.move(key_of(100), 10, 10);
  CHECK(horizon.key() == key_of(108));
  horizon.move(key_of(100), 1, 10);
  CHECK(horizon.key() == key_of(116));
  horizon.move(detail::raster::not_due, 0, 0);
  CHECK(horizon.key() == key_of(116));
  horizon.move(key_of(200), 9, 10);
  CHECK(horizon.key() == key_of(208));
}

BACKEND_TEST_CASE("a raster's steps cost their length times the mean of their cells", "[raster]") {
  const std::vector<std::uint8_t> costs{2, 4, 6, 8, 10, 99};
  const auto from_corner = [&](const RasterOptions& options, bool reverse = false) {
    return Solver(Raster(costs, {2, 3}, options), {.backend = backend, .reverse = reverse})
        .solve(0)
        .distances;
  };
  CHECK(from_corner({.spacing = {3, 4}, .nodata = 99}) ==
        std::vector<double>{0, 12, 32, 15, 30, infinity});
  CHECK(from_corner({.neighbours = 4}) == std::vector<double>{0, 3, 8, 5, 10, 60.5});
  CHECK(from_corner({.neighbours = 16}).back() == 60.5);
  CHECK(from_corner({.step_cost = StepCost::entered}) == std::vector<double>{0, 4, 10, 8, 10, 103});
  CHECK(from_corner({.step_cost = StepCost::entered}, true) ==
        std::vector<double>{0, 2, 6, 2, 2, 6});

  const std::vector<float> even{1, 1.25, 9, 9, 1.25, 1};
  Solver knight(Raster(even, {2, 3}, {.neighbours = 16}), {backend});
  CHECK(knight.route(0, 5).distance == std::sqrt(5.0) / 4 * 4.5);
  CHECK(knight.route(0, 5).path == std::vector<Vertex>{0, 5});
}

BACKEND_TEST_CASE("every query of a raster has Dijkstra's answer", "[raster]") {
  auto [shape, neighbours] = awkward_case();
  const bool are_fine = GENERATE(false, true);
  if (backend == Backend::gpu && shape.front() > 1) {
    std::ranges::for_each(shape, [&](std::size_t& extent) { extent *= shape.size() == 2 ? 7 : 3; });
  }
  CAPTURE(shape, neighbours, are_fine);
  const std::vector costs = random_costs(shape, are_fine);
  const Raster raster(
      costs, shape,
      {.neighbours = neighbours, .step_cost = are_fine ? StepCost::mean : StepCost::entered});
  Solver solver(raster, {.backend = backend, .reverse = !are_fine});
  const Vertex last = raster.vertex_count() - 1;
  const std::vector<Vertex> ends{raster.vertex_count() / 3, last, last / 2};
  const std::vector<double> starts{0, 3.5, 1e6};
  const std::vector<double> ones(costs.size(), 1);
  const auto ask = [&](const Query& query, const SolveOptions<double>& options = {}) {
    require_right(raster, solver, query, options, !are_fine);
  };
  ask({.sources = ends,
       .pairing = Pairing::nearest,
       .nearest_sources = true,
       .directions = true,
       .starting_costs = starts},
      {.predecessors = true});
  ask({.sources = std::span(ends).first(2), .reached_only = true, .vertex_values = ones},
      {.cutoff = 9});
  ask({.sources = std::span(ends).first(1),
       .targets = ends,
       .nearest_sources = true,
       .paths = true});
}

BACKEND_TEST_CASE("a raster's directions lead off plateaus to the nearest source", "[raster]") {
  const std::vector<float> nothing(std::size_t{40} * 70, 0);
  const Raster raster(nothing, {40, 70}, {.neighbours = 4});
  const std::vector<Vertex> sources{raster.vertex_at({3, 2}), raster.vertex_at({30, 69})};
  const Answer answer = Solver(raster, {backend})
                            .ask_one({.sources = sources,
                                      .pairing = Pairing::nearest,
                                      .nearest_sources = true,
                                      .directions = true},
                                     {.predecessors = true});
  const std::vector steps = raster.steps();
  for (Vertex vertex = 0; vertex < raster.vertex_count(); ++vertex) {
    const auto [row, column, layer] = raster.cell_of(vertex);
    const std::vector path = answer.path_to(vertex);
    REQUIRE(std::ssize(path) == 1 + std::min(std::abs(row - 3) + std::abs(column - 2),
                                             std::abs(row - 30) + 69 - column));
    REQUIRE(answer.nearest_sources[vertex] == path.front());
    if (path.size() > 1) {
      const Cell step = steps.at(answer.directions[vertex]);
      REQUIRE(raster.vertex_at({row + step[0], column + step[1]}) == answer.predecessors[vertex]);
    }
  }
  CHECK(answer.directions[sources[0]] == no_direction);
}

BACKEND_TEST_CASE("a raster has the k nearest sources of each cell", "[raster]") {
  const std::vector<int> costs{2, 2, 2, -1, 2};
  const std::vector<Vertex> sources{2, 0};
  const Answer answer =
      Solver(Raster(costs, {1, 5}), {backend})
          .ask_one({.sources = sources, .pairing = Pairing::nearest, .k_nearest = 2});
  CHECK(answer.distances ==
        std::vector<double>{0, 4, 2, 2, 0, 4, infinity, infinity, infinity, infinity});
  CHECK(answer.nearest_sources ==
        std::vector<Vertex>{0, 2, 0, 2, 2, 0, no_vertex, no_vertex, no_vertex, no_vertex});
  CHECK(answer.summary.reached == 3);
}

BACKEND_TEST_CASE("a search follows one long corridor, and can be stopped in it", "[raster]") {
  const std::size_t side = backend == Backend::gpu ? 1501 : 301;
  const std::vector costs = serpentine(side);
  const Raster raster(costs, {side, side}, {.neighbours = 4});
  Solver solver(raster, {backend});
  const std::stop_source stop;
  stop.request_stop();
  CHECK_THROWS_AS(solver.solve(0, {.stop = stop.get_token()}), Interrupted);
  const Tree tree = solver.solve(0);
  CHECK(std::cmp_equal(tree.summary.reached, std::ranges::count(costs, 1)));
  CHECK(tree.summary.max_distance == static_cast<double>(tree.summary.reached - 1));
  CHECK(solver.route(0, raster.vertex_at({200, 0})).path.size() == (100 * (side + 1)) + 1);
}

TEST_CASE("a raster takes at most 14 bytes a cell of the GPU, or is refused", "[raster][gpu]") {
  test::require_gpu();
  const std::vector<double> costs(std::size_t{3000} * 3000, 1.5);
  const Raster raster(costs, {3000, 3000});
  Solver solver(raster, {.backend = Backend::gpu, .device_memory = 14 * costs.size()});
  const Vertex source = 0;
  CHECK(solver.ask_one({.sources = {&source, 1}, .directions = true}).summary.reached ==
        costs.size());
  CHECK_THROWS_WITH(Solver(raster, {.backend = Backend::gpu, .device_memory = 64 << 20}),
                    ContainsSubstring("112 MiB needed, 63 MiB free"));
}

TEST_CASE("what makes no sense on a raster is refused by name", "[raster]") {
  const std::vector<double> costs(6, 1);
  const auto make = [&](const Shape& shape, const RasterOptions& options = {}) {
    return Raster(costs, shape, options);
  };
  CHECK_THROWS_WITH(make({6}), ContainsSubstring("2 or 3 dimensions"));
  CHECK_THROWS_WITH(make({2, 2}), ContainsSubstring("6 costs for 2 x 2 cells"));
  CHECK_THROWS_WITH(make({1 << 16, 1 << 16}), ContainsSubstring("not 65536 x 65536"));
  CHECK_THROWS_WITH(make({2, 3}, {.neighbours = 6}), ContainsSubstring("4, 8 or 16 neighbours"));
  CHECK_THROWS_WITH(make({2, 3}, {.spacing = {1, -1}}), ContainsSubstring("positive"));
  CHECK_THROWS_WITH(make({2, 3}).vertex_at({2, 0}), ContainsSubstring("(2, 0) is outside"));

  Solver solver(make({2, 3}), {Backend::cpu});
  const std::vector<Vertex> one{0};
  const std::vector<double> negative{-1};
  CHECK_THROWS_WITH(solver.ask_one({.sources = one, .arcs = true}), ContainsSubstring("no arcs"));
  CHECK_THROWS_WITH(solver.ask_one({.sources = one, .sums = {costs}}),
                    ContainsSubstring("no sums"));
  CHECK_THROWS_WITH(solver.ask_one({.sources = one, .starting_costs = negative}),
                    ContainsSubstring("not negative"));
  CHECK_THROWS_WITH(solver.set_weights({}), ContainsSubstring("set_weights"));
}

TEST_CASE("a raster's verifier finds a wrong distance and a wrong direction", "[raster]") {
  const std::vector costs = random_costs({9, 9}, true);
  const Raster raster(costs, {9, 9});
  const std::vector<Vertex> source{27};
  const Query query{.sources = source, .directions = true};
  Answer answer = Solver(raster, {Backend::cpu}).ask_one(query);
  RasterVerifier verifier(raster);
  answer.directions[27] = 0;
  CHECK(verifier.check(query, answer).value_or(Difference()).vertex == 27);
  answer.distances[0] = 1e9;
  CHECK_THAT(verifier.check(query, answer).value_or(Difference()).cause,
             ContainsSubstring("best offer"));
}

}  // namespace
}  // namespace gpusssp
