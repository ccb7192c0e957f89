#include "gpu/runtime/device.hpp"

#include <array>
#include <chrono>
#include <cstddef>
#include <optional>

#include <gpusssp/error.hpp>

#include "gpu/backend.hpp"
#include "gpu/runtime/device_memory.hpp"

namespace gpusssp::detail::gpu {
namespace {

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "asking about the GPU");
  return value;
}

}  // namespace

CurrentDevice::CurrentDevice(int device) {
  check(cudaGetDevice(&previous_), "choosing the GPU");
  check(cudaSetDevice(device), "choosing the GPU");
}

OwnedStream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
  return OwnedStream(stream);
}

std::string device_name(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "asking about the GPU");
  return static_cast<const char*>(properties.name);
}

std::unique_lock<std::timed_mutex> lock_device(int device, const std::stop_token& stop) {
  static std::array<std::timed_mutex, 64> turns;
  std::unique_lock turn(turns.at(static_cast<std::size_t>(device) % turns.size()), std::defer_lock);
  while (!stop.stop_requested()) {
    if (turn.try_lock_for(std::chrono::milliseconds(10))) {
      return turn;
    }
  }
  throw Interrupted();
}

int device_count() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

std::optional<std::string> why_unusable(int device) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    return "there is no NVIDIA driver, or it is too old for this build's CUDA";
  }
  if (status != cudaSuccess) {
    return cudaGetErrorString(status);
  }
  if (device < 0 || device >= count) {
    return "there is no GPU " + std::to_string(device) + "; this machine has GPUs 0 to " +
           std::to_string(count - 1);
  }
  try {
    const int capability = (10 * attribute(cudaDevAttrComputeCapabilityMajor, device)) +
                           attribute(cudaDevAttrComputeCapabilityMinor, device);
    if (capability < 75) {
      return "the GPU is sm_" + std::to_string(capability) + ", and sm_75 or later is needed";
    }
    if (attribute(cudaDevAttrCooperativeLaunch, device) == 0) {
      return "the GPU or its driver has no cooperative launch";
    }
    const CurrentDevice started(device);
  } catch (const DeviceError& error) {
    return error.what();
  }
  return std::nullopt;
}

}  // namespace gpusssp::detail::gpu
