#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <random>
#include <vector>

#include <catch2/catch_template_test_macros.hpp>

#include <gpusssp/collective/bucket_heap.cuh>

#include "collective/support.cuh"

namespace gpusssp::test {
namespace {

constexpr int threads = 128;
using Id = std::uint32_t;
constexpr int never = std::numeric_limits<int>::max();

/// What a round is told to do. Entries are named by their index among all that are inserted.
template <class Key>
struct Order {
  bool sink_first;
  Key last_key;
  Id first_insert;
  Id end_insert;
};

/// The heap after a round.
template <class Key>
struct Sighting {
  Key min_key;
  Key max_key;
  Key median_key;
  Count size;
  Count top_size;
  int levels;
  bool overflowed;
};

template <class Key>
struct Script {
  const Order<Key>* orders;
  int rounds;
  const Key* keys;
  /// The round from which each entry is stale.
  const int* expiry;
  /// For each entry, the sum over its extractions while live of the round plus one.
  int* extractions;
  Sighting<Key>* sightings;
};

template <class Key>
__global__ void __launch_bounds__(threads)
    play(Team team, collective::HeapMemory<Key, Id> memory, Script<Key> script) {
  using Heap = collective::BucketHeap<Key, Id, threads>;
  union Storage {
    Heap::RoundStorage round;
    Heap::SinkStorage sink;
  };
  __shared__ collective::HeapState<Key> state;
  __shared__ Storage storage;
  const Heap heap(memory, state);
  const Id rank = (team.block_rank() * threads) + threadIdx.x;
  team.straggle();
  heap.initialize(team);

  for (int turn = 0; turn < script.rounds; ++turn) {
    const Order<Key> order = script.orders[turn];
    const auto is_live = [&](Key key, Id id) {
      return script.keys[id] == key && turn < script.expiry[id];
    };
    if (order.sink_first) {
      heap.sink(team, storage.sink, is_live);
    }
    auto round = heap.begin_round(team, storage.round, order.last_key);
    while (round.has_more()) {
      const auto entry = round.extract();
      if (entry.present && is_live(entry.key, entry.value)) {
        atomicAdd(&script.extractions[entry.value], turn + 1);
      }
    }
    for (Id first = order.first_insert; first < order.end_insert; first += team.blocks * threads) {
      const bool present = first + rank < order.end_insert;
      round.insert(present, present ? script.keys[first + rank] : 0, first + rank);
    }
    heap.end_round(team, round);

    const Key median = heap.size() == 0 ? 0 : heap.key_at_rank(heap.size() / 2, heap.max_key());
    if (rank == 0) {
      script.sightings[turn] = {heap.min_key(),   heap.max_key(),  median,
                                heap.size(),      heap.top_size(), heap.sorted_levels(),
                                heap.overflowed()};
    }
    if (heap.overflowed()) {
      heap.clear();
    }
  }
}

/// A random sequence of rounds, and what an ordered map makes of it.
template <class Key>
struct Model {
  std::vector<Order<Key>> orders;
  std::vector<Key> keys;
  std::vector<int> expiry;
  std::vector<int> extractions;
  /// After each round, the keys that are live, in order.
  std::vector<std::vector<Key>> live;

  Model(std::uint64_t seed, int rounds, Id max_inserts, Key key_range, bool expires) {
    std::mt19937_64 random(seed);
    std::multimap<Key, Id> waiting;
    for (int turn = 0; turn <= rounds; ++turn) {
      const bool drains = turn == rounds;
      const Key last_key =
          drains ? std::numeric_limits<Key>::max() : random() % (1 + (key_range / 4));
      std::erase_if(waiting, [&](const auto& entry) {
        const bool stale = expiry[entry.second] <= turn;
        extractions[entry.second] = !stale && entry.first <= last_key ? turn + 1 : 0;
        return stale || entry.first <= last_key;
      });

      const auto first = static_cast<Id>(keys.size());
      const auto end = static_cast<Id>(first + (drains ? 0 : random() % max_inserts));
      for (Id id = first; id < end; ++id) {
        keys.push_back(random() % key_range);
        expiry.push_back(expires ? turn + 1 + static_cast<int>(random() % 12) : never);
        extractions.push_back(0);
        waiting.emplace(keys.back(), id);
      }
      orders.push_back({random() % 3 != 0, last_key, first, end});
      live.emplace_back();
      for (const auto& entry : waiting) {
        live.back().push_back(entry.first);
      }
    }
  }
};

template <class Key>
struct Observed {
  std::vector<int> extractions;
  std::vector<Sighting<Key>> sightings;
};

template <class Key>
Observed<Key> run(const Team& team, const Model<Key>& model, Count capacity) {
  const DeviceVector<Key> heap_keys(collective::heap_array_size(capacity));
  const DeviceVector<Id> heap_values(collective::heap_array_size(capacity));
  const DeviceVector<collective::HeapCounters<Key>> counters(1);
  const DeviceVector<Count> scratch(collective::copy_if_scratch_size(team.blocks));
  const DeviceVector orders(model.orders);
  const DeviceVector keys(model.keys);
  const DeviceVector expiry(model.expiry);
  const DeviceVector extractions(std::vector<int>(model.keys.size()));
  const DeviceVector<Sighting<Key>> sightings(orders.size());
  launch(play<Key>, team.blocks, threads, team,
         collective::HeapMemory<Key, Id>{heap_keys.data(), heap_values.data(), capacity,
                                         counters.data(), scratch.data()},
         Script<Key>{orders.data(), static_cast<int>(orders.size()), keys.data(), expiry.data(),
                     extractions.data(), sightings.data()});
  return {extractions.to_host(), sightings.to_host()};
}

/// Returns the most levels that were in use.
template <class Key>
int require_as_model(const Team& team, const Model<Key>& model, Count capacity, bool exact) {
  const Observed<Key> observed = run(team, model, capacity);
  require_equal(observed.extractions, model.extractions);
  int levels = 0;
  for (std::size_t turn = 0; turn < model.live.size(); ++turn) {
    CAPTURE(turn);
    const Sighting<Key>& seen = observed.sightings[turn];
    const std::vector<Key>& live = model.live[turn];
    levels = std::max(levels, seen.levels);
    REQUIRE_FALSE(seen.overflowed);
    REQUIRE((exact ? seen.size == std::ssize(live) : seen.size >= std::ssize(live)));
    if (!live.empty()) {
      REQUIRE(seen.min_key <= live.front());
      // A bucket is at most an eighth as wide as its keys are large.
      REQUIRE((!exact || seen.min_key >= live.front() - (live.front() / 8)));
      REQUIRE(seen.max_key >= live.back());
    }
    if (exact && live.size() > 100) {
      REQUIRE(seen.median_key + 1 >= live[live.size() / 5]);
      REQUIRE(seen.median_key <= live[live.size() * 4 / 5]);
    }
  }
  return levels;
}

TEMPLATE_TEST_CASE("The bucket heap hands out what an ordered map would", "[collective][heap]",
                   std::uint32_t, std::uint64_t) {
  require_gpu();
  constexpr TestType huge = std::numeric_limits<TestType>::max();
  std::uint64_t seed = 0;
  for (const Team& team : all_teams(play<TestType>, threads)) {
    for (const TestType key_range : {TestType{8}, TestType{5000}, huge}) {
      CAPTURE(team, key_range, ++seed);
      const Model<TestType> lasting(seed, 30, 3000, key_range, false);
      CHECK(require_as_model(team, lasting, std::ssize(lasting.keys), true) >= 3);

      // Room for little more than what is live, so that stale entries must be squeezed out.
      const Model<TestType> expiring(seed, 40, 1000, key_range, true);
      require_as_model(team, expiring, 6000, false);
    }
  }
}

TEST_CASE("A full bucket heap says so, and can be used again", "[collective][heap][sanitize]") {
  require_gpu();
  Model<std::uint32_t> model(1, 6, 400, 1000, false);
  const auto count = static_cast<Id>(model.keys.size());
  const std::uint32_t all = std::numeric_limits<std::uint32_t>::max();
  model.orders = {{false, 0, 0, count}, {true, 0, 0, 90}, {true, all, 0, 0}};
  std::vector<int> expected(count);
  std::fill_n(expected.begin(), 90, 3);

  for (const Team& team : small_teams()) {
    CAPTURE(team);
    const auto observed = run(team, model, 100);
    CHECK(observed.sightings[0].overflowed);
    CHECK(observed.sightings[0].min_key == std::ranges::min(model.keys));
    CHECK_FALSE(observed.sightings[1].overflowed);
    require_equal(observed.extractions, expected);
  }
}

TEST_CASE("Old levels of a bucket heap do not keep new entries in the top buffer",
          "[collective][heap][sanitize]") {
  require_gpu();
  // A distant entry keeps each of three levels alive, whose buckets start from zero. Then comes a
  // crowd that one of those buckets would hold whole.
  constexpr std::uint32_t distant = 4'000'000'000;
  constexpr std::uint32_t crowd_from = (1 << 30) + 1;
  constexpr Id crowd = 2000;
  Model<std::uint32_t> model(0, 0, 1, 1, false);
  model.keys = {0, distant, 1, distant, 2, distant};
  for (Id i = 0; i < crowd; ++i) {
    model.keys.push_back(crowd_from + i);
  }
  model.expiry.assign(model.keys.size(), never);
  model.orders = {{false, 0, 0, 2},
                  {true, 0, 2, 4},
                  {true, 1, 4, 6},
                  {true, 2, 6, 6 + crowd},
                  {true, crowd_from + 99, 0, 0}};

  for (const Team& team : small_teams()) {
    CAPTURE(team);
    const auto seen = run(team, model, 3000).sightings;
    CHECK(seen[3].levels == 3);
    CHECK(seen[4].size == 3 + Count{crowd} - 100);
    CHECK(seen[4].top_size < 10);
  }
}

TEST_CASE("A small bucket heap sinks and merges", "[collective][heap][sanitize]") {
  require_gpu();
  for (const Team& team : small_teams()) {
    CAPTURE(team);
    CHECK(require_as_model(team, Model<std::uint32_t>(2, 12, 300, 1000, true), 1200, false) >= 3);
  }
}

}  // namespace
}  // namespace gpusssp::test
