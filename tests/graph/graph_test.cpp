#include <algorithm>
#include <cstdint>
#include <limits>
#include <random>
#include <span>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <gpusssp/error.hpp>
#include <gpusssp/graph.hpp>

#include "graph/build.hpp"
#include "support/arcs.hpp"

namespace gpusssp::test {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("from_arcs groups arcs by tail and keeps their order", "[graph]") {
  const auto graph = make_graph<std::uint32_t>(5, {{3, 1, 7}, {0, 2, 9}, {3, 0, 1}, {0, 2, 4}});
  CHECK(graph.vertex_count() == 5);
  CHECK(std::ranges::equal(graph.offsets(), std::vector<ArcIndex>{0, 2, 2, 2, 4, 4}));
  CHECK(arcs_of(graph) == Arcs<std::uint32_t>{{0, 2, 9}, {0, 2, 4}, {3, 1, 7}, {3, 0, 1}});
}

TEST_CASE("building in parallel equals a stable sort", "[graph]") {
  const Vertex vertex_count = GENERATE(2U, 1000U, 700'000U);
  const bool mirror = GENERATE(false, true);
  std::mt19937 random(vertex_count);
  std::uniform_int_distribution<Vertex> any_vertex(0, vertex_count - 1);
  Arcs<std::uint32_t> arcs;
  Arcs<std::uint32_t> expected;
  for (std::uint32_t index = 0; index < 400'000; ++index) {
    const Arc<std::uint32_t> arc{any_vertex(random), any_vertex(random), index};
    arcs.push_back(arc);
    expected.push_back(arc);
    if (mirror && arc.tail != arc.head) {
      expected.push_back({arc.head, arc.tail, index});
    }
  }
  // A weight is its arc's position, so this is a stable sort by tail.
  std::ranges::sort(expected, {}, [](const auto& arc) { return std::pair(arc.tail, arc.weight); });

  const std::span<const Arc<std::uint32_t>> all = arcs;
  const std::vector batches{all.first(3), all.first(0), all.subspan(3)};
  const auto graph = detail::build_graph<std::uint32_t>(vertex_count, batches, {mirror, 5});
  CHECK((arcs_of(graph) == expected));
}

TEST_CASE("from_arcs refuses bad ids and weights", "[graph]") {
  CHECK_THROWS_WITH(make_graph<float>(0, {}), ContainsSubstring("no vertices"));
  CHECK_THROWS_WITH(make_graph<float>(2, {{2, 0, 1}}), ContainsSubstring("tail 2 is outside"));
  CHECK_THROWS_WITH(make_graph<float>(2, {{0, 2, 1}}), ContainsSubstring("from 0 to 1"));
  const float weight = GENERATE(-1.0F, std::numeric_limits<float>::quiet_NaN(),
                                std::numeric_limits<float>::infinity());
  CHECK_THROWS_AS(make_graph<float>(2, {{0, 1, weight}}), InputError);
}

TEST_CASE("a view checks the caller's arrays and does not copy them", "[graph]") {
  std::vector<ArcIndex> offsets{0, 2, 2, 3};
  std::vector<Vertex> heads{1, 2, 0};
  std::vector<double> weights{0.5, 1, 2};
  const auto view = [&] { return Graph<double>::view(offsets, heads, weights); };
  CHECK(view().heads().data() == heads.data());

  SECTION("no offsets") {
    offsets.clear();
  }
  SECTION("offsets that start late") {
    offsets[0] = 1;
  }
  SECTION("offsets that fall") {
    offsets[2] = 1;
  }
  SECTION("offsets that end early") {
    offsets[3] = 2;
  }
  SECTION("a head outside") {
    heads[2] = 3;
  }
  SECTION("too few weights") {
    weights.pop_back();
  }
  SECTION("a negative weight") {
    weights[1] = -1;
  }
  CHECK_THROWS_AS(view(), InputError);
}

TEST_CASE("labels sort by value only if all are plain integers", "[graph]") {
  const auto in_order = [](const Labels& labels) {
    std::string text;
    for (Vertex vertex = 0; vertex < labels.size(); ++vertex) {
      CHECK(labels.find(labels[vertex]) == vertex);
      text += labels[vertex] + " ";
    }
    return text;
  };
  CHECK(in_order(Labels::from_integers({10, 9, 10, 5'000'000'000})) == "9 10 5000000000 ");
  CHECK(in_order(Labels::from_texts({"10", "-2", "9", "-10", "0", "99999999999999999999"})) ==
        "-10 -2 0 9 10 99999999999999999999 ");
  CHECK(in_order(Labels::from_texts({"10", "9", "007"})) == "007 10 9 ");
  CHECK_FALSE(Labels::from_integers({7}).find("07"));
}

TEST_CASE("a graph converts between labels and indices", "[graph]") {
  const auto numbered = make_graph<float>(2, {});
  CHECK(numbered.index_of("1") == 1);
  CHECK_THROWS_AS(numbered.index_of(2), InputError);

  const auto named = numbered.with_labels(Labels::from_texts({"Oslo", "Bern"}));
  CHECK(named.label(0) == "Bern");
  CHECK(named.index_of("Oslo") == 1);
  CHECK_THROWS_WITH(named.index_of("Rome"), ContainsSubstring("from 'Bern' to 'Oslo'"));
  CHECK_THROWS_AS(numbered.with_labels(Labels::from_integers({1})), InputError);
}

}  // namespace gpusssp::test
