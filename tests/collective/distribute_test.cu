#include <gpusssp/collective/detail/distribute.cuh>

#include <algorithm>
#include <cstdint>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "collective/pairs.cuh"
#include "collective/support.cuh"

namespace gpusssp::test {
namespace {

constexpr int buckets = 300;
constexpr unsigned keys_per_bucket = 10;
constexpr unsigned any_key = (buckets * keys_per_bucket) - 1;

struct BucketOf {
  __host__ __device__ int operator()(std::uint64_t key) const {
    return static_cast<int>(key / keys_per_bucket);
  }
};

template <class Key, int Threads>
__global__ void __launch_bounds__(Threads)
    distribute_twice(Team team, PairsView<Key> data, PairsView<Key> spare, PairsView<Key> copy,
                     std::uint64_t* totals) {
  using Pairs = collective::detail::Pairs<Key*, std::uint32_t*>;
  __shared__ collective::detail::DistributeStorage<Key, std::uint32_t, buckets, Threads> storage;
  const Pairs here{data.keys, data.values, data.count};
  const Pairs there{spare.keys, spare.values, spare.count};
  team.straggle();
  // The storage and the totals may be reused at once.
  const auto backwards = [](Key key) { return buckets - 1 - BucketOf{}(key); };
  collective::detail::distribute(team, storage, here, there, backwards, totals);
  collective::detail::distribute(team, storage, there, here, BucketOf{}, totals);
  witness(team, data, copy);
}

template <class Key, int Threads>
void require_distributed(const std::vector<Pair<Key>>& pairs, const std::vector<Team>& teams) {
  for (const Team& team : teams) {
    CAPTURE(pairs.size(), team);
    const DevicePairs data(pairs);
    const DevicePairs<Key> spare(std::ssize(pairs));
    const DevicePairs<Key> copy(std::ssize(pairs));
    const DeviceVector<std::uint64_t> totals(buckets);
    launch(distribute_twice<Key, Threads>, team.blocks, Threads, team, data.view(), spare.view(),
           copy.view(), totals.data());

    auto result = copy.to_host();
    REQUIRE(std::ranges::is_sorted(result, {}, [](auto pair) { return BucketOf{}(pair.key); }));
    std::ranges::sort(result, {}, &Pair<Key>::value);
    require_equal(result, pairs);
  }
}

TEST_CASE("distribute orders by bucket, with more buckets than threads", "[distribute][gpu]") {
  require_gpu();
  require_distributed<unsigned, 64>(
      random_pairs(GENERATE(0, 1, 447, 448, 449, 50'001), GENERATE(0U, 25U, +any_key)),
      all_teams(distribute_twice<unsigned, 64>, 64));
}

TEST_CASE("distribute orders 64-bit keys in blocks of 1,024 threads", "[distribute][gpu]") {
  require_gpu();
  require_distributed<std::uint64_t, 1024>(
      random_pairs<std::uint64_t>(GENERATE(5, 600'011), any_key),
      all_teams(distribute_twice<std::uint64_t, 1024>, 1024));
}

TEST_CASE("distribute meets each of its barriers", "[distribute][gpu][sanitize]") {
  require_gpu();
  require_distributed<unsigned, 64>(random_pairs(2500, any_key), small_teams());
}

}  // namespace
}  // namespace gpusssp::test
