// Every kind of query, with every combination of options, on seeded random graphs. Bellman-Ford is
// the model, so that the CPU backend is not compared with itself; the verifier adds Boost.Graph.

#include <algorithm>
#include <cstdint>
#include <random>
#include <span>
#include <utility>
#include <vector>

#include <gpusssp/gpusssp.hpp>

#include "search/dijkstra/dijkstra.hpp"
#include "support/arcs.hpp"
#include "support/backends.hpp"
#include "support/verifying.hpp"

namespace gpusssp::test {
namespace {

template <Weight W>
class QueryTrial {
 public:
  QueryTrial(Backend backend, unsigned seed, bool reverse)
      : random_(seed),
        reverse_(reverse),
        vertex_count_(1 + below(seed % 8 == 0 ? 300 : 30)),
        graph_(make_graph(vertex_count_, random_arcs())),
        solver_(graph_, {.backend = backend, .reverse = reverse, .hierarchy = keeps_every_bit}),
        verifier_(graph_, reverse),
        sources_(random_vertices()),
        targets_(random_vertices()) {}

  void run(bool has_cutoff, bool has_predecessors) {
    options_ = {.predecessors = has_predecessors};
    if (has_cutoff) {
      // Some vertex lies exactly at the cutoff.
      const Distance<W> distance = model({sources_.data(), 1})[below(vertex_count_)];
      options_.cutoff = distance == unreached<W> ? 0 : distance;
    }
    check_trees();
    check_nearest();
    check_routes();
    check_matrix();
    check_pairs();
  }

 private:
  static constexpr Hierarchy keeps_every_bit =
      std::is_integral_v<W> ? Hierarchy::automatic : Hierarchy::off;

  Vertex below(std::uint32_t bound) { return static_cast<Vertex>(random_() % bound); }

  /// Many ties and zeros; integers that sum past 2^32; reals that absorb one another.
  Arcs<W> random_arcs() {
    const W unit = std::is_integral_v<W> ? W{1} : static_cast<W>(0.1);
    const W large = below(2) == 0 ? unit : static_cast<W>(1'000'000'000);
    Arcs<W> arcs(below(4 * vertex_count_));
    for (Arc<W>& arc : arcs) {
      arc = {below(vertex_count_), below(vertex_count_),
             static_cast<W>(below(5)) * (below(3) == 0 ? large : unit)};
    }
    return arcs;
  }

  std::vector<Vertex> random_vertices() {
    std::vector<Vertex> vertices(1 + below(6));
    std::ranges::generate(vertices, [&] { return below(vertex_count_); });
    vertices.push_back(vertices.front());
    return vertices;
  }

  [[nodiscard]] std::vector<Distance<W>> model(std::span<const Vertex> sources) const {
    std::vector<Distance<W>> distances(vertex_count_, unreached<W>);
    for (const Vertex source : sources) {
      distances[source] = 0;
    }
    constexpr auto allowance = static_cast<Distance<W>>(1 + 1e-12);  // 1 in all but doubles
    const Distance<W> reach = options_.cutoff.value_or(unreached<W>) * allowance;
    const Arcs<W> arcs = arcs_of(graph_);
    for (bool improved = true; std::exchange(improved, false);) {
      for (const auto [tail, head, weight] : arcs) {
        const Distance<W> from = distances[reverse_ ? head : tail];
        Distance<W>& to = distances[reverse_ ? tail : head];
        if (from != unreached<W> && from + weight < to && from + weight <= reach) {
          to = from + weight;
          improved = true;
        }
      }
    }
    return distances;
  }

  void check_tree(const Tree<W>& tree, std::span<const Vertex> sources) {
    REQUIRE(std::ranges::equal(tree.sources, sources));
    REQUIRE(tree.distances == model(sources));
    REQUIRE(tree.predecessors.size() == (options_.predecessors ? vertex_count_ : 0));
    REQUIRE(verify_tree(verifier_, tree, options_).value_or(Difference()).cause.empty());
  }

  void check_route(const Route<W>& route, std::span<const Vertex> sources) {
    REQUIRE(route.distance == model(sources)[targets_[0]]);
    REQUIRE(verify_route(verifier_, sources, targets_[0], route, options_)
                .value_or(Difference())
                .cause.empty());
  }

  void check_trees() {
    check_tree(solver_.solve(sources_[0], options_), {sources_.data(), 1});
    std::size_t index = 0;
    std::size_t reported = 0;
    SolveOptions<W> options = options_;
    options.progress = [&](std::size_t done, std::size_t /*total*/) { reported = done; };
    solver_.solve_each(
        sources_, [&](const Tree<W>& tree) { check_tree(tree, {&sources_.at(index++), 1}); },
        options);
    REQUIRE(index == sources_.size());
    REQUIRE(reported == sources_.size());
  }

  void check_nearest() {
    const Tree<W> tree = solver_.solve_nearest(sources_, options_);
    REQUIRE(tree.nearest_sources.size() == vertex_count_);
    check_tree(tree, sources_);
    check_route(solver_.route_nearest(sources_, targets_[0], options_), sources_);
  }

  void check_routes() {
    check_route(solver_.route(sources_[0], targets_[0], options_), {sources_.data(), 1});
    std::size_t index = 0;
    solver_.route_each(
        sources_, targets_[0],
        [&](const Route<W>& route) { check_route(route, {&sources_.at(index++), 1}); }, options_);
    REQUIRE(index == sources_.size());
  }

  void check_matrix() {
    std::size_t index = 0;
    solver_.distance_matrix(
        sources_, targets_,
        [&](const DistanceRow<W>& row) {
          REQUIRE(row.source == sources_.at(index++));
          const std::vector all = model({&row.source, 1});
          std::vector<Distance<W>> expected;
          expected.reserve(targets_.size());
          for (const Vertex target : targets_) {
            expected.push_back(all[target]);
          }
          REQUIRE(row.distances == expected);
        },
        options_);
    REQUIRE(index == sources_.size());
  }

  void check_pairs() {
    std::vector<VertexPair> pairs;
    std::vector<Distance<W>> expected;
    for (const Vertex source : sources_) {
      pairs.push_back({source, below(vertex_count_)});
      expected.push_back(model({&source, 1})[pairs.back().target]);
    }
    const PairDistances<W> found = solver_.pair_distances(pairs, options_);
    REQUIRE(found.distances == expected);
  }

  std::mt19937 random_;
  bool reverse_;
  Vertex vertex_count_;
  Graph<W> graph_;
  Solver<W> solver_;
  Verifier<W> verifier_;
  std::vector<Vertex> sources_;
  std::vector<Vertex> targets_;
  SolveOptions<W> options_;
};

template <Weight W>
void run_trials(Backend backend) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    for (const bool reverse : {false, true}) {
      QueryTrial<W> trial(backend, seed, reverse);
      for (const bool has_cutoff : {false, true}) {
        for (const bool has_predecessors : {false, true}) {
          CAPTURE(name_of(weight_type_of<W>), seed, reverse, has_cutoff, has_predecessors);
          trial.run(has_cutoff, has_predecessors);
        }
      }
    }
  }
}

}  // namespace

BACKEND_TEST_CASE("every query agrees with Bellman-Ford on integer weights", "[solver]") {
  run_trials<std::uint32_t>(backend);
  run_trials<std::uint64_t>(backend);
}

BACKEND_TEST_CASE("every query agrees with Bellman-Ford on real weights", "[solver]") {
  run_trials<float>(backend);
  run_trials<double>(backend);
}

TEST_CASE("Dijkstra's sources can start at distances of their own", "[queries]") {
  using W = std::uint32_t;
  using Distances = std::vector<std::uint64_t>;
  const auto graph = make_graph<W>(4, {{0, 1, 2}, {1, 2, 2}});
  const detail::cpu::BoostNetwork<W> network({graph.offsets(), graph.heads(), graph.weights()});
  detail::cpu::Dijkstra<W> dijkstra(4);
  const auto solve = [&](const std::vector<Vertex>& sources, const Distances& starts) {
    detail::Request<W> request;
    request.cutoff = 9;
    request.starting_costs = starts;
    return dijkstra.run(network, {sources, {}}, request).distances;
  };
  constexpr std::uint64_t none = unreached<W>;
  CHECK(solve({0, 1, 2, 3}, {1, 5, 4, 10}) == Distances{1, 3, 4, none});
  CHECK(solve({1, 1}, {7, 8}) == Distances{none, 7, 9, none});
}

}  // namespace gpusssp::test
