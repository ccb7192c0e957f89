// Every kind of query, weight and mode, with new weights and a memory limit, held to Dijkstra.

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <gpusssp/gpusssp.hpp>

#include "gpu/random_graphs.hpp"
#include "support/backends.hpp"

namespace gpusssp::test {
namespace {

template <Weight W>
class Trial {
 public:
  Trial(std::uint64_t seed, Backend backend)
      : random_(seed, seed % 8 == 7 ? 4000 : 150),
        graph_(random_.graph()),
        edges_(graph_.edges()),
        options_(draw_options(backend)),
        solver_(graph_, options_),
        verifier_(graph_, options_.reverse, options_.no_through) {}

  void run() {
    for (int step = 0; step < 12; ++step) {
      CAPTURE(step);
      if (step % 5 == 4) {
        change_weights();
      }
      ask_something();
    }
  }

 private:
  bool one_in(std::uint64_t count) { return random_.below(count) == 0; }

  std::vector<double> draw_numbers(std::size_t count) {
    std::vector<double> numbers(count);
    std::ranges::generate(numbers, [&] { return static_cast<double>(random_.below(50)) / 10; });
    return numbers;
  }

  SolverOptions draw_options(Backend backend) {
    constexpr std::array modes{Hierarchy::automatic, Hierarchy::on, Hierarchy::on, Hierarchy::off};
    return {
        .backend = backend,
        .reverse = one_in(2),
        .hierarchy = modes.at(random_.below(modes.size())),
        .keep_arcs = true,
        .no_through = random_.vertices(one_in(3) ? 4 : 0),
        .device_memory = one_in(4) ? std::optional((4 + random_.below(60)) << 20) : std::nullopt};
  }

  /// The same weights on other arcs, and a few closed.
  void change_weights() {
    std::ranges::rotate(edges_.weights, edges_.weights.begin() + (edges_.weights.size() / 3));
    edges_.infinite.resize(edges_.weights.size());
    std::ranges::generate(edges_.infinite, [&] { return one_in(20) ? 1 : 0; });
    solver_.set_weights({.weights = edges_.weights, .closed = edges_.infinite});
    verifier_ = Verifier(Graph<W>::from_edges(graph_.vertex_count(), edges_.view()),
                         options_.reverse, options_.no_through);
  }

  void ask_something() {
    const auto pairing = static_cast<Pairing>(random_.below(3));
    const std::vector sources = random_.vertices(1 + random_.below(one_in(3) ? 40 : 4));
    const std::size_t target_count = one_in(2) ? 0 : 1 + random_.below(12);
    const std::vector targets =
        random_.vertices(pairing == Pairing::pairs ? sources.size() : target_count);
    const std::vector lengths = draw_numbers(graph_.edge_count());
    const std::vector values =
        draw_numbers(one_in(2) && targets.empty() ? graph_.vertex_count() : 0);
    const std::vector demand =
        draw_numbers(pairing == Pairing::pairs && one_in(2) ? sources.size() : 0);

    Query query{sources, targets, pairing};
    SolveOptions<W> options;
    if (pairing == Pairing::nearest && targets.empty() && one_in(3)) {
      query.k_nearest = 1 + static_cast<std::uint32_t>(random_.below(4));
    } else {
      query.nearest_sources = one_in(3);
      query.arcs = one_in(2);
      query.paths = !targets.empty() && (query.arcs || one_in(2));
      query.sums.assign(query.arcs && !lengths.empty() ? random_.below(3) : 0, lengths);
      query.reached_only = targets.empty() && one_in(2);
      query.vertex_values = values;
      query.demand = demand;
      options.predecessors = query.arcs || one_in(3);
    }
    if (one_in(2)) {
      options.cutoff = solver_.solve(sources.front()).summary.max_distance / (one_in(2) ? 2 : 9);
    }
    if (one_in(3)) {
      options.delta = 3;  // which rules out local searches
    }
    check(query, options);
  }

  void check(const Query& query, const SolveOptions<W>& options) {
    std::vector<Answer<W>> answers;
    const Loads loads =
        solver_.ask(query, [&](const Answer<W>& answer) { answers.push_back(answer); }, options);
    REQUIRE(answers.size() == (query.pairing == Pairing::each ? query.sources.size() : 1));
    verifier_.allow_rounding(solver_.hierarchy().rounds_reals);
    for (const Answer<W>& answer : answers) {
      const Difference none{.cause = "none"};
      REQUIRE(verifier_.check(query, answer, options, loads).value_or(none).cause == "none");
    }
  }

  RandomGraph<W> random_;
  Graph<W> graph_;
  Edges<W> edges_;
  SolverOptions options_;
  Solver<W> solver_;
  Verifier<W> verifier_;
};

template <Weight W>
void run_trials(Backend backend, std::uint64_t first_seed) {
  const std::uint64_t count = backend == Backend::gpu ? 189 : 21;
  for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    CAPTURE(seed, name_of(weight_type_of<W>));
    Trial<W>(seed, backend).run();
  }
}

}  // namespace

BACKEND_TEST_CASE("mixed queries on integer weights equal Dijkstra's", "[differential]") {
  run_trials<std::uint32_t>(backend, 0);
  run_trials<std::uint64_t>(backend, 21);
}

BACKEND_TEST_CASE("mixed queries on floats equal Dijkstra's", "[differential]") {
  run_trials<float>(backend, 42);
}

BACKEND_TEST_CASE("mixed queries on doubles equal Dijkstra's", "[differential]") {
  run_trials<double>(backend, 63);
}

BACKEND_TEST_CASE("0.1 and 0.2 lie within 0.3", "[differential]") {
  const std::array<Arc<double>, 3> arcs{{{0, 1, 0.1}, {1, 2, 0.2}, {2, 3, 1e-11}}};
  for (const Hierarchy hierarchy : {Hierarchy::on, Hierarchy::off}) {
    Solver solver(Graph<double>::from_arcs(4, arcs), {.backend = backend, .hierarchy = hierarchy});
    CHECK(solver.solve(0, {.cutoff = 0.3}).summary.reached == 3);
    CHECK(solver.route(0, 2, {.cutoff = 0.3}).path.size() == 3);
  }
}

BACKEND_TEST_CASE("many searches on real weights give the same bits in every run",
                  "[differential]") {
  RandomGraph<double> random(1, 10'000, Shape::grid, Weights::small);
  const Graph<double> graph = random.graph();
  const std::vector sources = random.vertices(backend == Backend::gpu ? 5000 : 60);
  const std::vector targets = random.vertices(8);
  const std::vector<double> demand(sources.size() * targets.size(), 0.1);
  const auto run = [&] {
    Solver solver(graph, {.backend = backend, .keep_arcs = true});
    std::vector<double> all;
    const auto keep = [&](const Answer<double>& row) {
      all.insert(all.end(), row.distances.begin(), row.distances.end());
    };
    const Loads loads =
        solver.ask({.sources = sources, .targets = targets, .demand = demand}, keep);
    all.insert(all.end(), loads.arcs.begin(), loads.arcs.end());
    solver.solve_each(sources,
                      [&](const Tree<double>& tree) { all.push_back(tree.summary.checksum); },
                      {.distances = false});
    CHECK(solver.hierarchy().in_use == (backend == Backend::gpu));
    return all;
  };
  CHECK((run() == run()));
}

}  // namespace gpusssp::test
