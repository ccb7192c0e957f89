// The driver faults in and pins small pages one at a time, on one thread. So this takes huge pages,
// has all cores fault them in, and only then hands them over.

#include "device/runtime/pinning.hpp"

#include <sys/mman.h>

#include <cuda_runtime_api.h>

#include <gpusssp/error.hpp>

#include "device/runtime/device_memory.hpp"
#include "support/memory.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::gpu {
namespace {

/// Where it cannot, as under Windows' driver, only `cudaHostAlloc` gives one pointer for both.
bool device_takes_host_pointers() noexcept {
  int device = 0;
  int takes = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&takes, cudaDevAttrCanUseHostPointerForRegisteredMem, device);
  return takes != 0;
}

cudaError_t map_and_register(void*& memory, std::size_t bytes) {
  memory = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) {
    return cudaErrorMemoryAllocation;
  }
  ::madvise(memory, bytes, MADV_DONTFORK);  // A child would have to copy pinned pages at once.
  fault_in({static_cast<std::byte*>(memory), bytes});
  const cudaError_t status = cudaHostRegister(memory, bytes, cudaHostRegisterMapped);
  if (status != cudaSuccess) {
    ::munmap(memory, bytes);
  }
  return status;
}

}  // namespace

void* pin_new_memory(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = device_takes_host_pointers()
                                 ? map_and_register(memory, bytes)
                                 : cudaHostAlloc(&memory, bytes, cudaHostAllocMapped);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw OutOfHostMemory(
        concat("the system refuses to pin ", bytes >> 20, " MiB of host memory for the GPU"));
  }
  check(status, "pinning host memory");
  return memory;
}

void free_pinned_memory(void* memory, std::size_t bytes) noexcept {
  if (device_takes_host_pointers()) {
    cudaDeviceSynchronize();
    cudaHostUnregister(memory);
    ::munmap(memory, bytes);
  } else {
    cudaFreeHost(memory);
  }
}

}  // namespace gpusssp::detail::gpu
