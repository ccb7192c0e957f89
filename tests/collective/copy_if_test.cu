#include <gpusssp/collective/copy_if.cuh>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <vector>

#include <thrust/iterator/zip_iterator.h>
#include <thrust/tuple.h>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "collective/pairs.cuh"
#include "collective/support.cuh"

namespace gpusssp::test {
namespace {

using Key = std::uint32_t;
using Zipped = thrust::tuple<Key, std::uint32_t>;

/// Keys run from 0 to 99, so a limit is the percentage that is kept.
constexpr Key largest_key = 99;

struct Job {
  PairsView<Key> in;
  PairsView<Key> out;
  PairsView<Key> seen;
  Key limit;
  /// Whether to pass the keys as a stencil, rather than look at the elements.
  bool by_stencil;
  Count* scratch;
  /// What the call returned to each thread.
  Count* returned;
  unsigned* predicate_calls;
};

/// `copy_if` in one configuration. `Items` is empty for the default tile.
template <int Threads, int... Items>
__global__ void __launch_bounds__(Threads) copy_if_kernel(Team team, Job job) {
  __shared__ collective::CopyIfStorage<Zipped, Threads, Items...> storage;
  const auto in = thrust::make_zip_iterator(job.in.keys, job.in.values);
  const auto out = thrust::make_zip_iterator(job.out.keys, job.out.values);
  unsigned calls = 0;
  const auto keeps_key = [&](Key key) {
    ++calls;
    return key < job.limit;
  };
  const auto keeps_pair = [&](const Zipped& pair) { return keeps_key(thrust::get<0>(pair)); };

  team.straggle();
  const Count kept = job.by_stencil ? collective::copy_if(team, storage, in, job.in.keys,
                                                          job.in.count, out, keeps_key, job.scratch)
                                    : collective::copy_if(team, storage, in, job.in.count, out,
                                                          keeps_pair, job.scratch);
  witness(team, job.out, job.seen);
  job.returned[(team.block_rank() * Threads) + threadIdx.x] = kept;
  atomicAdd(job.predicate_calls, calls);
}

struct Scenario {
  Count count = 0;
  Key percent_kept = 50;
  bool by_stencil = false;
  /// The output starts this far before the input, in the same array.
  Count lead = 0;
};

template <int Threads, int... Items>
struct CopyIf {
  static constexpr auto kernel = copy_if_kernel<Threads, Items...>;

  static std::vector<Team> teams() { return all_teams(kernel, Threads); }

  static void test(const Scenario& scenario, const std::vector<Team>& on = teams()) {
    CAPTURE(scenario.count, scenario.percent_kept, scenario.by_stencil, scenario.lead);
    const auto before = random_pairs(scenario.lead + scenario.count, largest_key);
    auto after = before;  // What lies beyond the output stays as it was.
    const auto end = std::copy_if(before.begin() + scenario.lead, before.end(), after.begin(),
                                  [&](Pair<Key> pair) { return pair.key < scenario.percent_kept; });
    for (const Team& team : on) {
      CAPTURE(team);
      require_equal(run(team, scenario, before, end - after.begin()), after);
    }
  }

  static std::vector<Pair<Key>> run(const Team& team, const Scenario& scenario,
                                    const std::vector<Pair<Key>>& pairs, Count kept) {
    const DevicePairs data(pairs);
    const DevicePairs<Key> seen(std::ssize(pairs));
    const DeviceVector<Count> scratch(collective::copy_if_scratch_size(team.blocks));
    const DeviceVector<Count> returned(Count{team.blocks} * Threads);
    const DeviceVector calls(std::vector{0U});
    const PairsView<Key> all = data.view();
    launch(kernel, team.blocks, Threads, team,
           Job{.in = {.keys = all.keys + scenario.lead,
                      .values = all.values + scenario.lead,
                      .count = scenario.count},
               .out = all,
               .seen = seen.view(),
               .limit = scenario.percent_kept,
               .by_stencil = scenario.by_stencil,
               .scratch = team.blocks > 1 ? scratch.data() : nullptr,
               .returned = returned.data(),
               .predicate_calls = calls.data()});
    require_equal(returned.to_host(), std::vector(returned.size(), kept));
    REQUIRE(Count{calls.to_host().front()} == scenario.count);
    return seen.to_host();
  }
};

/// Tiles of 222, so that small inputs take many waves, and a last warp of ten lanes.
using SmallTiles = CopyIf<74, 3>;
using FullBlock = CopyIf<1024>;

TEST_CASE("copy_if copies nothing, single elements and partial tiles", "[copy_if][gpu]") {
  require_gpu();
  const Count count = GENERATE(0, 1, 31, 221, 222, 223, 1554, 1555);
  SmallTiles::test({.count = count, .percent_kept = GENERATE(50U, 100U), .lead = count});
}

TEST_CASE("copy_if keeps none, few, most or all, in place", "[copy_if][gpu]") {
  require_gpu();
  SmallTiles::test({.count = 20'000, .percent_kept = GENERATE(0U, 1U, 99U, 100U)});
}

TEST_CASE("copy_if writes just behind what it reads", "[copy_if][gpu]") {
  require_gpu();
  SmallTiles::test(
      {.count = 20'000, .percent_kept = GENERATE(90U, 100U), .lead = GENERATE(1, 300)});
}

TEST_CASE("copy_if follows a stencil, even one that it overwrites", "[copy_if][gpu]") {
  require_gpu();
  const Count count = GENERATE(0, 1, 20'000);
  SmallTiles::test({.count = count, .by_stencil = true, .lead = count});
  SmallTiles::test({.count = count, .by_stencil = true});
}

TEST_CASE("copy_if compacts in blocks of 1,024 threads", "[copy_if][gpu]") {
  require_gpu();
  FullBlock::test({.count = GENERATE(100, 1'500'001), .percent_kept = 80});
}

TEST_CASE("copy_if meets each of its barriers", "[copy_if][gpu][sanitize]") {
  require_gpu();
  SmallTiles::test({.count = 1500, .by_stencil = GENERATE(false, true)}, small_teams());
}

}  // namespace
}  // namespace gpusssp::test
