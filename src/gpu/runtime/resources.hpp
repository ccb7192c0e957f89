#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <type_traits>

#include <cuda_runtime_api.h>

#include "gpu/runtime/device_memory.hpp"
#include "gpu/runtime/shape.hpp"

namespace gpusssp::detail::gpu {

/// What an engine holds of one GPU, whatever its graph. The device must be current whenever this
/// is made, used or destroyed.
class DeviceResources {
 public:
  /// Without the caller's `stream`, it makes one that waits for no other.
  DeviceResources(int device, std::optional<cudaStream_t> stream);

  [[nodiscard]] int index() const { return index_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  [[nodiscard]] DeviceContext context() { return {&allocator_, stream_}; }
  [[nodiscard]] std::size_t peak_bytes() const { return allocator_.peak_bytes(); }

 private:
  friend class Turn;

  struct DestroyStream {
    void operator()(cudaStream_t stream) const noexcept { cudaStreamDestroy(stream); }
  };

  int index_;
  std::unique_ptr<std::remove_pointer_t<cudaStream_t>, DestroyStream> own_stream_;
  cudaStream_t stream_ = nullptr;
  DeviceAllocator allocator_;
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
