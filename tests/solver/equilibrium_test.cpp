#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <random>
#include <stop_token>
#include <vector>

#include <catch2/catch_approx.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <catch2/matchers/catch_matchers_vector.hpp>

#include <gpusssp/gpusssp.hpp>

#include "support/arcs.hpp"
#include "support/backends.hpp"

namespace gpusssp::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;
using Reals = std::vector<double>;
using Vertices = std::vector<Vertex>;
using Mask = std::vector<std::uint8_t>;

auto near(const Reals& expected) {
  return Catch::Matchers::Approx(expected).margin(1e-4);
}

/// Six cars go from 0 to 3. The times are 10 x, 50 + x, 50 + x, 10 x, and on the bridge 10 + x.
struct Braess {
  Graph<double> graph =
      make_graph<double>(4, {{0, 1, 1e-8}, {0, 2, 50}, {1, 3, 50}, {2, 3, 1e-8}, {1, 2, 10}});
  Reals one{1};
  Reals alphas{1e9, 0.02, 0.02, 1e9, 0.1};
  Congestion curves{one, alphas, one};
  Vertices origin{0};
  Vertices destination{3};
  Reals six{6};
  TrafficClass cars{origin, destination, six};
  Mask bridge{0, 0, 0, 0, 1};
};

/// A crowded grid of two-way streets, with trips between some of its crossings.
struct City {
  explicit City(Backend backend) {
    options.solver.backend = backend;
    options.gap = 1e-4;
    std::mt19937 random(zones.size());
    Edges<double> edges;
    for (Vertex vertex = 0; vertex < 36; ++vertex) {
      for (const Vertex next : {vertex % 6 == 5 ? 36 : vertex + 1, vertex + 6}) {
        if (next < 36) {
          edges.tails.push_back(vertex);
          edges.heads.push_back(next);
          edges.ways.push_back(Ways::both);
          edges.weights.push_back(1 + (static_cast<double>(random() % 100) / 37));
        }
      }
    }
    graph = Graph<double>::from_edges(37, edges.view());
    std::ranges::generate(trips, [&] { return static_cast<double>(random() % 30); });
  }

  [[nodiscard]] Equilibrium assign(const TrafficClass& own) const {
    return gpusssp::assign(graph, {capacity}, {&own, 1}, options);
  }

  Graph<double> graph = make_graph<double>(1, {});
  /// The last is an island.
  Vertices zones{0, 5, 14, 30, 35, 36};
  Reals trips = Reals(36);
  Reals capacity{20};
  TrafficClass cars{zones, zones, trips};
  AssignOptions options;
};

}  // namespace

BACKEND_TEST_CASE("Braess's bridge makes every trip slower", "[equilibrium]") {
  Braess net;
  const AssignOptions options{.gap = 1e-9, .selections = {net.bridge}, .solver = {backend}};
  const Equilibrium open = assign(net.graph, net.curves, {&net.cars, 1}, options);
  CHECK_THAT(open.loads, near({4, 2, 2, 4, 2}));
  CHECK_THAT(open.classes[0].pair_times, near({92}));
  CHECK(open.objective == Approx(386));
  CHECK_THAT(open.classes[0].selected[0].trips, near({2}));
  CHECK_THAT(open.classes[0].selected[0].loads, near({2, 0, 0, 2, 2}));

  net.cars.closed = net.bridge;
  const Equilibrium closed = assign(net.graph, net.curves, {&net.cars, 1}, options);
  CHECK_THAT(closed.loads, near({3, 3, 3, 3, 0}));
  CHECK_THAT(closed.classes[0].pair_times, near({83}));
}

BACKEND_TEST_CASE("tolls, turns and classes shift an equilibrium", "[equilibrium]") {
  Braess net;
  const AssignOptions options{.gap = 1e-9, .solver = {backend}};
  const Reals halved{3.5, 2.5, 2.5, 3.5, 1};
  SECTION("a turn onto the bridge") {
    const Graph graph = net.graph.with_turns({.costs = {{0, 8, 6.5}}});
    CHECK_THAT(assign(graph, net.curves, {&net.cars, 1}, options).loads, near(halved));
  }
  SECTION("a toll on it") {
    const Reals tolls{0, 0, 0, 0, 6.5};
    net.curves.fixed_costs = tolls;
    const Equilibrium found = assign(net.graph, net.curves, {&net.cars, 1}, options);
    CHECK_THAT(found.loads, near(halved));
    CHECK_THAT(found.costs, near({35, 52.5, 52.5, 35, 17.5}));
    CHECK_THAT(found.classes[0].pair_costs, near({87.5}));
  }
  SECTION("two lorries that count as five cars, and may not take it") {
    const Reals two{2};
    const std::vector<TrafficClass> classes{
        {net.origin, net.destination, net.one},
        {net.origin, net.destination, two, Pairing::pairs, 2.5, net.bridge}};
    const Equilibrium found = assign(net.graph, net.curves, classes, options);
    CHECK_THAT(found.loads, near(halved));
    CHECK_THAT(found.classes[1].loads, near({1, 1, 1, 1, 0}));
    CHECK_THAT(found.classes[0].pair_times, near({81}));
    CHECK_THAT(found.classes[1].pair_times, near({87.5}));
  }
}

BACKEND_TEST_CASE("an equilibrium has the gap that it reports", "[equilibrium]") {
  const City city(backend);
  const Equilibrium found = city.assign(city.cars);
  Solver check(city.graph, {.backend = Backend::cpu, .keep_arcs = true});
  check.set_weights({.weights = found.costs});
  const Loads cheapest =
      check.ask({.sources = city.zones, .targets = city.zones, .demand = city.trips}, nullptr);
  const auto cost_of = [&](const Reals& loads) {
    return std::inner_product(loads.begin(), loads.end(), found.costs.begin(), 0.0);
  };
  CHECK(1 - (cost_of(cheapest.each_way) / cost_of(found.loads)) == Approx(found.gaps.back()));
  CHECK(found.gaps.back() <= 1e-4);
  CHECK(found.classes[0].unserved == cheapest.unserved);

  // The same trips as pairs, each listed twice with half of its amount.
  Vertices origins;
  Vertices destinations;
  Reals halves;
  for (std::size_t pair = 0; pair < 72; ++pair) {
    origins.push_back(city.zones[pair % 36 / 6]);
    destinations.push_back(city.zones[pair % 6]);
    halves.push_back(city.trips[pair % 36] / 2);
  }
  const Equilibrium listed = city.assign({origins, destinations, halves, Pairing::pairs});
  CHECK(listed.loads == found.loads);
  CHECK(listed.classes[0].pair_times[36 + 4] == found.classes[0].pair_times[4]);
  CHECK(listed.classes[0].unserved.size() == 2 * cheapest.unserved.size());
}

BACKEND_TEST_CASE("an equilibrium goes on only from loads of the same trips", "[equilibrium]") {
  City city(backend);
  const Equilibrium first = city.assign(city.cars);
  city.cars.start = first.classes[0].loads;
  city.cars.start_key = first.classes[0].key;
  CHECK(city.assign(city.cars).gaps.size() == 1);

  // More trips each way leave every vertex's balance as it was.
  city.trips[4] += 5;
  city.trips[24] += 5;
  const Equilibrium again = city.assign(city.cars);
  city.cars.start = {};
  CHECK(again.gaps.size() > 1);
  CHECK(again.objective == Approx(city.assign(city.cars).objective).epsilon(3e-4));
}

TEST_CASE("an equilibrium fails openly", "[equilibrium]") {
  City city(Backend::cpu);
  SECTION("short of its gap") {
    city.options.max_iterations = 3;
    try {
      static_cast<void>(city.assign(city.cars));
      FAIL("it returned");
    } catch (const GapNotReached& failure) {
      CHECK(failure.last().gaps.size() == 3);
      CHECK_THAT(failure.what(), ContainsSubstring("after 3 iterations"));
    }
  }
  SECTION("when it is stopped") {
    std::stop_source source;
    city.options.stop = source.get_token();
    city.options.progress = [&](std::size_t /*iteration*/, double /*gap*/) {
      source.request_stop();
    };
    CHECK_THROWS_AS(city.assign(city.cars), Interrupted);
  }
  SECTION("on bad numbers") {
    const auto refuses = [&](const Reals& capacity, const char* words) {
      city.capacity = capacity;
      CHECK_THROWS_WITH(city.assign(city.cars), ContainsSubstring(words));
    };
    refuses({0}, "capacity 0");
    refuses({std::numeric_limits<double>::quiet_NaN()}, "capacity nan");
    refuses({1, 2}, "2 values");
    refuses({1e-100}, "overflow");
    city.trips[1] = -1;
    refuses({20}, "demand");
  }
}

}  // namespace gpusssp::test
