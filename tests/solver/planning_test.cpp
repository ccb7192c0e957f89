// Arcs, sums, loads, catchments, totals, the k nearest, no-through vertices and new weights.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <gpusssp/gpusssp.hpp>

#include "solver/planning_reference.hpp"
#include "support/arcs.hpp"
#include "support/backends.hpp"

namespace gpusssp::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Vertices = std::vector<Vertex>;
using Numbers = std::vector<double>;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Asks every kind of question of one network, and holds the answers to its reference.
template <Weight W>
class Examiner {
 public:
  Examiner(unsigned seed, Vertex vertex_count, Backend backend)
      : network_(seed, vertex_count, backend),
        solver_(network_.graph(), network_.options),
        verifier_(std::in_place, network_.graph(), network_.options.reverse,
                  network_.options.no_through),
        lengths_(network_.draw_numbers(network_.arcs.size(), 0)),
        tolls_(network_.draw_numbers(network_.arcs.size(), -1)) {}

  void examine() {
    for (const Pairing pairing : {Pairing::each, Pairing::nearest}) {
      check_trees(pairing, false);
      check_trees(pairing, true);
      check_catchments(pairing);
    }
    for (const Pairing pairing : {Pairing::each, Pairing::nearest, Pairing::pairs}) {
      check_targets(pairing);
    }
    check_k_nearest();
  }

  void change_weights() {
    const std::size_t count = network_.arcs.size();
    std::vector<W> weights(count);
    std::vector<std::uint8_t> mask(count);
    for (ArcIndex arc = 0; arc < count; ++arc) {
      weights[arc] = network_.arcs[arc].weight = network_.draw_weight();
      mask[arc] = network_.closed[arc] = network_.below(6) == 0 ? 1 : 0;
      if (std::is_floating_point_v<W> && network_.below(6) == 0) {
        weights[arc] = std::numeric_limits<W>::infinity();
        network_.closed[arc] = 1;
      }
    }
    solver_.set_weights({weights, mask});
    verifier_.reset();
  }

 private:
  std::vector<Answer<W>> ask(const Query& query, SolveOptions<W> options = {}) {
    std::vector<Answer<W>> answers;
    options.cutoff = network_.cutoff;
    loads_ = solver_.ask(
        query, [&](Answer<W>&& answer) { answers.push_back(std::move(answer)); }, options);
    REQUIRE(answers.size() == (query.pairing == Pairing::each ? query.sources.size() : 1));
    if (verifier_ && options.distances) {
      Query checked = query;
      checked.demand = query.pairing == Pairing::pairs ? query.demand : std::span<const double>();
      const auto difference = verifier_->check(checked, answers.front(), options, loads_);
      REQUIRE(difference.value_or(Difference()).cause.empty());
    }
    return answers;
  }

  /// Whether these arcs lead from a source to `target`, and have this distance and these sums.
  [[nodiscard]] bool is_path(std::span<const Vertex> sources, Vertex start,
                             std::span<const ArcIndex> arcs, Vertex target, Distance<W> distance,
                             const double* sums) const {
    Vertex at = start;
    Distance<W> walked = 0;
    double length = 0;
    double toll = 0;
    for (const ArcIndex arc : arcs) {
      if (network_.from(arc) != at || !network_.may_take(arc, {&start, 1})) {
        return false;
      }
      at = network_.to(arc);
      walked += network_.arcs[arc].weight;
      length += lengths_[arc];
      toll += tolls_[arc];
    }
    return std::ranges::count(sources, start) > 0 && at == target && walked == distance &&
           length == sums[0] && toll == sums[1];
  }

  /// Gives a sparse answer the rows that it leaves out.
  [[nodiscard]] Answer<W> spread(Answer<W> answer) const {
    REQUIRE(std::ranges::is_sorted(answer.vertices, std::less_equal()));
    const auto widen = [&]<class T>(std::vector<T>& values, T absent) {
      const std::size_t width = values.size() / answer.vertices.size();
      std::vector<T> all(width * network_.vertex_count, absent);
      for (std::size_t index = 0; index < values.size(); ++index) {
        all.at((answer.vertices[index / width] * width) + (index % width)) = values[index];
      }
      values = std::move(all);
    };
    REQUIRE(std::ranges::count(answer.distances, unreached<W>) == 0);
    widen(answer.distances, unreached<W>);
    widen(answer.predecessors, no_vertex);
    widen(answer.nearest_sources, no_vertex);
    widen(answer.arcs, no_arc);
    widen(answer.sums, infinity);
    return answer;
  }

  void check_trees(Pairing pairing, bool reached_only) {
    const Vertices sources = network_.draw_vertices(3);
    const Query query{.sources = sources,
                      .pairing = pairing,
                      .nearest_sources = true,
                      .arcs = true,
                      .sums = {lengths_, tolls_},
                      .reached_only = reached_only};
    for (const Answer<W>& found : ask(query, {.predecessors = true})) {
      const Answer<W> tree = reached_only ? spread(found) : found;
      REQUIRE(tree.distances == network_.distances(tree.sources));
      for (Vertex vertex = 0; vertex < network_.vertex_count; ++vertex) {
        std::vector<ArcIndex> arcs;
        for (Vertex at = vertex; tree.predecessors[at] != no_vertex; at = tree.predecessors[at]) {
          arcs.insert(arcs.begin(), tree.arcs[at]);
        }
        const bool is_right = tree.distances[vertex] == unreached<W>
                                  ? tree.arcs[vertex] == no_arc && tree.sums[2 * vertex] == infinity
                                  : is_path(tree.sources, tree.nearest_sources[vertex], arcs,
                                            vertex, tree.distances[vertex], &tree.sums[2 * vertex]);
        if (!is_right) {
          FAIL("the tree is wrong at vertex " << vertex);
        }
      }
    }
  }

  void check_catchments(Pairing pairing) {
    const Vertices sources = network_.draw_vertices(6);
    const Numbers jobs = network_.draw_numbers(network_.vertex_count, -1);
    const std::vector sparse = ask({.sources = sources, .pairing = pairing, .reached_only = true});
    const std::vector dense = ask({.sources = sources, .pairing = pairing});
    const std::vector totals =
        ask({.sources = sources, .pairing = pairing, .vertex_values = jobs}, {.distances = false});
    for (std::size_t row = 0; row < sparse.size(); ++row) {
      const std::vector expected = network_.distances(sparse[row].sources);
      REQUIRE(spread(sparse[row]).distances == expected);
      REQUIRE(dense[row].distances == expected);
      REQUIRE_THROWS_WITH(sparse[row].path_to(0), ContainsSubstring("no whole tree"));
      double total = 0;
      for (const Vertex vertex : sparse[row].vertices) {
        total += jobs[vertex];
      }
      REQUIRE(totals[row].total == total);
      for (const Summary<W>& summary :
           {sparse[row].summary, dense[row].summary, totals[row].summary}) {
        REQUIRE(summary.reached == sparse[row].vertices.size());
        REQUIRE(summary.max_distance == std::ranges::max(sparse[row].distances));
        REQUIRE(summary.checksum ==
                std::reduce(sparse[row].distances.begin(), sparse[row].distances.end()));
      }
    }
  }

  void check_targets(Pairing pairing) {
    const Vertices targets = network_.draw_vertices(1 + network_.below(9));
    const Vertices sources = network_.draw_vertices(pairing == Pairing::pairs ? targets.size() : 3);
    const Numbers demand =
        network_.draw_numbers(targets.size() * (pairing == Pairing::each ? 3 : 1), 0);
    const std::vector plain = ask({sources, targets, pairing, false, true});
    const std::vector answers = ask({.sources = sources,
                                     .targets = targets,
                                     .pairing = pairing,
                                     .nearest_sources = true,
                                     .paths = true,
                                     .arcs = true,
                                     .sums = {lengths_, tolls_},
                                     .demand = demand});
    Loads expected{Numbers(network_.arcs.size()), {}, {}};
    for (std::size_t position = 0; position < demand.size(); ++position) {
      const std::size_t row = position % targets.size();
      const Answer<W>& answer = answers[position / targets.size()];
      const std::span from =
          pairing == Pairing::pairs ? std::span(&sources[row], 1) : answer.sources;
      const Distance<W> distance = network_.distances(from)[targets[row]];
      const Answer<W>& bare = plain[position / targets.size()];
      REQUIRE((answer.distances[row] == distance && bare.distances[row] == distance));
      const std::span path = answer.paths.vertices_of(row);
      if (distance == unreached<W>) {
        REQUIRE((path.empty() && bare.paths.vertices_of(row).empty() &&
                 answer.sums[2 * row] == infinity));
        expected.unserved.insert(expected.unserved.end(), demand[position] > 0 ? 1 : 0, position);
        continue;
      }
      const std::span arcs = answer.paths.arcs_of(row);
      REQUIRE(is_path(from, answer.nearest_sources[row], arcs, targets[row], distance,
                      &answer.sums[2 * row]));
      REQUIRE(path.front() == answer.nearest_sources[row]);
      REQUIRE(std::ranges::equal(path.subspan(1), arcs, {}, {},
                                 [&](ArcIndex arc) { return network_.to(arc); }));
      REQUIRE(bare.paths.vertices_of(row).back() == targets[row]);
      for (const ArcIndex arc : arcs) {
        expected.arcs[arc] += demand[position];
      }
    }
    REQUIRE(loads_.arcs == expected.arcs);
    REQUIRE(loads_.unserved == expected.unserved);
  }

  void check_k_nearest() {
    const Vertices sources = network_.draw_vertices(6);
    const std::uint32_t k = 1 + network_.below(7);
    std::vector<std::vector<std::pair<Distance<W>, Vertex>>> offers(network_.vertex_count);
    for (const Vertex& source : sources) {
      const std::vector distances = network_.distances({&source, 1});
      for (Vertex vertex = 0; vertex < network_.vertex_count; ++vertex) {
        offers[vertex].emplace_back(distances[vertex],
                                    distances[vertex] == unreached<W> ? no_vertex : source);
      }
    }
    Answer<W> expected;
    for (auto& nearest : offers) {
      std::ranges::sort(nearest);
      nearest.resize(k, {unreached<W>, no_vertex});
      for (const auto& [distance, source] : nearest) {
        expected.distances.push_back(distance);
        expected.nearest_sources.push_back(source);
      }
    }
    const Answer<W> answer =
        ask({.sources = sources, .pairing = Pairing::nearest, .k_nearest = k}).front();
    REQUIRE(answer.distances == expected.distances);
    REQUIRE(answer.nearest_sources == expected.nearest_sources);
  }

  Network<W> network_;
  Solver<W> solver_;
  /// Until the weights change.
  std::optional<Verifier<W>> verifier_;
  Numbers lengths_;
  Numbers tolls_;
  Loads loads_;
};

template <Weight W>
void examine_networks(Backend backend, unsigned first_seed, unsigned count) {
  for (unsigned seed = first_seed; seed < first_seed + count; ++seed) {
    CAPTURE(seed);
    // The large ones outgrow the GPU's tables for small catchments.
    Examiner<W> examiner(seed, seed % 16 == 15 ? 3000 : 1 + (seed * 7 % 40), backend);
    examiner.examine();
    examiner.change_weights();
    examiner.examine();
  }
}

/// 0 > 1 > 2 by arcs 0 and 2, with a heavier twin of arc 0.
Graph<double> street() {
  return make_graph<double>(3, {{0, 1, 1}, {0, 1, 2}, {1, 2, 4}});
}

}  // namespace

BACKEND_TEST_CASE("planning queries agree with a plain reference", "[planning]") {
  examine_networks<std::uint32_t>(backend, 0, 80);
  examine_networks<double>(backend, 80, 48);
  examine_networks<std::uint64_t>(backend, 128, 16);
  examine_networks<float>(backend, 144, 16);
}

TEST_CASE("one small network takes the planning kernels", "[planning][gpu][sanitize]") {
  require_gpu();
  Examiner<std::uint32_t>(2, 15, Backend::gpu).examine();
}

BACKEND_TEST_CASE("a load is the exact sum of its amounts, rounded once", "[planning]") {
  Solver solver(street(), {.backend = backend, .keep_arcs = true});
  const Vertices origins{0, 0, 0, 1};
  const Vertices destinations{1, 1, 1, 2};
  const Numbers amounts{0x1p53, 1, 1, 0.1};
  const Query query{
      .sources = origins, .targets = destinations, .pairing = Pairing::pairs, .demand = amounts};
  CHECK(solver.ask(query, nullptr).arcs == Numbers{0x1p53 + 2, 0, 0.1});
}

BACKEND_TEST_CASE("many pairs have the same loads as a matrix of cells or one by one",
                  "[planning]") {
  // A one-way street, so that half the pairs have no path.
  constexpr Vertex count = 40;
  std::vector<Arc<double>> arcs;
  for (Vertex tail = 0; tail + 1 < count; ++tail) {
    arcs.push_back({tail, tail + 1, 1});
  }
  Solver solver(Graph<double>::from_arcs(count, arcs, ArcPositions::keep),
                {.backend = backend, .keep_arcs = true});
  constexpr std::size_t cells = std::size_t{count} * count;
  const std::size_t pair_count = GENERATE_COPY(cells + 0, cells - 77, (2 * cells) + 5);
  const std::size_t stride = GENERATE(1, 7);
  const double unit = GENERATE(1.0, 0.1, 0x1p-30);
  Vertices origins;
  Vertices destinations;
  Numbers amounts;
  Numbers distances;
  std::vector<std::size_t> unserved;
  for (std::size_t pair = 0; pair < pair_count; ++pair) {
    const auto from = static_cast<Vertex>(pair * stride % cells / count);
    const auto to = static_cast<Vertex>(pair * stride % count);
    origins.push_back(from);
    destinations.push_back(to);
    amounts.push_back(unit * static_cast<double>(pair % 11));
    distances.push_back(from <= to ? to - from : unreached<double>);
    if (from > to && amounts.back() > 0) {
      unserved.push_back(pair);
    }
  }
  Query query{
      .sources = origins, .targets = destinations, .pairing = Pairing::pairs, .demand = amounts};
  Answer<double> answer;
  const Loads loads = solver.ask(query, [&](Answer<double>&& only) { answer = std::move(only); });
  CHECK(answer.row_count == pair_count);
  CHECK(answer.distances == distances);
  CHECK(loads.unserved == unserved);
  query.paths = true;  // These are found for the pairs alone.
  CHECK(solver.ask(query, nullptr).arcs == loads.arcs);

  query.paths = false;
  amounts[900] = -1;
  CHECK_THROWS_WITH(solver.ask(query, nullptr), ContainsSubstring("-1 at position 900"));
}

BACKEND_TEST_CASE("a refused update leaves the old weights in force", "[planning]") {
  Solver solver(street(), {.backend = backend, .keep_arcs = true});
  const std::vector<std::uint8_t> first{1, 0, 0};
  solver.set_weights({.closed = first});
  CHECK(solver.route(0, 2).distance == 6);

  CHECK_THROWS_WITH(solver.set_weights({Numbers{9, -1, 9}}), ContainsSubstring("new weight 1"));
  CHECK_THROWS_WITH(solver.set_weights({Numbers{9, 9, std::nan("")}}),
                    ContainsSubstring("new weight 2"));
  CHECK_THROWS_WITH(solver.set_weights({Numbers{9, 9}}),
                    ContainsSubstring("2 new weights for 3 edges"));
  CHECK(solver.route(0, 2).distance == 6);

  solver.set_weights({.closed = std::vector<std::uint8_t>(3)});
  CHECK(solver.route(0, 2).distance == 5);
}

BACKEND_TEST_CASE("no-through vertices hold for the caller's arrays too", "[planning]") {
  Solver solver(street(), {.backend = backend, .no_through = {1}});
  Numbers distances(6);
  solver.solve_each_into(Vertices{0, 1}, {distances});
  CHECK(distances == Numbers{0, 1, infinity, infinity, 0, 4});
}

TEST_CASE("a query that makes no sense says why", "[planning]") {
  Solver solver(street(), {.backend = Backend::cpu, .keep_arcs = true});
  const Vertices one{0};
  const Numbers negative{-1};
  const Numbers holed{1, std::nan(""), 1};
  const auto refuses = [&](const Query& query, const char* cause) {
    CHECK_THROWS_WITH(solver.ask(query, nullptr), ContainsSubstring(cause));
  };
  refuses({.sources = one, .pairing = Pairing::pairs}, "as many targets");
  refuses({.sources = one, .paths = true}, "paths need targets");
  refuses({.sources = one, .sums = {negative}}, "1 numbers in a column to sum for 3 edges");
  refuses({.sources = one, .sums = {holed}}, "nan at position 1");
  refuses({.sources = one, .targets = one, .reached_only = true}, "not go with targets");
  refuses({.sources = one, .targets = one, .demand = negative}, "not negative");
  refuses({.sources = one, .k_nearest = 2}, "nearest pairing");
  solver = Solver(street(), {.backend = Backend::cpu});
  refuses({.sources = one, .arcs = true}, "keeps its arcs");
  CHECK_THROWS_AS(solver.set_weights({}), InputError);
  CHECK_THROWS_WITH(Solver(street(), {.backend = Backend::cpu, .no_through = {3}}),
                    ContainsSubstring("no-through vertex 3"));
}

}  // namespace gpusssp::test
