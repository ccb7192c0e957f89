#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <random>
#include <stop_token>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <gpusssp/error.hpp>
#include <gpusssp/potentials.hpp>

#include "support/backends.hpp"

namespace gpusssp::test {
namespace {

using Potentials = std::optional<std::vector<double>>;

struct SignedGraph {
  std::vector<ArcIndex> offsets{0};
  std::vector<Vertex> heads{};
  std::vector<double> weights{};

  void add_arc(Vertex head, double weight) {
    heads.push_back(head);
    weights.push_back(weight);
  }
  void end_row() { offsets.push_back(heads.size()); }

  [[nodiscard]] Potentials solve(Backend backend, const std::stop_token& stop = {}) const {
    return find_potentials(offsets, heads, weights, {.backend = backend, .stop = stop});
  }
};

/// By the textbook: potentials that still change after a round for each vertex never settle.
Potentials reference(const SignedGraph& graph) {
  std::vector<double> potentials(graph.offsets.size() - 1, 0);
  for (std::size_t round = 0; round <= potentials.size(); ++round) {
    const std::vector before = potentials;
    for (std::size_t tail = 0; tail < potentials.size(); ++tail) {
      for (ArcIndex arc = graph.offsets[tail]; arc < graph.offsets[tail + 1]; ++arc) {
        potentials[tail] =
            std::min(potentials[tail], graph.weights[arc] + before[graph.heads[arc]]);
      }
    }
    if (potentials == before) {
      return potentials;
    }
  }
  return std::nullopt;
}

/// Vertex 0 is a hub. Loops, parallel arcs, ties and empty rows all occur.
SignedGraph random_graph(std::mt19937& random) {
  const auto count = static_cast<Vertex>(1 + (random() % 60));
  SignedGraph graph;
  for (Vertex tail = 0; tail < count; ++tail) {
    for (auto left = random() % (tail == 0 ? 80 : 4); left > 0; --left) {
      const auto head = static_cast<Vertex>(random() % count);
      graph.add_arc(head, static_cast<double>(random() % 12) - (head == 0 ? 0 : 2));
    }
    graph.end_row();
  }
  return graph;
}

/// Arcs of weight -1 lead from each vertex to the next, and one leads from the last to the first.
SignedGraph ring(Vertex count, double closing_weight) {
  SignedGraph graph;
  for (Vertex next = 1; next <= count; ++next) {
    graph.add_arc(next % count, next < count ? -1 : closing_weight);
    graph.end_row();
  }
  return graph;
}

}  // namespace

BACKEND_TEST_CASE("potentials and negative cycles are the textbook's", "[potentials]") {
  int cycles = 0;
  constexpr int graphs = 200;
  for (int seed = 0; seed < graphs; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const SignedGraph graph = random_graph(random);
    const Potentials expected = reference(graph);
    REQUIRE(graph.solve(backend) == expected);
    cycles += expected ? 0 : 1;
  }
  CHECK(cycles > graphs / 10);
  CHECK(cycles < graphs * 9 / 10);
}

BACKEND_TEST_CASE("a long cycle is negative only below zero", "[potentials]") {
  CHECK(ring(300, 299).solve(backend).value_or(std::vector{0.0}).front() == -299);
  CHECK_FALSE(ring(300, 298).solve(backend));
}

BACKEND_TEST_CASE("potentials refuse bad arrays, and can be stopped", "[potentials]") {
  constexpr double lowest = std::numeric_limits<double>::lowest();
  CHECK_THROWS_AS((SignedGraph{{0, 1}, {1}, {1}}.solve(backend)), InputError);
  CHECK_THROWS_AS((SignedGraph{{0, 1}, {0}, {}}.solve(backend)), InputError);
  CHECK_THROWS_AS(ring(2, std::numeric_limits<double>::quiet_NaN()).solve(backend), InputError);
  CHECK_THROWS_AS((SignedGraph{{0, 1, 2, 2}, {1, 2}, {lowest, lowest}}.solve(backend)), InputError);
  std::stop_source stop;  // NOLINT(misc-const-correctness): request_stop() is not const in C++20
  stop.request_stop();
  CHECK_THROWS_AS(ring(300, 299).solve(backend, stop.get_token()), Interrupted);
}

}  // namespace gpusssp::test
