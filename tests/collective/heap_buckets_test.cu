#include <gpusssp/collective/detail/heap_buckets.cuh>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

namespace gpusssp::test {
namespace {

using collective::detail::HeapBuckets;

/// Keys from `base` on, in order: at every scale of distance, and around every round number.
template <class Key>
std::vector<Key> keys_from(Key base, std::mt19937_64& random) {
  std::vector<Key> keys{base, std::numeric_limits<Key>::max()};
  for (int shift = 0; shift < std::numeric_limits<Key>::digits; ++shift) {
    for (Key steps = 0; steps < 40; ++steps) {
      const Key round = ((base >> shift) + steps) << shift;
      keys.insert(keys.end(), {round - 1, round, base + (static_cast<Key>(random()) >> shift)});
    }
  }
  std::erase_if(keys, [base](Key key) { return key < base; });
  std::ranges::sort(keys);
  return keys;
}

template <class Key>
bool are_in_order(HeapBuckets<Key> buckets, Key before, Key key) {
  const Key floor = buckets.floor(key);
  return buckets.index(before) <= buckets.index(key) && buckets.index(key) < buckets.count &&
         (buckets.index(before) == buckets.index(key)) == (floor <= before) &&
         buckets.base <= floor && floor <= key && key - floor <= (key - buckets.base) / 7;
}

TEMPLATE_TEST_CASE("A heap's buckets are ordered, narrow near the base, and split as that grows",
                   "[heap]", std::uint32_t, std::uint64_t) {
  using Key = TestType;
  const Key seed = GENERATE(as<Key>{}, 0, 1, (1 << 20) - 5, std::numeric_limits<Key>::max() - 99);
  std::mt19937_64 random(seed);
  const HeapBuckets<Key> older{seed};
  const std::vector<Key> bases = keys_from(seed, random);
  CHECK(older.index(seed) == 0);

  for (int trial = 0; trial < 50; ++trial) {
    const HeapBuckets<Key> newer{trial == 0 ? seed : bases[random() % bases.size()]};
    const std::vector<Key> keys = keys_from(newer.base, random);
    const auto fault = std::ranges::adjacent_find(keys, [&](Key before, Key key) {
      return !are_in_order(newer, before, key) || older.floor(key) > newer.floor(key);
    });
    CAPTURE(older.base, newer.base);
    REQUIRE(fault == keys.end());
  }
}

}  // namespace
}  // namespace gpusssp::test
