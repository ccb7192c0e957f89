#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include <cuda_runtime_api.h>

#include "device/kernel/shape.hpp"

namespace gpusssp::detail::gpu {

/// Throws DeviceError, naming what was being done, unless `status` is success.
void check(cudaError_t status, const char* action);

/// Where an array lies. Kernels read and write host memory too, pinned and mapped, over the bus.
enum class Place : std::uint8_t { device, host, device_or_host };

/// What one engine may hold, and what it does.
struct MemoryAccount {
  static constexpr std::size_t most_pooled_bytes = std::size_t{512} << 20;

  std::optional<std::size_t> budget = std::nullopt;
  std::size_t device_bytes = 0;
  std::size_t peak_device_bytes = 0;
  std::size_t host_bytes = 0;
  /// If there is one, all but the largest arrays come from it and go back to it, in the order of
  /// this stream.
  cudaMemPool_t pool = nullptr;
  cudaStream_t pool_stream = nullptr;
};

/// What an allocation takes from the device, whose driver hands out whole pages.
[[nodiscard]] constexpr std::size_t footprint(std::size_t bytes) {
  constexpr std::size_t page = std::size_t{2} << 20;
  const std::size_t unit = bytes > page / 2 ? page : 512;
  return (bytes + unit - 1) / unit * unit;
}

/// All of an engine's device memory comes from here, and so stays within the account's budget. The
/// account outlives what is allocated.
class DeviceAllocator {
 public:
  class Release {
   public:
    Release() = default;
    Release(MemoryAccount* account, std::size_t bytes, Place place, bool is_pooled = false)
        : account_(account), bytes_(bytes), place_(place), is_pooled_(is_pooled) {}
    void operator()(void* memory) const noexcept;

    [[nodiscard]] std::size_t host_bytes() const { return place_ == Place::host ? bytes_ : 0; }
    /// Never `device_or_host`.
    [[nodiscard]] Place place() const { return place_; }

   private:
    MemoryAccount* account_ = nullptr;
    std::size_t bytes_ = 0;
    Place place_ = Place::device;
    bool is_pooled_ = false;
  };

  template <class T>
  using Array = std::unique_ptr<T, Release>;

  DeviceAllocator(MemoryAccount& account, Place usual_place)
      : account_(&account), usual_place_(usual_place) {}

  /// Uninitialised. Throws OutOfDeviceMemory, or for the host OutOfHostMemory.
  template <class T>
  [[nodiscard]] Array<T> allocate(std::size_t count, Place place) {
    Array<void> array = allocate_bytes(count * sizeof(T), place);
    const Release release = array.get_deleter();
    return Array<T>(static_cast<T*>(array.release()), release);
  }
  template <class T>
  [[nodiscard]] Array<T> allocate(std::size_t count) {
    return allocate<T>(count, usual_place_);
  }

  /// How much more of the device both the budget and the device itself allow, if
  /// `driver_bytes` of the device's are left alone.
  [[nodiscard]] std::size_t free_bytes(std::size_t driver_bytes = 0) const;
  /// The same for a destructor: zero if CUDA has failed.
  [[nodiscard]] std::size_t free_bytes_or_none() const noexcept;

 private:
  [[nodiscard]] Array<void> allocate_bytes(std::size_t bytes, Place place);
  [[nodiscard]] Array<void> allocate_on_host(std::size_t bytes);

  MemoryAccount* account_;
  Place usual_place_;
};

template <class T>
using DeviceArray = DeviceAllocator::Array<T>;

/// Where device work goes.
struct DeviceContext {
  DeviceAllocator* allocator;
  cudaStream_t stream;
};

template <class T>
[[nodiscard]] Place place_of(const DeviceArray<T>& array) {
  return array.get_deleter().place();
}

template <class... Ts>
[[nodiscard]] std::size_t bytes_on_host(const DeviceArray<Ts>&... arrays) {
  return ((arrays ? arrays.get_deleter().host_bytes() : 0) + ...);
}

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
