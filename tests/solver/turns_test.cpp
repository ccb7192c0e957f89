// Turns and places: every query against a brute force, and snapping against a look at every street.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <catch2/catch_approx.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <gpusssp/gpusssp.hpp>

#include "solver/turns_reference.hpp"
#include "support/backends.hpp"

namespace gpusssp::test {
namespace {

using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

/// Puts every kind of query to one solver of a town.
template <Weight W>
class Trial {
 public:
  Trial(unsigned seed, Backend backend)
      : town_(seed),
        reverse_((seed & 16U) != 0),
        solver_(town_.graph<W>(),
                {.backend = backend,
                 .reverse = reverse_,
                 .hierarchy = town_.below(2) == 0 ? Hierarchy::on : Hierarchy::off,
                 .keep_arcs = true}) {}

  void run() {
    for (const bool has_places : {false, true}) {
      prepare(has_places);
      check_matrix();
      check_pairs();
      check_nearest_targets();
      check_trees();
      check_catchments();
      check_ranks();
      town_.reweigh();
      const Edges<W> edges = town_.edges<W>();
      const std::vector<std::uint8_t> none(edges.weights.size());
      solver_.set_weights({edges.weights, edges.infinite, none});
    }
  }

 private:
  static double real(Distance<W> distance) {
    return distance == unreached<W> ? no_way : static_cast<double>(distance);
  }

  void prepare(bool has_places) {
    places_ = std::span(town_.places).first(has_places ? town_.places.size() : 0);
    ids_.resize(town_.vertex_count + places_.size());
    std::iota(ids_.begin(), ids_.end(), 0);
    truth_.clear();
    for (const Vertex id : ids_) {
      truth_.push_back(town_.distances_from(id));
    }
    options_.cutoff =
        town_.below(2) == 0 ? unreached<W> : static_cast<Distance<W>>(town_.below(60));
    few_ = {ids_.back(), town_.below(ids_.size()), town_.below(ids_.size())};
  }

  [[nodiscard]] double truth(Vertex source, Vertex target) const {
    const double distance = reverse_ ? truth_[target][source] : truth_[source][target];
    return distance > real(options_.cutoff.value_or(0)) ? no_way : distance;
  }

  [[nodiscard]] double least_to(Vertex target) const {
    return std::min({truth(few_[0], target), truth(few_[1], target), truth(few_[2], target)});
  }

  [[nodiscard]] Query with_places(Query query) const {
    query.places = places_;
    return query;
  }

  void check_path(Vertex source, Vertex target, std::span<const ArcIndex> arcs,
                  double length) const {
    std::vector path(arcs.begin(), arcs.end());
    if (reverse_) {
      std::ranges::reverse(path);
    }
    const auto [first, last] = reverse_ ? std::pair(target, source) : std::pair(source, target);
    const auto trips = town_.trips(first, last, path);
    REQUIRE(std::ranges::any_of(trips, [&](const Town::Trip& trip) {
      return trip.weight == truth(source, target) && trip.length == length;
    }));
  }

  void check_row(Vertex source, Vertex target, const Answer<W>& answer, std::size_t row) const {
    CAPTURE(source, target);
    REQUIRE(real(answer.distances.at(row)) == truth(source, target));
    const std::span path = answer.paths.vertices_of(row);
    REQUIRE(path.empty() == (truth(source, target) == no_way));
    if (path.empty()) {
      REQUIRE(answer.sums[row] == no_way);
      return;
    }
    REQUIRE(path.front() == source);
    REQUIRE(path.back() == (path.size() == 1 ? source : target));
    const std::span arcs = answer.paths.arcs_of(row);
    for (std::size_t step = 1; step + 1 < path.size(); ++step) {
      REQUIRE((path[step] == town_.tails[arcs[step]] || path[step] == town_.heads[arcs[step]]));
    }
    check_path(source, target, arcs, answer.sums[row]);
  }

  void check_matrix() {
    std::size_t count = 0;
    const auto check = [&](const Answer<W>& answer) {
      for (const Vertex target : ids_) {
        REQUIRE(real(answer.distances.at(target)) == truth(ids_.at(count), target));
        REQUIRE(std::isfinite(answer.sums[target]) == (answer.distances[target] != unreached<W>));
      }
      ++count;
    };
    solver_.ask(with_places({.sources = ids_, .targets = ids_, .sums = {town_.lengths}}), check,
                options_);
    REQUIRE(count == ids_.size());
  }

  /// With loads, which must be those of the very paths.
  void check_pairs() {
    std::vector<Vertex> sources;
    std::vector<Vertex> targets;
    std::vector<double> demand;
    for (int pair = 0; pair < 40; ++pair) {
      sources.push_back(town_.below(ids_.size()));
      targets.push_back(town_.below(ids_.size()));
      demand.push_back(town_.below(5));
    }
    Query query =
        with_places({sources, targets, Pairing::pairs, false, true, true, {town_.lengths}});
    query.demand = demand;
    Answer<W> answer;
    const Loads loads =
        solver_.ask(query, [&](Answer<W>&& all) { answer = std::move(all); }, options_);
    Loads expected{std::vector<double>(town_.tails.size()), {}, {}};
    double cost = 0;
    for (std::size_t pair = 0; pair < demand.size(); ++pair) {
      check_row(sources[pair], targets[pair], answer, pair);
      for (const ArcIndex arc : answer.paths.arcs_of(pair)) {
        expected.arcs[arc] += demand[pair];
      }
      if (answer.distances[pair] != unreached<W>) {
        cost += demand[pair] * real(answer.distances[pair]);
      } else if (demand[pair] > 0) {
        expected.unserved.push_back(pair);
      }
    }
    REQUIRE(loads.arcs == expected.arcs);
    REQUIRE(loads.unserved == expected.unserved);
    for (Side side = 0; side < loads.each_way.size(); ++side) {
      cost -= loads.each_way[side] == 0 ? 0 : loads.each_way[side] * town_.weights[side];
    }
    REQUIRE((!places_.empty() || loads.each_way.empty() || loads.turn_cost == cost));
  }

  void check_nearest_targets() {
    const Answer<W> answer = solver_.ask_one(
        with_places({few_, ids_, Pairing::nearest, true, true, true, {town_.lengths}}), options_);
    for (const Vertex target : ids_) {
      REQUIRE(real(answer.distances[target]) == least_to(target));
      const Vertex source = answer.nearest_sources[target];
      REQUIRE((source == no_vertex) == (least_to(target) == no_way));
      check_row(source == no_vertex ? few_[0] : source, target, answer, target);
    }
  }

  void check_trees() {
    SolveOptions<W> options = options_;
    options.predecessors = true;
    const Answer<W> tree = solver_.ask_one(
        with_places({few_, {}, Pairing::nearest, true, false, true, {town_.lengths}}), options);
    std::vector<Distance<W>> filled(town_.vertex_count);
    solver_.ask_into(with_places({few_, {}, Pairing::nearest}), {filled}, nullptr, options_);
    REQUIRE(filled == tree.distances);
    for (Vertex vertex = 0; vertex < town_.vertex_count; ++vertex) {
      CAPTURE(vertex);
      REQUIRE(real(tree.distances.at(vertex)) == least_to(vertex));
      const std::vector path = tree.path_to(vertex);
      REQUIRE(path.empty() == (least_to(vertex) == no_way));
      REQUIRE(tree.predecessors[vertex] == (path.size() > 1 ? path[path.size() - 2] : no_vertex));
      std::vector<ArcIndex> arcs;
      for (Vertex at = vertex; arcs.size() + 1 < path.size();) {
        const Arrival last = tree.arrivals.empty()
                                 ? Arrival{at, tree.predecessors[at], tree.arcs[at]}
                                 : tree.arrivals[at];
        arcs.insert(arcs.begin(), last.arc);
        at = last.previous;
      }
      REQUIRE(tree.arcs[vertex] == (arcs.empty() ? no_arc : arcs.back()));
      if (!path.empty()) {
        check_path(tree.nearest_sources[vertex], vertex, arcs, tree.sums[vertex]);
      }
    }
  }

  void check_catchments() {
    std::vector<double> values(town_.vertex_count);
    std::iota(values.begin(), values.end(), 1);
    SolveOptions<W> options = options_;
    options.distances = town_.below(2) == 0;
    const auto check = [&](const Answer<W>& answer) {
      Answer<W> expected;
      for (Vertex vertex = 0; vertex < town_.vertex_count; ++vertex) {
        if (const double distance = truth(answer.sources.at(0), vertex); distance != no_way) {
          expected.vertices.push_back(vertex);
          expected.distances.push_back(static_cast<Distance<W>>(distance));
          expected.summary += {1, expected.distances.back(), expected.distances.back()};
          expected.total += values[vertex];
        }
      }
      REQUIRE((!options.distances || answer.vertices == expected.vertices));
      REQUIRE((!options.distances || answer.distances == expected.distances));
      REQUIRE(answer.total == expected.total);
      REQUIRE(answer.summary.reached == expected.summary.reached);
      REQUIRE(answer.summary.checksum == expected.summary.checksum);
    };
    solver_.ask(
        with_places({.sources = ids_, .reached_only = options.distances, .vertex_values = values}),
        check, options);
  }

  void check_ranks() {
    const Answer<W> answer = solver_.ask_one(
        with_places({.sources = few_, .pairing = Pairing::nearest, .k_nearest = 2}), options_);
    REQUIRE(answer.row_count == 2 * town_.vertex_count);
    for (std::size_t row = 0; row < answer.row_count; ++row) {
      std::vector<std::pair<double, Vertex>> ranked;
      ranked.reserve(few_.size());
      for (const Vertex source : few_) {
        ranked.emplace_back(truth(source, static_cast<Vertex>(row / 2)), source);
      }
      std::ranges::sort(ranked);
      const auto [distance, source] = ranked[row % 2];
      REQUIRE(real(answer.distances[row]) == distance);
      REQUIRE(answer.nearest_sources[row] == (distance == no_way ? no_vertex : source));
    }
  }

  Town town_;
  bool reverse_;
  Solver<W> solver_;
  SolveOptions<W> options_;
  std::span<const Landing> places_;
  /// All vertices and places, and three of them.
  std::vector<Vertex> ids_;
  std::vector<Vertex> few_;
  std::vector<std::vector<double>> truth_;
};

BACKEND_TEST_CASE("Every query obeys turns and takes places, as a brute force does", "[turns]") {
  for (unsigned seed = 0; seed < 96; ++seed) {
    CAPTURE(seed);
    if (seed % 3 == 0) {
      Trial<std::uint32_t>(seed, backend).run();
    } else {
      Trial<double>(seed, backend).run();
    }
  }
}

TEST_CASE("A table of turns holds for parallel arcs, and its faults are named", "[turns]") {
  using Table = std::vector<VertexTurn>;
  const std::vector<Arc<std::uint32_t>> arcs{{0, 1, 1}, {0, 1, 2}, {1, 2, 1}, {1, 3, 5}, {3, 1, 5}};
  const auto graph = Graph<std::uint32_t>::from_arcs(4, arcs);
  const auto route = [&](const Table& table) {
    return Solver(graph.with_turns(table), {.backend = Backend::cpu}).route(0, 2);
  };
  CHECK(route({{0, 1, 2, no_way}}).path == std::vector<Vertex>{0, 1, 3, 1, 2});
  CHECK(route({{0, 1, 2, 4}, {0, 1, 2, 4}}).distance == 6);
  CHECK_THROWS_WITH(route({{0, 1, 2, 4}, {0, 1, 2, 5}}),
                    ContainsSubstring("0, 1, 2 has two costs"));
  CHECK_THROWS_WITH(route({{2, 1, 3, 1}}), ContainsSubstring("needs an arc from 2 to 1"));
  CHECK_THROWS_WITH(route({{0, 1, 2, -1}}), ContainsSubstring("zero or more"));
  CHECK_THROWS_WITH(route({{0, 1, 2, 0.5}}), ContainsSubstring("integers"));
  CHECK_THROWS_WITH(route({{0, 1, 2, 4294967294.0}}), ContainsSubstring("too large"));
  CHECK_THROWS_WITH(graph.with_turns({.costs = {{4, 0, 1}}}), ContainsSubstring("do not meet"));
  CHECK_THROWS_WITH(graph.with_turns({.costs = {{1, 4, 1}}}), ContainsSubstring("edge 0 backward"));
}

/// Streets that lead both ways, and are straight unless the geometry has bends.
Graph<double> streets(const std::vector<Vertex>& tails, const std::vector<Vertex>& heads,
                      const Geometry& geometry) {
  const std::vector<double> weights(2 * tails.size(), 100);
  return Graph<double>::from_edges(static_cast<Vertex>(geometry.vertices.size()),
                                   {tails, heads, weights})
      .with_geometry(geometry);
}

Landing land(const Graph<double>& graph, Place place) {
  return Snapper(graph).snap({&place, 1}, std::vector<std::string>{"depot"}).at(0);
}

TEST_CASE("A place lands on the nearest point of a street", "[places]") {
  Town town(1);
  const auto anywhere = [&] { return Place{town.below(1000) * 1.0, town.below(1000) * 1.0}; };
  Geometry geometry{{anywhere()}, {0}};
  std::vector<Vertex> tails;
  std::vector<Vertex> heads;
  std::vector<Place> line = geometry.vertices;
  for (Vertex edge = 0; edge < 60; ++edge) {
    tails.push_back(edge);
    heads.push_back(edge + 1);
    line.push_back(geometry.bends.emplace_back(anywhere()));
    line.push_back(geometry.vertices.emplace_back(anywhere()));
    geometry.bend_offsets.push_back(edge + 1);
  }
  std::vector<Place> places(100);
  std::ranges::generate(places, anywhere);
  const std::vector landings = Snapper(streets(tails, heads, geometry)).snap(places);
  for (std::size_t index = 0; index < places.size(); ++index) {
    const auto [x, y] = places[index];
    double least = no_way;
    for (std::size_t at = 1; at < line.size(); ++at) {
      const auto [x0, y0] = line[at - 1];
      const double dx = line[at].longitude - x0;
      const double dy = line[at].latitude - y0;
      const double share =
          std::clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy), 0.0, 1.0);
      least = std::min(least, std::hypot(x0 + (share * dx) - x, y0 + (share * dy) - y));
    }
    const Place point = landings[index].point;
    CHECK(landings[index].metres == Approx(least).margin(1e-9));
    CHECK(std::hypot(point.longitude - x, point.latitude - y) == Approx(least).margin(1e-9));
  }
}

TEST_CASE("On the globe, places keep their metres, across the date line too", "[places]") {
  const auto graph = streets({0}, {1}, {{{179.999, 60}, {-179.997, 60}}});
  const Landing landing = land(graph, {-180, 60.001});
  CHECK(landing.fraction == Approx(0.25).epsilon(1e-4));
  CHECK(landing.metres == Approx(111.195).epsilon(1e-4));
  CHECK(landing.point.latitude == Approx(60).epsilon(1e-8));
  CHECK(land(graph, {-179.997, 60}).fraction == 1);
  CHECK(land(graph, {179.998, 60}).fraction == 0);
  CHECK(land(graph, {179.998, 60}).metres == Approx(55.597).epsilon(1e-4));
}

TEST_CASE("No place lands on a fragment, a ferry, or a street that no turn leads into",
          "[places]") {
  // A chain from 0 to 3, and a street apart from it.
  Geometry geometry{{{8, 50}, {8.001, 50}, {8.002, 50}, {8.003, 50}, {8, 50.001}, {8.001, 50.001}}};
  const auto graph = streets({0, 1, 2, 4}, {1, 2, 3, 5}, geometry);
  CHECK(land(graph, {8.0005, 50.001}).edge == 0);
  CHECK(land(graph, {8.0025, 50}).edge == 2);
  CHECK(land(graph.with_turns({.costs = {{2, 4, no_way}}}), {8.0025, 50}).edge == 1);
  geometry.no_stopping = {2};
  CHECK(land(graph.with_geometry(geometry), {8.0025, 50}).edge == 1);
}

TEST_CASE("A place far from any street is an error that names it", "[places]") {
  const auto graph = streets({0}, {1}, {{{-122.68, 45.52}, {-122.67, 45.52}}});
  CHECK_THROWS_WITH(land(graph, {45.52, -122.675}),
                    ContainsSubstring("'depot'") && ContainsSubstring("swapped"));
  CHECK_THROWS_WITH(land(graph, {-122.675, 46.52}),
                    ContainsSubstring("111195 m") && !ContainsSubstring("swapped"));
  CHECK_THROWS_WITH(land(graph, {}), ContainsSubstring("no coordinates"));

  const std::vector<Vertex> place{2};
  const std::vector<Landing> nowhere{{7, 0.5}};
  const Query query{.sources = place, .places = nowhere};
  CHECK_THROWS_WITH(Solver(graph, {.backend = Backend::cpu}).ask_one(query),
                    ContainsSubstring("not on the graph"));
  CHECK_THROWS_WITH(
      Solver(Graph<double>::from_edges(2, graph.edges().view()), {.backend = Backend::cpu})
          .ask_one(query),
      ContainsSubstring("with coordinates"));
}

}  // namespace
}  // namespace gpusssp::test
