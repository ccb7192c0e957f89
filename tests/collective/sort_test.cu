#include <gpusssp/collective/sort.cuh>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cuda/std/functional>

#include "collective/pairs.cuh"
#include "collective/support.cuh"

namespace gpusssp::test {
namespace {

/// `sort_by_key` in one configuration. `Items` is empty for the default tile.
template <class Key, class Less, int Threads, int... Items>
__global__ void __launch_bounds__(Threads)
    sort_kernel(Team team, PairsView<Key> data, PairsView<Key> spare) {
  __shared__ collective::SortStorage<Key, Threads, Items...> storage;
  team.straggle();
  collective::sort_by_key(team, storage, data.keys, data.values, data.count, spare.keys,
                          spare.values, Less{});
  witness(team, data, spare);  // The spare arrays may be reused at once.
}

template <class Key, class Less, int Threads, int... Items>
struct Sort {
  static constexpr auto kernel = sort_kernel<Key, Less, Threads, Items...>;

  static std::vector<Team> teams() { return all_teams(kernel, Threads); }

  static void test(const std::vector<Pair<Key>>& pairs, const std::vector<Team>& on = teams()) {
    const auto expected = stably_sorted(pairs, Less{});
    for (const Team& team : on) {
      CAPTURE(pairs.size(), team);
      const DevicePairs data(pairs);
      const DevicePairs<Key> spare(std::ssize(pairs));
      launch(kernel, team.blocks, Threads, team, data.view(), spare.view());
      require_equal(spare.to_host(), expected);
    }
  }
};

/// Tiles of 192, so that small inputs take many passes.
using SmallTiles = Sort<std::uint32_t, cuda::std::less<>, 64, 3>;
using FullBlock = Sort<std::uint32_t, cuda::std::less<>, 1024>;
using WideDescending = Sort<std::uint64_t, cuda::std::greater<>, 1024>;

constexpr auto any_32_bits = std::numeric_limits<std::uint32_t>::max();
constexpr auto any_64_bits = std::numeric_limits<std::uint64_t>::max();

// A kernel may keep its storages in one static union.
static_assert(std::is_trivial_v<collective::SortStorage<std::uint64_t, 1024>>);
static_assert(sizeof(collective::SortStorage<std::uint8_t, 1024>) <= std::size_t{48} * 1024);

TEST_CASE("a sort's runs fit a tile and cover the input in the fewest passes", "[sort]") {
  constexpr Count tile = 192;
  const Count count = GENERATE(as<Count>{}, 0, 1, 192, 193, 384, 385, 100'000, Count{1} << 35);
  const auto [passes, run_length] = collective::detail::plan_sort(count, tile);
  CAPTURE(count, passes, run_length);
  CHECK(run_length > 0);
  CHECK(run_length <= tile);
  CHECK((run_length << passes) >= count);
  CHECK((passes == 0 || (tile << (passes - 1)) < count));
}

TEST_CASE("sort_by_key sorts after an odd or an even number of passes", "[sort][gpu]") {
  require_gpu();
  const Count count = GENERATE(0, 1, 2, 191, 192, 193, 384, 385, 1000, 3000, 49'153);
  SmallTiles::test(random_pairs(count, any_32_bits));
}

TEST_CASE("sort_by_key keeps equal keys in order", "[sort][gpu]") {
  require_gpu();
  SmallTiles::test(random_pairs(GENERATE(100, 20'000), GENERATE(0U, 3U, 1000U)));
}

TEST_CASE("sort_by_key sorts rising and falling keys, the largest included", "[sort][gpu]") {
  require_gpu();
  auto pairs = stably_sorted(random_pairs(5000, 300U));
  for (auto& pair : pairs) {
    pair.key += any_32_bits - 300;
  }
  SmallTiles::test(pairs);
  std::ranges::reverse(pairs);
  SmallTiles::test(pairs);
}

TEST_CASE("sort_by_key sorts in blocks of 1,024 threads", "[sort][gpu]") {
  require_gpu();
  FullBlock::test(random_pairs(GENERATE(5, 9216, 300'007), 100'000U));
}

TEST_CASE("sort_by_key sorts 64-bit keys in the caller's order", "[sort][gpu]") {
  require_gpu();
  WideDescending::test(
      random_pairs(GENERATE(4999, 70'001), GENERATE(std::uint64_t{50}, +any_64_bits)));
}

TEST_CASE("sort_by_key meets each of its barriers", "[sort][gpu][sanitize]") {
  require_gpu();
  SmallTiles::test(random_pairs(GENERATE(700, 1300), 500U), small_teams());
}

}  // namespace
}  // namespace gpusssp::test
