// The hierarchy's decisions, which need no GPU.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "device/kernel/metric.hpp"
#include "gpu/random_graphs.hpp"
#include "graph/build.hpp"
#include "search/hierarchy/build/contraction_policy.hpp"
#include "search/hierarchy/hierarchy_policy.hpp"
#include "search/hierarchy/keys.hpp"
#include "search/hierarchy/links.hpp"

namespace gpusssp::detail::gpu {
namespace {

using Key = std::uint32_t;

/// Links on the host, by their ends.
class HostLinks {
 public:
  explicit HostLinks(Vertex vertex_count) : offsets_(vertex_count + 1) {}

  void add(Vertex tail, Vertex head, const Link<Key>& link) {
    if (tail != head && link.exists()) {
      by_ends_[{tail, head}] = Shorter{}(by_ends_[{tail, head}], link);
      by_ends_[{head, tail}] = by_ends_[{tail, head}].mirrored();
    }
  }

  /// Once all are added.
  LinkRows<Key> index() {
    for (const auto& [ends, link] : by_ends_) {
      heads_.push_back(ends.second);
      links_.push_back(link);
      std::fill(offsets_.begin() + ends.first + 1, offsets_.end(), heads_.size());
    }
    return {offsets_.data(), heads_.data(), links_.data()};
  }

  [[nodiscard]] std::vector<std::vector<Key>> distances() const {
    const std::size_t n = offsets_.size() - 1;
    std::vector table(n, std::vector(n, far<Key>));
    for (const auto& [ends, link] : by_ends_) {
      table[ends.first][ends.second] = link.out;
    }
    for (std::size_t via = 0; via < n; ++via) {
      table[via][via] = 0;
      for (auto& row : table) {
        for (std::size_t to = 0; to < n; ++to) {
          row[to] = std::min(row[to], row[via] + table[via][to]);
        }
      }
    }
    return table;
  }

 private:
  std::map<std::pair<Vertex, Vertex>, Link<Key>> by_ends_;
  std::vector<LinkIndex> offsets_;
  std::vector<Vertex> heads_;
  std::vector<Link<Key>> links_;
};

/// Removes as many vertices at once as are no neighbours, and drops beaten arcs of the others.
HostLinks contract(const LinkRows<Key>& rows, std::vector<bool>& removed) {
  const auto n = static_cast<Vertex>(removed.size());
  for (Vertex v = 0; v < n; ++v) {
    removed[v] = std::none_of(rows.heads + rows.offsets[v], rows.heads + rows.offsets[v + 1],
                              [&](Vertex neighbour) { return removed[neighbour]; });
  }
  HostLinks next(n);
  for (Vertex v = 0; v < n; ++v) {
    const LinkIndex first = rows.offsets[v];
    for (LinkIndex link = first; link < rows.offsets[v + 1]; ++link) {
      const PairMask mask = removed[v] ? needed_pairs(rows, v, link) : 0;
      for (unsigned bit = 0; bit < 64 && (mask >> bit) != 0; ++bit) {
        const LinkIndex partner = first + partner_of(rows.degree(v), link - first, bit);
        next.add(
            rows.heads[link], rows.heads[partner],
            (mask >> bit) % 2 == 1 ? join(rows.links[link], rows.links[partner]) : Link<Key>{});
      }
      if (!removed[v] && !removed[rows.heads[link]]) {
        next.add(v, rows.heads[link], drop_beaten(rows, v, rows.heads[link], rows.links[link]));
      }
    }
  }
  return next;
}

TEST_CASE("A round of contraction changes no distance between the vertices left", "[decisions]") {
  for (std::uint64_t seed = 0; seed < 360; ++seed) {
    CAPTURE(seed);
    const auto graph =
        test::RandomGraph<Key>(seed, 40, static_cast<test::Shape>(seed % test::shape_count),
                               static_cast<test::Weights>(seed % 4))
            .graph();
    HostLinks links(40);
    for_each_arc(graph,
                 [&](const Arc<Key>& arc) { links.add(arc.tail, arc.head, {.out = arc.weight}); });
    std::vector<bool> removed(40);
    const auto before = links.distances();
    auto after = contract(links.index(), removed).distances();
    for (std::size_t cell = 0; cell < 40 * 40; ++cell) {
      if (removed[cell / 40] || removed[cell % 40]) {
        after[cell / 40][cell % 40] = before[cell / 40][cell % 40];
      }
    }
    REQUIRE(after == before);
  }
}

TEST_CASE("Two arcs beat one only if they are strictly shorter", "[decisions]") {
  HostLinks links(200);
  links.add(0, 199, {2, 2});
  for (Vertex spoke = 2; spoke < 200; ++spoke) {  // so many that the search leaps
    links.add(1, spoke, {3, 3});
  }
  const LinkRows<Key> rows = links.index();
  CHECK(drop_beaten(rows, 0, 1, {5, 6}).out == 5);
  CHECK(drop_beaten(rows, 0, 1, {5, 6}).in == far<Key>);
  CHECK(drop_beaten(rows, 1, 0, {6, 5}).out == far<Key>);
  CHECK(needs_shortcut(rows, 0, 1, {5, 6}));
  CHECK_FALSE(needs_shortcut(rows, 0, 199, {2, 2}));
}

TEST_CASE("Each pair of a row's links is dealt out once", "[decisions]") {
  for (LinkIndex degree = 1; degree <= max_contracted_degree; ++degree) {
    std::multiset<std::pair<LinkIndex, LinkIndex>> pairs;
    for (LinkIndex place = 0; place < degree; ++place) {
      REQUIRE(partner_count(degree, place) <= 64);
      for (unsigned bit = 0; bit < partner_count(degree, place); ++bit) {
        pairs.insert(std::minmax(place, partner_of(degree, place, bit)));
      }
    }
    REQUIRE(pairs.size() == degree * (degree - 1) / 2);
    REQUIRE(std::ranges::adjacent_find(pairs) == pairs.end());
  }
}

TEST_CASE("Whole numbers and halves add up exactly, and tenths do not", "[decisions]") {
  CHECK(lowest_bit_of(12) == 2);
  CHECK(lowest_bit_of(0.375) == -3);
  const WeightRange halves{1000, lowest_bit_of(0.5)};
  CHECK(halves.sums_exactly<double>(1'000'000));
  CHECK(halves.sums_exactly<float>(8000));
  CHECK_FALSE(halves.sums_exactly<float>(9000));
  CHECK_FALSE(WeightRange{1000, lowest_bit_of(0.1)}.sums_exactly<double>(2));
}

TEST_CASE("A key is within a float's cutoff if it rounds to no more", "[decisions]") {
  for (const float cutoff : {1.0F, std::nextafter(1.0F, 2.0F), 0.0F}) {
    const double limit = limit_of<float>(cutoff);
    CHECK(static_cast<float>(limit) == cutoff);
    CHECK(static_cast<float>(std::nextafter(limit, 2.0)) > cutoff);
  }
  CHECK(limit_of<float>(std::nullopt) == far<double>);
  CHECK(limit_of<std::uint32_t>(std::nullopt) == far<std::uint64_t>);
}

TEST_CASE("Offers are tight within rounding for doubles, and exactly for integers", "[decisions]") {
  const auto excess = [](double offer, double distance) {
    return excess_over<double>(to_ordinal(offer), to_ordinal(distance));
  };
  CHECK(excess(0.3, 0.1 + 0.2) < excess(0.3, 0.3));
  CHECK(excess(0.1 + 0.2, 0.3) != not_tight);
  CHECK(excess(0.3 + 1e-13, 0.3) == not_tight);
  CHECK(excess(0.2, 0.3) == not_tight);
  CHECK(excess_over<std::uint32_t>(7, 7) == 0);
  CHECK(excess_over<std::uint32_t>(8, 7) == not_tight);
}

TEST_CASE("Contraction ends where the core is small, stalls or grows", "[decisions]") {
  constexpr GraphSize graph{1'000'000, 4'000'000};
  const auto goes_on_with = [&](GraphSize core) {
    ContractionPolicy policy(graph, {});
    return policy.goes_on(graph) && policy.goes_on(core);
  };
  CHECK(goes_on_with({600'000, 4'000'000}));
  CHECK_FALSE(goes_on_with({1000, 30'000}));
  CHECK_FALSE(goes_on_with({999'000, 4'000'000}));
  CHECK_FALSE(goes_on_with({700'000, 9'000'000}));
  CHECK_FALSE(goes_on_with({200'000, 7'000'000}));
  CHECK(goes_on_with({100'000, 3'500'000}));

  const ContractionPolicy policy(graph, {});
  CHECK(policy.tabulates({5000, 900'000}));
  CHECK_FALSE(policy.tabulates({50'000, 900'000}));
  CHECK(policy.is_worth_keeping({50'000, 900'000}, false));
  CHECK_FALSE(policy.is_worth_keeping({500'000, 5'000'000}, false));
  CHECK(policy.is_hopeless(30'000'000, 0.01));
  CHECK_FALSE(policy.is_hopeless(30'000'000, 0.9));
}

TEST_CASE("Contraction ends once it levels off, if it has gained little", "[decisions]") {
  const auto goes_on_from = [](std::uint64_t graph_arcs) {
    ContractionPolicy policy({1'000'000, graph_arcs}, {});
    REQUIRE(policy.goes_on({800'000, 5'500'000}));
    REQUIRE(policy.goes_on({640'000, 6'200'000}));
    return policy.goes_on({500'000, 6'700'000});
  };
  CHECK_FALSE(goes_on_from(6'000'000));
  CHECK(goes_on_from(20'000'000));
}

TEST_CASE("One-way arcs, which make two links each, are no growth", "[decisions]") {
  ContractionPolicy policy({1'000'000, 3'000'000}, {});
  CHECK(policy.goes_on({1'000'000, 6'000'000}));
  CHECK(policy.goes_on({800'000, 6'200'000}));
}

TEST_CASE("A build is tried when work justifies it, for less time than it may save",
          "[decisions]") {
  HierarchyPolicy policy({20'000'000, 60'000'000}, 132);
  CHECK_FALSE(policy.budget_ms(10));
  CHECK(policy.budget_ms(1000) > 500);
  CHECK(policy.budget_ms(1000) < 1000);

  policy.observe_call(9);
  CHECK_FALSE(policy.budget_ms(0));
  policy.observe_call(450);
  CHECK(policy.budget_ms(0));

  policy.observe_build(200, true);
  CHECK_FALSE(policy.budget_ms(500));
  CHECK(policy.budget_ms(1000));
  policy.observe_build(1000, false);
  CHECK_FALSE(policy.budget_ms(1e9));
}

TEST_CASE("Only a search that has far to go counts as crawling", "[decisions]") {
  const HierarchyPolicy policy({2'000'000, 4'000'000}, 132);
  CHECK(policy.budget_for_crawl_ms({4, 4000}, std::nullopt) > 20);
  CHECK_FALSE(policy.budget_for_crawl_ms({4, 1'200'000}, std::nullopt));

  // The same reach, but one is steady and the other gathers pace.
  CHECK_FALSE(policy.budget_for_crawl_ms({8, 200'000}, std::nullopt));
  CHECK(policy.budget_for_crawl_ms({8, 200'000}, Reach{4, 100'000}));
  CHECK_FALSE(policy.budget_for_crawl_ms({8, 200'000}, Reach{4, 45'000}));
}

}  // namespace
}  // namespace gpusssp::detail::gpu
