#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include <cuda_runtime_api.h>

#include "gpu/runtime/shape.hpp"

namespace gpusssp::detail::gpu {

/// Throws DeviceError, naming what was being done, unless `status` is success.
void check(cudaError_t status, const char* action);

/// Allocates an engine's device memory and keeps account of it. Outlives what it allocates.
class DeviceAllocator {
 public:
  class Release {
   public:
    Release() = default;
    Release(DeviceAllocator* allocator, std::size_t bytes) : allocator_(allocator), bytes_(bytes) {}
    void operator()(void* memory) const noexcept;

   private:
    DeviceAllocator* allocator_ = nullptr;
    std::size_t bytes_ = 0;
  };

  template <class T>
  using Array = std::unique_ptr<T, Release>;

  /// Uninitialised. Throws OutOfDeviceMemory.
  template <class T>
  [[nodiscard]] Array<T> allocate(std::size_t count) {
    const std::size_t bytes = count * sizeof(T);
    return Array<T>(static_cast<T*>(allocate_bytes(bytes)), Release(this, bytes));
  }

  [[nodiscard]] std::size_t peak_bytes() const { return peak_bytes_; }

 private:
  void* allocate_bytes(std::size_t bytes);

  std::size_t held_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
};

template <class T>
using DeviceArray = DeviceAllocator::Array<T>;

/// Where device work goes.
struct DeviceContext {
  DeviceAllocator* allocator;
  cudaStream_t stream;
};

[[nodiscard]] std::size_t free_device_bytes();

/// Throws OutOfDeviceMemory, with both figures, unless this much is free.
void require_device_bytes(std::size_t bytes);

/// Page-locked host memory, which the device can address as well.
struct ReleasePinned {
  void operator()(void* memory) const noexcept { cudaFreeHost(memory); }
};

template <class T>
using PinnedArray = std::unique_ptr<T, ReleasePinned>;

template <class T>
[[nodiscard]] PinnedArray<T> allocate_pinned(std::size_t count) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, count * sizeof(T), cudaHostAllocMapped), "pinning host memory");
  return PinnedArray<T>(static_cast<T*>(memory));
}

/// Between any two of host and device. Does not wait for the copy.
template <class T>
void copy_async(T* to, const T* from, std::size_t count, cudaStream_t stream) {
  if (count != 0) {
    check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream), "copying");
  }
}

/// `count` rows of `length` elements each, likewise.
template <class T>
void copy_rows_async(Rows<T> to, Rows<const T> from, std::size_t length, std::size_t count,
                     cudaStream_t stream) {
  constexpr std::size_t max_pitch = (std::size_t{1} << 31) - 1;
  if (count > 1 && larger(to.stride, from.stride) * sizeof(T) <= max_pitch) {
    check(cudaMemcpy2DAsync(to.first, to.stride * sizeof(T), from.first, from.stride * sizeof(T),
                            length * sizeof(T), count, cudaMemcpyDefault, stream),
          "copying");
    return;
  }
  for (std::size_t row = 0; row < count; ++row) {
    copy_async(to[row], from[row], length, stream);
  }
}

/// Sets every byte of `count` elements. Does not wait.
template <class T>
void fill_bytes_async(T* to, int byte, std::size_t count, cudaStream_t stream) {
  check(cudaMemsetAsync(to, byte, count * sizeof(T), stream), "clearing memory");
}

template <class T>
[[nodiscard]] DeviceArray<T> upload(std::span<const T> from, const DeviceContext& device) {
  DeviceArray<T> array = device.allocator->allocate<T>(from.size());
  copy_async(array.get(), from.data(), from.size(), device.stream);
  return array;
}

inline void synchronize(cudaStream_t stream) {
  check(cudaStreamSynchronize(stream), "running on the GPU");
}

/// One value from device memory. Waits for the stream.
template <class T>
[[nodiscard]] T read_back(const T* from, cudaStream_t stream) {
  T value{};
  copy_async(&value, from, 1, stream);
  synchronize(stream);
  return value;
}

}  // namespace gpusssp::detail::gpu
