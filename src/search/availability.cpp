#include "search/availability.hpp"

#include <cstdint>

#include <cuda_runtime_api.h>

#include <gpusssp/error.hpp>

#include "device/runtime/device.hpp"
#include "device/runtime/device_memory.hpp"
#include "device/runtime/pinning.hpp"
#include "search/stepping/search_runner.hpp"

namespace gpusssp::detail::gpu {

int device_count() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

std::optional<std::string> why_unusable(int device) {
  try {
    if (auto reason = why_unfit(device)) {
      return reason;
    }
    // The build may have no code for this GPU, or only PTX that is too new for its driver.
    const CurrentDevice current(device);
    if (SearchRunner<std::uint32_t>::grid_blocks({}) == 0) {
      return "the GPU cannot hold a block of the search kernel";
    }
  } catch (const DeviceError& error) {
    return error.what();
  }
  return std::nullopt;
}

bool is_readable_on(int device, const void* pointer) {
  const CurrentDevice current(device);
  cudaPointerAttributes memory{};
  return cudaPointerGetAttributes(&memory, pointer) == cudaSuccess &&
         memory.type != cudaMemoryTypeUnregistered &&
         (memory.type != cudaMemoryTypeDevice || memory.device == device);
}

void copy_bytes(void* to, const void* from, std::size_t count, int device, CUstream_st* stream) {
  const CurrentDevice current(device);
  check(cudaMemcpyAsync(to, from, count, cudaMemcpyDefault, stream), "copying an array");
  synchronize(stream);
}

std::shared_ptr<void> try_pinning(std::size_t bytes, int device) {
  const auto release = [=](void* memory) {
    const auto unpin = [=](void* pinned) { free_pinned_memory(pinned, bytes); };
    std::unique_ptr<void, decltype(unpin)> owner(memory, unpin);
    release_on(device, owner);
  };
  const CurrentDevice current(device);
  try {
    return {pin_new_memory(bytes), release};
  } catch (const OutOfHostMemory&) {
    return nullptr;
  }
}

}  // namespace gpusssp::detail::gpu
