#include "device/runtime/device_memory.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include <gpusssp/error.hpp>

#include "device/runtime/pinning.hpp"
#include "support/memory.hpp"

namespace gpusssp::detail::gpu {
namespace {

[[noreturn]] void throw_out_of_memory(std::size_t needed, std::size_t free) {
  constexpr std::size_t mebibyte = std::size_t{1} << 20;
  throw OutOfDeviceMemory(
      "not enough GPU memory: " + std::to_string((needed + mebibyte - 1) / mebibyte) +
      " MiB needed, " + std::to_string(free / mebibyte) + " MiB free");
}

std::size_t left_of_budget(const MemoryAccount& account) {
  return account.budget.value_or(std::numeric_limits<std::size_t>::max()) - account.device_bytes;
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

std::size_t DeviceAllocator::free_bytes(std::size_t driver_bytes) const {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return std::min(free - std::min(free, driver_bytes), left_of_budget(*account_));
}

std::size_t DeviceAllocator::free_bytes_or_none() const noexcept try {
  return free_bytes();
} catch (const Error&) {
  return 0;
}

DeviceAllocator::Array<void> DeviceAllocator::allocate_bytes(std::size_t bytes, Place place) {
  if (bytes == 0) {
    return nullptr;
  }
  const std::size_t taken = footprint(bytes);
  if (place != Place::host && taken <= left_of_budget(*account_)) {
    void* memory = nullptr;
    const bool is_pooled = account_->pool != nullptr && bytes <= MemoryAccount::most_pooled_bytes;
    if (const cudaError_t status =
            is_pooled
                ? cudaMallocFromPoolAsync(&memory, bytes, account_->pool, account_->pool_stream)
                : cudaMalloc(&memory, bytes);
        status != cudaErrorMemoryAllocation) {
      check(status, "allocating memory");
      account_->device_bytes += taken;
      account_->peak_device_bytes = std::max(account_->peak_device_bytes, account_->device_bytes);
      return {memory, Release(account_, taken, Place::device, is_pooled)};
    }
    cudaGetLastError();
  }
  if (place == Place::device) {
    throw_out_of_memory(account_->device_bytes + taken, account_->device_bytes + free_bytes());
  }
  return allocate_on_host(bytes);
}

DeviceAllocator::Array<void> DeviceAllocator::allocate_on_host(std::size_t bytes) {
  require_host_memory(static_cast<double>(account_->host_bytes + bytes),
                      "what the GPU has no room for");
  void* memory = pin_new_memory(bytes);
  account_->host_bytes += bytes;
  return {memory, Release(account_, bytes, Place::host)};
}

void DeviceAllocator::Release::operator()(void* memory) const noexcept {
  if (place_ == Place::host) {
    free_pinned_memory(memory, bytes_);
    account_->host_bytes -= bytes_;
  } else {
    static_cast<void>(is_pooled_ ? cudaFreeAsync(memory, account_->pool_stream) : cudaFree(memory));
    account_->device_bytes -= bytes_;
  }
}

}  // namespace gpusssp::detail::gpu
