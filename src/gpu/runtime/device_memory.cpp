#include "gpu/runtime/device_memory.hpp"

#include <algorithm>
#include <string>

#include <gpusssp/error.hpp>

namespace gpusssp::detail::gpu {
namespace {

[[noreturn]] void throw_out_of_memory(std::size_t needed, std::size_t free) {
  constexpr std::size_t mebibyte = std::size_t{1} << 20;
  throw OutOfDeviceMemory(
      "not enough GPU memory: " + std::to_string((needed + mebibyte - 1) / mebibyte) +
      " MiB needed, " + std::to_string(free / mebibyte) + " MiB free");
}

}  // namespace

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) {
    return;
  }
  cudaGetLastError();  // or the next caller to ask would be told of this error too
  const std::string message =
      std::string("CUDA failed while ") + action + ": " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) {  // Loading a kernel takes memory too.
    throw OutOfDeviceMemory(message);
  }
  throw DeviceError(message);
}

std::size_t free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return free;
}

void require_device_bytes(std::size_t bytes) {
  if (const std::size_t free = free_device_bytes(); bytes > free) {
    throw_out_of_memory(bytes, free);
  }
}

void* DeviceAllocator::allocate_bytes(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw_out_of_memory(held_bytes_ + bytes, held_bytes_ + free_device_bytes());
  }
  check(status, "allocating memory");
  held_bytes_ += bytes;
  peak_bytes_ = std::max(peak_bytes_, held_bytes_);
  return memory;
}

void DeviceAllocator::Release::operator()(void* memory) const noexcept {
  cudaFree(memory);
  allocator_->held_bytes_ -= bytes_;
}

}  // namespace gpusssp::detail::gpu
