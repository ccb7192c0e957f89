#pragma once

// Starting kernels. None of these waits for the stream.

#include <cstddef>

#include <cuda_runtime.h>

#include "device/kernel/host_device.hpp"
#include "device/runtime/device.hpp"
#include "device/runtime/device_memory.hpp"

namespace gpusssp::detail::gpu {

struct LaunchShape {
  dim3 blocks;
  unsigned threads;
  std::size_t shared_bytes = 0;
  /// All blocks are resident at once, and may wait for each other.
  bool cooperative = false;
};

/// How many blocks of `kernel` the current device holds at once. It loads the kernel.
template <class... Parameters>
[[nodiscard]] unsigned resident_blocks(void (*kernel)(Parameters...), unsigned threads,
                                       std::size_t shared_bytes = 0) {
  int per_multiprocessor = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, kernel,
                                                      static_cast<int>(threads), shared_bytes),
        "loading a kernel");
  return multiprocessor_count() * static_cast<unsigned>(per_multiprocessor);
}

/// CUDA would load each at its first launch, in the middle of a query.
template <class... Kernels>
void load_kernels(Kernels*... kernels) {
  cudaFuncAttributes attributes{};
  (check(cudaFuncGetAttributes(&attributes, kernels), "loading a kernel"), ...);
}

template <class... Parameters, class... Arguments>
void launch_kernel(void (*kernel)(Parameters...), const LaunchShape& shape, cudaStream_t stream,
                   const Arguments&... arguments) {
  cudaLaunchAttribute cooperative{};
  cooperative.id = cudaLaunchAttributeCooperative;
  cooperative.val.cooperative = 1;
  cudaLaunchConfig_t config{};
  config.gridDim = shape.blocks;
  config.blockDim = shape.threads;
  config.dynamicSmemBytes = shape.shared_bytes;
  config.stream = stream;
  config.attrs = &cooperative;
  config.numAttrs = shape.cooperative ? 1 : 0;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

template <class Body>
__global__ void for_each_kernel(std::size_t count, Body body) {
  const std::size_t index = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (index < count) {
    body(index);
  }
}

/// Calls `body(index)` for each index below `count`, a thread to each.
template <class Body>
void for_each_on_device(std::size_t count, cudaStream_t stream, Body body) {
  constexpr unsigned threads = 256;
  if (count > 0) {
    launch_kernel(for_each_kernel<Body>,
                  {static_cast<unsigned>((count + threads - 1) / threads), threads}, stream, count,
                  body);
  }
}

}  // namespace gpusssp::detail::gpu
