#include <gpusssp/collective/merge_path.cuh>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "collective/support.cuh"

namespace gpusssp::test {
namespace {

constexpr int warp_threads = 32;

std::vector<int> sorted_numbers(Count count, int largest, std::uint64_t seed) {
  auto numbers = random_numbers(count, largest, seed);
  std::ranges::sort(numbers);
  return numbers;
}

/// For each diagonal, how many elements `std::merge` has taken from `a` when it gets there.
std::vector<Count> path_of_std_merge(const std::vector<int>& a, const std::vector<int>& b) {
  using Marked = std::pair<int, bool>;
  const auto mark = [](const std::vector<int>& keys, bool from_a) {
    std::vector<Marked> marked(keys.size());
    std::ranges::transform(keys, marked.begin(), [&](int key) { return Marked{key, from_a}; });
    return marked;
  };
  std::vector<Marked> merged(a.size() + b.size());
  std::ranges::merge(mark(a, true), mark(b, false), merged.begin(), {}, &Marked::first,
                     &Marked::first);
  std::vector<Count> path{0};
  for (const auto& [key, from_a] : merged) {
    path.push_back(path.back() + (from_a ? 1 : 0));
  }
  return path;
}

__global__ void trace_path(const int* a, Count a_count, const int* b, Count b_count, Count* path) {
  for (Count diagonal = 0; diagonal <= a_count + b_count; ++diagonal) {
    const Count cut = collective::warp_merge_path(a, a_count, b, b_count, diagonal);
    if (diagonal % warp_threads == threadIdx.x) {  // Each lane answers in its turn.
      path[diagonal] = cut;
    }
  }
}

/// Finds `point`, or reports -1 if the search looks outside its range.
__global__ void find_point(Count first, Count last, Count point, Count* found) {
  bool strayed = false;
  const Count result = collective::warp_partition_point(first, last, [&](Count i) {
    strayed = strayed || i < first || i >= last;
    return i < point;
  });
  found[threadIdx.x] = strayed ? -1 : result;
}

TEST_CASE("partition_point finds every point of every short range", "[merge_path]") {
  constexpr int first = -3;
  for (int last = first; last < 40; ++last) {
    for (int point = first; point <= last; ++point) {
      REQUIRE(collective::partition_point(first, last, [&](int i) { return i < point; }) == point);
    }
  }
}

TEST_CASE("partition_point does not overflow at the end of its type", "[merge_path]") {
  constexpr auto last = std::numeric_limits<std::uint32_t>::max();
  CHECK(collective::partition_point(0, last, [](std::uint32_t i) { return i < last - 1; }) ==
        last - 1);
}

TEST_CASE("merge_path follows std::merge on every diagonal", "[merge_path]") {
  const Count a_count = GENERATE(0, 1, 2, 33, 500);
  const Count b_count = GENERATE(0, 1, 7, 400);
  const int largest = GENERATE(0, 5, 100'000);
  CAPTURE(a_count, b_count, largest);
  const auto a = sorted_numbers(a_count, largest, 1);
  const auto b = sorted_numbers(b_count, largest, 2);

  std::vector<Count> path;
  for (Count diagonal = 0; diagonal <= a_count + b_count; ++diagonal) {
    path.push_back(collective::merge_path(a.data(), a_count, b.data(), b_count, diagonal));
  }
  require_equal(path, path_of_std_merge(a, b));
}

TEST_CASE("merge_path takes the caller's order", "[merge_path]") {
  const std::vector a{9, 5, 1};
  const std::vector b{8, 7, 5};
  CHECK(collective::merge_path(a.data(), 3, b.data(), 3, 3, std::greater{}) == 1);
  CHECK(collective::merge_path(a.data(), 3, b.data(), 3, 4, std::greater{}) == 2);
}

TEST_CASE("warp_partition_point finds points in short and in 64-bit ranges", "[merge_path][gpu]") {
  require_gpu();
  constexpr Count first = 5;
  const Count size = GENERATE(as<Count>{}, 0, 1, 31, 32, 33, 1024, 1025, (Count{1} << 40) + 7);
  const DeviceVector<Count> found(warp_threads);
  for (const Count offset : {Count{0}, Count{1}, size / 3, size - 1, size}) {
    const Count point = first + std::clamp<Count>(offset, 0, size);
    CAPTURE(size, point);
    launch(find_point, 1, warp_threads, first, first + size, point, found.data());
    REQUIRE(found.to_host() == std::vector<Count>(warp_threads, point));
  }
}

TEST_CASE("warp_merge_path follows std::merge on every diagonal", "[merge_path][gpu]") {
  require_gpu();
  const Count a_count = GENERATE(0, 1, 1500);
  const Count b_count = GENERATE(0, 33, 1100);
  const int largest = GENERATE(5, 100'000);
  CAPTURE(a_count, b_count, largest);
  const auto a = sorted_numbers(a_count, largest, 1);
  const auto b = sorted_numbers(b_count, largest, 2);

  const DeviceVector<Count> path(a_count + b_count + 1);
  launch(trace_path, 1, warp_threads, DeviceVector(a).data(), a_count, DeviceVector(b).data(),
         b_count, path.data());
  require_equal(path.to_host(), path_of_std_merge(a, b));
}

}  // namespace
}  // namespace gpusssp::test
