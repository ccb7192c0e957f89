#include <gpusssp/collective/reduce.cuh>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include <thrust/iterator/counting_iterator.h>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <cuda/functional>
#include <cuda/std/functional>

#include "collective/support.cuh"

namespace gpusssp::test {
namespace {

using Number = std::uint64_t;

/// Neither operation's identity, so that it shows if it is taken twice or not at all.
constexpr Number init = Number{1} << 50;

struct Results {
  Number sum;
  /// Goes wrong if a thread without elements contributes a zero.
  Number minimum;
  Number sum_of_ranks;

  bool operator==(const Results&) const = default;
};

/// Three calls back to back, on the same storage and scratch.
template <int Threads>
__global__ void __launch_bounds__(Threads, 1)
    reduce_kernel(Team team, const Number* in, Count count, Number* scratch, Results* results) {
  __shared__ collective::ReduceStorage<Number, Threads> storage;
  const Number rank = (team.block_rank() * Threads) + threadIdx.x;
  team.straggle();
  results[rank] = {
      .sum = collective::reduce(team, storage, in, count, init, cuda::std::plus{}, scratch),
      .minimum = collective::reduce(team, storage, in, count, init, cuda::minimum{}, scratch),
      .sum_of_ranks = collective::reduce(team, storage, rank + 1, cuda::std::plus{}, scratch)};
}

template <int Threads>
void test_reduce(Count count,
                 const std::vector<Team>& teams = all_teams(reduce_kernel<Threads>, Threads)) {
  auto numbers = random_numbers(count, Number{1} << 40);
  std::ranges::replace(numbers, Number{0}, Number{1});
  const Number sum = std::reduce(numbers.begin(), numbers.end(), init);
  const Number minimum = count == 0 ? init : std::ranges::min(numbers);

  const DeviceVector in(numbers);
  for (const Team& team : teams) {
    CAPTURE(count, team);
    const Count threads = Count{team.blocks} * Threads;
    const DeviceVector<Number> scratch(collective::reduce_scratch_size(team.blocks));
    const DeviceVector<Results> results(threads);
    launch(reduce_kernel<Threads>, team.blocks, Threads, team, in.data(), count,
           team.blocks > 1 ? scratch.data() : nullptr, results.data());
    const Results expected{.sum = sum,
                           .minimum = minimum,
                           .sum_of_ranks = static_cast<Number>(threads * (threads + 1) / 2)};
    require_equal(results.to_host(), std::vector(threads, expected));
  }
}

constexpr int sum_threads = 256;

template <class T, class In>
__global__ void sum_kernel(In first, Count count, T* scratch, T* sums) {
  __shared__ collective::ReduceStorage<T, sum_threads> storage;
  const auto grid = cooperative_groups::this_grid();
  sums[(blockIdx.x * sum_threads) + threadIdx.x] =
      collective::reduce(grid, storage, first, count, T{}, cuda::std::plus{}, scratch);
}

/// The sum as each thread of a full grid gets it.
template <class T, class In>
std::vector<T> sums_on_grid(In first, Count count) {
  const int blocks = resident_blocks(sum_kernel<T, In>, sum_threads);
  const DeviceVector<T> scratch(collective::reduce_scratch_size(blocks));
  const DeviceVector<T> sums(Count{blocks} * sum_threads);
  launch(sum_kernel<T, In>, blocks, sum_threads, first, count, scratch.data(), sums.data());
  return sums.to_host();
}

TEST_CASE("reduce gives every thread the result, with a short last warp", "[reduce][gpu]") {
  require_gpu();
  test_reduce<74>(GENERATE(0, 1, 32, 33, 73, 74, 75, 665, 666, 667, 100'000));
}

TEST_CASE("reduce gives every thread the result, in blocks of 1,024 threads", "[reduce][gpu]") {
  require_gpu();
  test_reduce<1024>(GENERATE(1, 1025, 3'000'001));
}

TEST_CASE("reduce rounds alike in every thread and every run", "[reduce][gpu]") {
  require_gpu();
  std::vector<float> reciprocals;
  for (const int number : random_numbers(1'000'000, 1000)) {
    reciprocals.push_back(1.0F / static_cast<float>(number + 1));
  }
  const DeviceVector in(reciprocals);
  const auto sums = sums_on_grid<float>(in.data(), in.size());
  require_equal(sums, std::vector(sums.size(), sums.front()));
  require_equal(sums_on_grid<float>(in.data(), in.size()), sums);
  CHECK_THAT(sums.front(), Catch::Matchers::WithinRel(
                               std::accumulate(reciprocals.begin(), reciprocals.end(), 0.0), 1e-4));
}

TEST_CASE("reduce counts past 32 bits", "[reduce][gpu][large]") {
  require_gpu();
  constexpr Number count = (Number{1} << 32) + 10;
  const auto sums = sums_on_grid<Number>(thrust::counting_iterator<Count>(0), count);
  CHECK(sums.back() == count / 2 * (count - 1));
}

TEST_CASE("reduce meets each of its barriers", "[reduce][gpu][sanitize]") {
  require_gpu();
  test_reduce<74>(GENERATE(5, 2000), small_teams());
}

}  // namespace
}  // namespace gpusssp::test
