#pragma once

// A GPU, and what a thread needs to work on it.

#include <cstddef>
#include <exception>
#include <memory>
#include <optional>
#include <string>

struct CUctx_st;

namespace gpusssp::detail::gpu {

/// Makes a device current for a scope, and then leaves the thread as it was. `cudaSetDevice` could
/// not do that: going back to a thread's default device would start CUDA there too.
class CurrentDevice {
 public:
  explicit CurrentDevice(int device);
  CurrentDevice(const CurrentDevice&) = delete;
  CurrentDevice(CurrentDevice&&) = delete;
  CurrentDevice& operator=(const CurrentDevice&) = delete;
  CurrentDevice& operator=(CurrentDevice&&) = delete;
  ~CurrentDevice();

  /// Runs the caller's own code with the caller's own device.
  template <class Work>
  void step_aside(const Work& work) const {
    make_current(callers_);
    const std::unique_ptr<CUctx_st, void (*)(CUctx_st*)> come_back(own_, make_current);
    work();
  }

 private:
  static void make_current(CUctx_st* context);

  int device_;
  CUctx_st* callers_ = nullptr;
  CUctx_st* own_ = nullptr;
};

/// Resets each owner in turn. Freeing on a thread without a device would start CUDA on the first.
template <class... Owners>
void release_on(int device, Owners&... owners) noexcept {
  try {
    const CurrentDevice current(device);
    (owners.reset(), ...);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): CUDA has shut down
  }
}

/// What rules `device` out before any kernel is tried, if anything.
[[nodiscard]] std::optional<std::string> why_unfit(int device);

[[nodiscard]] std::string device_name(int device);

/// Of the current device.
[[nodiscard]] unsigned multiprocessor_count();
[[nodiscard]] std::size_t max_shared_bytes();

/// Whether `device` drives a display, and so ends kernels that run for a few seconds.
[[nodiscard]] bool has_watchdog(int device);

}  // namespace gpusssp::detail::gpu
