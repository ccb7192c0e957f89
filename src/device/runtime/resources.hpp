#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <type_traits>

#include <cuda_runtime_api.h>

#include "device/kernel/shape.hpp"
#include "device/runtime/device_memory.hpp"
#include "device/runtime/staging.hpp"

namespace gpusssp::detail::gpu {

struct DestroyStream {
  void operator()(cudaStream_t stream) const noexcept { cudaStreamDestroy(stream); }
};

using OwnStream = std::unique_ptr<std::remove_pointer_t<cudaStream_t>, DestroyStream>;

/// One that waits for no other.
[[nodiscard]] OwnStream make_stream();

/// What an engine holds of one GPU, whatever its graph. The device must be current whenever this
/// is made, used or destroyed.
class DeviceResources {
 public:
  /// Without the caller's `stream`, it makes its own.
  DeviceResources(int device, std::optional<cudaStream_t> stream,
                  std::optional<std::size_t> budget = std::nullopt);
  DeviceResources(const DeviceResources&) = delete;
  DeviceResources(DeviceResources&&) = delete;
  DeviceResources& operator=(const DeviceResources&) = delete;
  DeviceResources& operator=(DeviceResources&&) = delete;
  ~DeviceResources();

  [[nodiscard]] int index() const { return index_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  /// For what only saves time: its allocator throws if the device has no room.
  [[nodiscard]] DeviceContext context() { return {&allocator_, stream_}; }
  /// For what a query cannot do without: its allocator then takes host memory.
  [[nodiscard]] DeviceContext spilling_context() { return {&spilling_allocator_, stream_}; }
  [[nodiscard]] const MemoryAccount& account() const { return account_; }
  [[nodiscard]] Staging& staging() { return staging_; }

  /// For an engine that will make the same arrays again and again, where allocating takes as long
  /// as the work. Where memory is plentiful, some of what it frees then stays for the next time.
  /// Only its own stream may touch a new array from here on.
  void recycle_memory();

 private:
  friend class Turn;

  int index_;
  OwnStream own_stream_;
  cudaStream_t stream_;
  MemoryAccount account_;
  DeviceAllocator allocator_{account_, Place::device};
  DeviceAllocator spilling_allocator_{account_, Place::device_or_host};
  Staging staging_;
  PinnedArray<Signal> signal_;
};

/// The right to launch cooperative kernels, and the way to signal to them. Nothing promises that
/// two cooperative grids run side by side, so all engines on a device take turns.
class Turn {
 public:
  /// A stop request ends the wait for the turn with Interrupted.
  Turn(DeviceResources& device, const std::stop_token& stop);

  /// For a kernel to poll; null if it could never change.
  [[nodiscard]] Signal* signal(bool may_pause = false) const {
    return may_pause || may_stop_ ? signal_ : nullptr;
  }

  /// Waits for the stream, and asks its kernel to pause if that takes longer than this.
  void wait(double pause_after_ms) const;

 private:
  struct RaiseStop {
    Signal* signal;
    void operator()() const;
  };

  std::unique_lock<std::timed_mutex> lock_;
  cudaStream_t stream_;
  Signal* signal_;
  bool may_stop_;
  std::optional<std::stop_callback<RaiseStop>> on_stop_;
};

}  // namespace gpusssp::detail::gpu
