#pragma once

// Times a cooperative kernel, or one of CUB's device-wide algorithms, in the same way.

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>

#include <cuda_runtime.h>
#include <thrust/device_vector.h>
#include <cuda/cmath>

#include <gpusssp/collective/group.cuh>

#include "cuda_check.hpp"
#include "timing.hpp"

namespace gpusssp::bench {

using collective::Count;

template <class T>
[[nodiscard]] T* raw(thrust::device_vector<T>& vector) {
  return thrust::raw_pointer_cast(vector.data());
}

using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;

[[nodiscard]] inline Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return {event, cudaEventDestroy};
}

/// For an algorithm that leaves its input as it was.
struct NothingToRestore {
  void operator()() const {}
};

/// The median of several runs, launch included. `restore` comes before each, and is not timed.
template <class Run, class Restore = NothingToRestore>
[[nodiscard]] double median_microseconds(Run run, Restore restore = {}) {
  const Event start = make_event();
  const Event stop = make_event();
  return median_of(11, [&] {
    restore();
    check(cudaEventRecord(start.get()));
    run();
    check(cudaEventRecord(stop.get()));
    check(cudaEventSynchronize(stop.get()));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
    return 1000.0 * milliseconds;
  });
}

/// Times `algorithm(storage, bytes)`, with its storage allocated beforehand.
template <class Algorithm, class Restore = NothingToRestore>
[[nodiscard]] double time_cub(Algorithm algorithm, Restore restore = {}) {
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes));
  thrust::device_vector<char> storage(bytes);
  return median_microseconds([&] { check(algorithm(raw(storage), bytes)); }, restore);
}

/// A kernel with as many blocks as `count` elements keep busy, up to all that the device holds.
template <class... Parameters>
class CooperativeKernel {
 public:
  CooperativeKernel(void (*kernel)(Parameters...), int threads, Count count)
      : kernel_(kernel), threads_(threads) {
    constexpr Count elements_per_thread = 4;
    int processors = 0;
    int blocks_each = 0;
    check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, kernel, threads, 0));
    blocks_ = static_cast<int>(std::min(cuda::ceil_div(count, threads * elements_per_thread),
                                        Count{processors} * blocks_each));
  }

  [[nodiscard]] int blocks() const { return blocks_; }

  void operator()(Parameters... arguments) const {
    std::array<void*, sizeof...(Parameters)> addresses{static_cast<void*>(&arguments)...};
    check(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(kernel_), blocks_, threads_,
                                      addresses.data()));
  }

 private:
  void (*kernel_)(Parameters...);
  int threads_;
  int blocks_ = 0;
};

}  // namespace gpusssp::bench
