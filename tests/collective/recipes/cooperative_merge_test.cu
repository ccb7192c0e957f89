// Two sorted arrays, merged inside a kernel that cudaLaunchCooperativeKernel launches.

#include <gpusssp/collective/merge.cuh>

#include <algorithm>
#include <array>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "collective/support.cuh"

namespace gpusssp::test {
namespace {

namespace cg = cooperative_groups;

template <int Threads>
__global__ void merge_arrays(const int* a, Count a_count, const int* b, Count b_count, int* out) {
  __shared__ collective::MergeStorage<int, Threads> storage;
  collective::merge(cg::this_grid(), storage, a, a_count, b, b_count, out);
}

template <int Threads>
void launch_merge(int blocks, const int* a, Count a_count, const int* b, Count b_count, int* out) {
  std::array<void*, 5> arguments{static_cast<void*>(&a), &a_count, static_cast<void*>(&b), &b_count,
                                 static_cast<void*>(&out)};
  check(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(merge_arrays<Threads>), blocks, Threads,
                                    arguments.data()));
}

template <int Threads>
std::vector<int> merged_on(int blocks, const std::vector<int>& a, const std::vector<int>& b) {
  const DeviceVector device_a(a);
  const DeviceVector device_b(b);
  const DeviceVector<int> out(device_a.size() + device_b.size());
  launch_merge<Threads>(blocks, device_a.data(), device_a.size(), device_b.data(), device_b.size(),
                        out.data());
  return out.to_host();
}

/// Rises by `rise` in every four elements.
std::vector<int> ramp(Count count, Count rise) {
  std::vector<int> numbers(count);
  for (Count i = 0; i < count; ++i) {
    numbers[i] = static_cast<int>(i * rise / 4);
  }
  return numbers;
}

std::vector<int> merged_by_std(const std::vector<int>& a, const std::vector<int>& b) {
  std::vector<int> out(a.size() + b.size());
  std::ranges::merge(a, b, out.begin());
  return out;
}

TEST_CASE("one block of ten threads merges", "[recipe][gpu][sanitize]") {
  require_gpu();
  CHECK(merged_on<10>(1, {1, 3}, {2, 4}) == std::vector{1, 2, 3, 4});
  const auto a = ramp(6000, 3);
  const auto b = ramp(5000, 5);
  require_equal(merged_on<10>(1, a, b), merged_by_std(a, b));
}

TEST_CASE("a full grid merges up to a hundred million elements", "[recipe][gpu][large]") {
  require_gpu();
  constexpr int threads = 256;
  const Count each = GENERATE(2, 50'000, 50'000'000);
  const auto a = ramp(each, 3);
  const auto b = ramp(each, 5);
  const int blocks = resident_blocks(merge_arrays<threads>, threads);
  require_equal(merged_on<threads>(blocks, a, b), merged_by_std(a, b));
}

}  // namespace
}  // namespace gpusssp::test
