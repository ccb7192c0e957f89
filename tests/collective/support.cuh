#pragma once

// What the device tests share: memory, launches, and the groups that they run on.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <ostream>
#include <random>
#include <stdexcept>
#include <vector>

#include <cooperative_groups.h>
#include <cuda_runtime.h>
#include <catch2/catch_test_macros.hpp>

#include <gpusssp/collective/group.cuh>

#include "support/require_gpu.hpp"

namespace gpusssp::test {

using collective::Count;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

/// An array in device memory. Unlike Thrust's it brings no kernels, which are slow to compile.
template <class T>
class DeviceVector {
 public:
  /// Filled with a byte that no test expects, so that nothing passes by finding zeros.
  explicit DeviceVector(Count size) : size_(size) {
    constexpr int poison = 0xa5;
    T* data = nullptr;
    const std::size_t room = std::max(bytes(), sizeof(T));  // An empty array has an address too.
    check(cudaMalloc(&data, room));
    data_.reset(data);
    check(cudaMemset(data, poison, room));
    check(cudaDeviceSynchronize());  // Other streams may not wait for the default one.
  }

  explicit DeviceVector(const std::vector<T>& host) : DeviceVector(std::ssize(host)) {
    check(cudaMemcpy(data(), host.data(), bytes(), cudaMemcpyHostToDevice));
  }

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] Count size() const { return size_; }

  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> host(size_);
    check(cudaMemcpy(host.data(), data(), bytes(), cudaMemcpyDeviceToHost));
    return host;
  }

 private:
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }

  Count size_;
  std::unique_ptr<T, cudaError_t (*)(void*)> data_{nullptr, cudaFree};
};

/// The most blocks that a cooperative launch of `kernel` may have.
template <class... Parameters>
[[nodiscard]] int resident_blocks(void (*kernel)(Parameters...), int threads) {
  int processors = 0;
  int blocks_each = 0;
  check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, kernel, threads, 0));
  return processors * blocks_each;
}

/// Launches `kernel` cooperatively on `stream`.
template <class... Parameters, class... Arguments>
void enqueue(cudaStream_t stream, void (*kernel)(Parameters...), int blocks, int threads,
             const Arguments&... arguments) {
  cudaLaunchAttribute cooperative{};
  cooperative.id = cudaLaunchAttributeCooperative;
  cooperative.val.cooperative = 1;
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(blocks);
  config.blockDim = dim3(threads);
  config.stream = stream;
  config.attrs = &cooperative;
  config.numAttrs = 1;
  check(cudaLaunchKernelEx(&config, kernel, arguments...));
}

/// Launches `kernel` cooperatively, and waits for it.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), int blocks, int threads, const Arguments&... arguments) {
  enqueue(nullptr, kernel, blocks, threads, arguments...);
  check(cudaDeviceSynchronize());
}

/// A block or a grid, chosen at run time so that one kernel serves all tests.
struct Team {
  int blocks = 1;
  bool is_grid = true;
  /// Some blocks start late, and leave each barrier late. No sanitizer sees a missing grid barrier,
  /// but with this the other blocks run past the place where it should be.
  bool has_stragglers = false;

  [[nodiscard]] __device__ int num_blocks() const { return blocks; }
  [[nodiscard]] __device__ int block_rank() const {
    return is_grid ? static_cast<int>(blockIdx.x) : 0;
  }

  __device__ void sync() const {
    if (is_grid) {
      cooperative_groups::this_grid().sync();
    } else {
      __syncthreads();
    }
    straggle();
  }

  __device__ void straggle() const {
    constexpr unsigned nanoseconds = 30'000;
    if (has_stragglers && block_rank() % 3 == 1) {
      __nanosleep(nanoseconds);
    }
  }

  friend std::ostream& operator<<(std::ostream& out, const Team& team) {
    return out << (team.is_grid ? "grid of " : "block, ") << team.blocks
               << (team.has_stragglers ? " with stragglers" : "");
  }
};

/// A block, and grids of 1, 2, 7 and all blocks, the larger ones also with stragglers.
template <class Kernel>
[[nodiscard]] std::vector<Team> all_teams(Kernel kernel, int threads) {
  const int all = resident_blocks(kernel, threads);
  std::vector<Team> teams{{.is_grid = false}, {.blocks = 1}};
  for (const int blocks : {2, 7, all}) {
    teams.push_back({.blocks = std::min(blocks, all)});
    teams.push_back({.blocks = std::min(blocks, all), .has_stragglers = true});
  }
  return teams;
}

/// Enough to meet every barrier, and few enough for a sanitizer.
[[nodiscard]] inline std::vector<Team> small_teams() {
  return {{.is_grid = false}, {.blocks = 2}};
}

/// Copies a collective's output as soon as it returns, back to front, so that threads read what
/// others wrote. Tests look at the copy, which is right only if the call ended synchronised.
template <class T>
__device__ void witness(const Team& team, const T* output, Count count, T* copy) {
  const Count threads = Count{team.num_blocks()} * blockDim.x;
  for (Count i = (Count{team.block_rank()} * blockDim.x) + threadIdx.x; i < count; i += threads) {
    copy[count - 1 - i] = output[count - 1 - i];
  }
}

/// `count` numbers from 0 to `largest`, the same in every run.
template <class T>
[[nodiscard]] std::vector<T> random_numbers(Count count, T largest, std::uint64_t seed = 0) {
  std::mt19937_64 engine(seed + count);
  std::uniform_int_distribution<T> number(0, largest);
  std::vector<T> numbers(count);
  std::ranges::generate(numbers, [&] { return number(engine); });
  return numbers;
}

/// Fails with the first position that differs, where Catch2 would print millions of elements.
template <class T>
void require_equal(const std::vector<T>& actual, const std::vector<T>& expected) {
  REQUIRE(actual.size() == expected.size());
  const auto first_difference = std::ranges::mismatch(actual, expected).in1 - actual.begin();
  REQUIRE(first_difference == std::ssize(expected));
}

}  // namespace gpusssp::test
