#include <gpusssp/collective/merge.cuh>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cuda/std/functional>

#include "collective/pairs.cuh"
#include "collective/support.cuh"

namespace gpusssp::test {
namespace {

/// `merge_by_key` in one configuration. `Items` is empty for the default tile.
template <class Key, class Less, int Threads, int... Items>
__global__ void __launch_bounds__(Threads, 1)
    merge_kernel(Team team, PairsView<Key> a, PairsView<Key> b, PairsView<Key> out,
                 PairsView<Key> seen) {
  __shared__ collective::MergeStorage<Key, Threads, Items...> storage;
  team.straggle();
  collective::merge_by_key(team, storage, a.keys, a.values, a.count, b.keys, b.values, b.count,
                           out.keys, out.values, Less{});
  witness(team, out, seen);
}

template <class Key, class Less, int Threads, int... Items>
struct Merge {
  static constexpr auto kernel = merge_kernel<Key, Less, Threads, Items...>;

  static std::vector<Team> teams() { return all_teams(kernel, Threads); }

  static void test(std::vector<Pair<Key>> a, std::vector<Pair<Key>> b,
                   const std::vector<Team>& on = teams()) {
    a = stably_sorted(std::move(a), Less{});
    b = stably_sorted(std::move(b), Less{});
    std::vector<Pair<Key>> expected(a.size() + b.size());
    std::ranges::merge(a, b, expected.begin(), Less{}, &Pair<Key>::key, &Pair<Key>::key);

    const DevicePairs device_a(a);
    const DevicePairs device_b(b);
    for (const Team& team : on) {
      CAPTURE(a.size(), b.size(), team);
      const DevicePairs<Key> out(std::ssize(expected));
      const DevicePairs<Key> seen(std::ssize(expected));
      launch(kernel, team.blocks, Threads, team, device_a.view(), device_b.view(), out.view(),
             seen.view());
      require_equal(seen.to_host(), expected);
    }
  }

  static void test_random(Count a_count, Count b_count, Key largest,
                          const std::vector<Team>& on = teams()) {
    CAPTURE(largest);
    test(random_pairs(a_count, largest),
         random_pairs(b_count, largest, static_cast<std::uint32_t>(a_count)), on);
  }
};

/// Tiles of 384, so that small inputs take both kinds of search, and more than one round of them.
using SmallTiles = Merge<std::uint32_t, cuda::std::less<>, 128, 3>;
using ShortWarp = Merge<std::uint32_t, cuda::std::greater<>, 74>;
using FullBlock = Merge<std::uint64_t, cuda::std::less<>, 1024>;

constexpr auto any_32_bits = std::numeric_limits<std::uint32_t>::max();
constexpr auto any_64_bits = std::numeric_limits<std::uint64_t>::max();

TEST_CASE("merge_by_key merges nothing, single elements and partial tiles", "[merge][gpu]") {
  require_gpu();
  const Count a_count = GENERATE(0, 1, 191, 192, 1000);
  const Count b_count = GENERATE(0, 1, 192, 193);
  SmallTiles::test_random(a_count, b_count, any_32_bits);
}

TEST_CASE("merge_by_key puts the first input first among equal keys", "[merge][gpu]") {
  require_gpu();
  SmallTiles::test_random(30'011, 25'000, GENERATE(0U, 3U, 5000U));
}

TEST_CASE("merge_by_key merges very uneven sides", "[merge][gpu]") {
  require_gpu();
  const Count few = GENERATE(0, 1, 5);
  SmallTiles::test_random(few, 50'000, 1000);
  SmallTiles::test_random(50'000, few, 1000);
}

TEST_CASE("merge_by_key merges sides that do not interleave", "[merge][gpu]") {
  require_gpu();
  const auto low = random_pairs(3000, 99U);
  auto high = random_pairs(2000, 99U, 3000);
  for (auto& pair : high) {
    pair.key = any_32_bits - pair.key;
  }
  SmallTiles::test(low, high);
  SmallTiles::test(high, low);
}

TEST_CASE("merge_by_key takes the caller's order, and a short last warp", "[merge][gpu]") {
  require_gpu();
  ShortWarp::test_random(GENERATE(3, 20'000), 700, 500);
}

TEST_CASE("merge_by_key merges 64-bit keys in blocks of 1,024 threads", "[merge][gpu]") {
  require_gpu();
  FullBlock::test_random(GENERATE(10, 400'000), 150'001, GENERATE(std::uint64_t{40}, +any_64_bits));
}

TEST_CASE("merge_by_key meets each of its barriers", "[merge][gpu][sanitize]") {
  require_gpu();
  SmallTiles::test_random(1200, 1000, 500, small_teams());
  ShortWarp::test_random(1500, 1000, 500, small_teams());
  FullBlock::test_random(5000, 4000, 500, small_teams());
}

}  // namespace
}  // namespace gpusssp::test
