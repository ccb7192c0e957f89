#pragma once

// A GPU and a stream on it, as scoped resources.

#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <type_traits>

#include <cuda_runtime_api.h>

namespace gpusssp::detail::gpu {

/// Makes a device current for a scope, and then gives the thread its own back.
class CurrentDevice {
 public:
  explicit CurrentDevice(int device);
  CurrentDevice(const CurrentDevice&) = delete;
  CurrentDevice(CurrentDevice&&) = delete;
  CurrentDevice& operator=(const CurrentDevice&) = delete;
  CurrentDevice& operator=(CurrentDevice&&) = delete;
  ~CurrentDevice() { cudaSetDevice(previous_); }

 private:
  int previous_ = 0;
};

struct DestroyStream {
  void operator()(cudaStream_t stream) const noexcept { cudaStreamDestroy(stream); }
};
using OwnedStream = std::unique_ptr<std::remove_pointer_t<cudaStream_t>, DestroyStream>;

[[nodiscard]] OwnedStream make_stream();

[[nodiscard]] std::string device_name(int device);

/// Nothing promises that two cooperative grids run side by side, so launches take turns.
/// A stop request ends the wait with Interrupted.
[[nodiscard]] std::unique_lock<std::timed_mutex> lock_device(int device,
                                                             const std::stop_token& stop);

}  // namespace gpusssp::detail::gpu
