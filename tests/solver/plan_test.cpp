// How a query is planned, and which search then answers it on a GPU.

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <tuple>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "query/method.hpp"
#include "query/pair_matrix.hpp"
#include "search/local/local_tiers.hpp"
#include "solver/planner.hpp"

namespace gpusssp::test {
namespace {

using detail::Method;
using W = std::uint32_t;

constexpr detail::Situation with_hierarchy{.has_hierarchy = true};
constexpr detail::Situation for_passes{.may_stay_local = true, .may_trace = true};
constexpr detail::Situation for_passes_with_hierarchy{
    .has_hierarchy = true, .may_stay_local = true, .may_trace = true};

std::vector<Vertex> first_vertices(std::size_t count) {
  std::vector<Vertex> vertices(count);
  std::iota(vertices.begin(), vertices.end(), 0);
  return vertices;
}

const detail::NetworkOutline& network() {
  static const detail::NetworkOutline outline{
      10'000, std::make_shared<detail::ArcOrder>(detail::ArcOrder{1}), 1};
  return outline;
}

Method method_of(const Query& query, const SolveOptions<W>& options,
                 const detail::Situation& situation = with_hierarchy) {
  const auto plan = detail::make_plan(query, options, network());
  return detail::choose_method<W>(plan->searches, plan->request, situation);
}

bool reads_trees(const Query& query) {
  return detail::make_plan<W>(query, {}, network())->reads_trees;
}

}  // namespace

TEST_CASE("pairs become a matrix if they fill enough of it", "[plan]") {
  using Ends = std::vector<Vertex>;
  using Amounts = std::vector<double>;
  const auto cells_of = [](const Ends& from, const Ends& to, const Amounts& demand) {
    const std::optional matrix = detail::PairMatrix::of(from, to, demand);
    return matrix ? std::tuple(Amounts(matrix->amounts().begin(), matrix->amounts().end()),
                               matrix->is_as_given(), matrix->is_exact())
                  : std::tuple(Amounts(), false, false);
  };
  CHECK(cells_of({9, 9, 4, 4}, {7, 2, 7, 2}, {1, 2, 3, 4}) ==
        std::tuple(Amounts{1, 2, 3, 4}, true, true));
  CHECK(cells_of({9, 9, 4, 9}, {7, 2, 7, 2}, {1, 2, 3, 4}) ==
        std::tuple(Amounts{1, 6, 3, 0}, false, true));
  CHECK(cells_of({9, 4, 9}, {7, 7, 7}, {1, 2, 0.5}) == std::tuple(Amounts{1.5, 2}, false, false));
  CHECK(std::get<0>(cells_of(first_vertices(5), first_vertices(5), Amounts(5, 1))).empty());
}

TEST_CASE("pairs of one source share a search wherever they stand", "[plan]") {
  constexpr Vertex distinct = 40'000;  // which outgrows the first table of their numbers
  std::vector sources = first_vertices(std::size_t{2} * distinct);
  const std::vector targets = sources;
  std::ranges::for_each(sources, [](Vertex& source) { source = distinct - 1 - source % distinct; });
  const Query query{sources, targets, Pairing::pairs};
  const detail::NetworkOutline outline{2 * distinct};
  const auto plan = detail::make_plan<W>(query, {}, outline);
  REQUIRE(plan->searches.size() == distinct);
  CHECK(std::ranges::all_of(plan->searches, [](const detail::Search& search) {
    const Vertex first = distinct - 1 - search.sources.front();
    return std::ranges::equal(search.targets, std::vector{first, first + distinct});
  }));
  CHECK(std::ranges::equal(plan->places, plan->targets));
}

TEST_CASE("a hierarchy takes pairs by meeting, and trees and matrices by descent", "[plan]") {
  const std::vector one = first_vertices(1);
  const std::vector few = first_vertices(10);
  const std::vector many = first_vertices(5000);
  CHECK(method_of({one}, {}, {}) == Method::stepping);
  CHECK(method_of({one}, {}) == Method::descent);
  CHECK(method_of({few, few}, {}) == Method::meeting);
  CHECK(method_of({many, few}, {}) == Method::descent);
  CHECK(method_of({one, many}, {}) == Method::descent);
  CHECK(method_of({many, many, Pairing::pairs}, {}) == Method::meeting);
  CHECK(method_of({many, one}, {}) == Method::descent);
  CHECK(method_of({few, one, Pairing::nearest}, {}) == Method::meeting);
  CHECK(method_of({first_vertices(100), one, Pairing::nearest}, {}) == Method::descent);
  CHECK(method_of({many, {}, Pairing::nearest}, {}) == Method::stepping);
}

TEST_CASE("a cutoff keeps a search on the graph, and a catchment local", "[plan]") {
  const std::vector few = first_vertices(10);
  const std::vector<double> values(10'000);
  const Query catchments{.sources = few, .reached_only = true};
  const Query totals{.sources = few, .vertex_values = values};
  CHECK(method_of({few}, {.cutoff = 5}) == Method::stepping);
  CHECK(method_of({few}, {.distances = false, .cutoff = 5}) == Method::stepping);
  CHECK(method_of({few}, {.cutoff = 5}, {.has_hierarchy = true, .stepping_is_slower = true}) ==
        Method::descent);
  CHECK(method_of(catchments, {.cutoff = 5}, for_passes) == Method::local);
  CHECK(method_of(catchments, {.predecessors = true}, for_passes_with_hierarchy) == Method::local);
  CHECK(method_of(catchments, {.delta = 1}, for_passes) == Method::stepping);
  CHECK(method_of(catchments, {}) == Method::descent);
  CHECK(method_of(totals, {.distances = false, .cutoff = 5}, for_passes) == Method::local);
  CHECK(method_of(totals, {.cutoff = 5}, for_passes) == Method::stepping);
  CHECK(method_of({.sources = few, .pairing = Pairing::nearest, .k_nearest = 2}, {.cutoff = 5},
                  for_passes) == Method::stepping);
}

TEST_CASE("paths are traced in a hierarchy, and without one first sought nearby", "[plan]") {
  const std::vector one = first_vertices(1);
  const std::vector few = first_vertices(10);
  const Query legs{.sources = few, .targets = few, .pairing = Pairing::pairs, .paths = true};
  CHECK(method_of(legs, {}, for_passes_with_hierarchy) == Method::tracing);
  CHECK(method_of(legs, {}, for_passes) == Method::local);
  CHECK(method_of(legs, {}) == Method::descent);
  CHECK(method_of({.sources = one, .targets = few, .paths = true}, {}, for_passes) ==
        Method::local);
  CHECK(method_of({.sources = one, .targets = one, .paths = true}, {}, for_passes) ==
        Method::stepping);
}

TEST_CASE("local searches grow only while whole trees would cost more", "[plan]") {
  using detail::gpu::LocalTiers;
  const LocalTiers large(4'000'000, false);
  CHECK(large.after(0, 1000, 1) == 2048);
  CHECK(large.after(0, 1000, 3000) == 16'384);
  CHECK(large.after(16'384, 1000, 1) == 131'072);
  CHECK(large.after(16'384, 3, 1) == 0);
  CHECK(large.after(131'072, 1000, 1) == 0);
  CHECK(LocalTiers(4'000'000, true).after(2048, 1000, 1) == 0);
  CHECK(LocalTiers(10, false).after(0, 1, 1) == 2048);
}

TEST_CASE("trees are read only for what a search cannot give by itself", "[plan]") {
  const std::vector one = first_vertices(1);
  const std::vector few = first_vertices(10);
  const std::vector<double> lengths{1};
  CHECK_FALSE(reads_trees({.sources = few, .nearest_sources = true}));
  CHECK_FALSE(reads_trees({few, few}));
  CHECK_FALSE(reads_trees({.sources = few, .targets = one, .paths = true}));
  CHECK(reads_trees({.sources = one, .targets = few, .paths = true}));
  CHECK(reads_trees({.sources = few, .targets = few, .sums = {lengths}}));
}

TEST_CASE("pairs with one source share a search", "[plan]") {
  const std::vector<Vertex> sources{7, 2, 7};
  const std::vector<Vertex> targets{0, 1, 2};
  const Query query{sources, targets, Pairing::pairs};
  const auto plan = detail::make_plan<W>(query, {}, network());
  CHECK(plan->searches.size() == 2);
  CHECK(plan->places == std::vector<std::size_t>{1, 0, 2});
}

TEST_CASE("a matrix that comes as pairs is searched as a matrix", "[plan]") {
  const std::vector<Vertex> sources{7, 7, 2, 2, 9, 9};
  const std::vector<Vertex> targets{0, 1, 0, 1, 1, 0};
  const Query query{sources, targets, Pairing::pairs};
  const auto plan = detail::make_plan<W>(query, {}, network());
  CHECK(share_targets(plan->searches[0], plan->searches[1]));
  CHECK_FALSE(share_targets(plan->searches[1], plan->searches[2]));
}

}  // namespace gpusssp::test
