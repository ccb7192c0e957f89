#include "device/runtime/device.hpp"

#include <array>

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <gpusssp/error.hpp>

#include "device/runtime/device_memory.hpp"

namespace gpusssp::detail::gpu {
namespace {

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "asking about the GPU");
  return value;
}

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "asking about the GPU");
  return device;
}

/// The runtime hands out the driver's functions, so that programs start without a driver too.
template <class Function>
Function* driver_function(const char* name) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  check(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault),
        "finding the driver");
#else
  check(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault), "finding the driver");
#endif
  return reinterpret_cast<Function*>(function);
}

struct Driver {
  decltype(&cuCtxGetCurrent) get_current =
      driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  decltype(&cuCtxSetCurrent) set_current =
      driver_function<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
  decltype(&cuDevicePrimaryCtxRetain) retain =
      driver_function<decltype(cuDevicePrimaryCtxRetain)>("cuDevicePrimaryCtxRetain");
  decltype(&cuDevicePrimaryCtxRelease) release =
      driver_function<decltype(cuDevicePrimaryCtxRelease)>("cuDevicePrimaryCtxRelease");
};

const Driver& driver() {
  static const Driver functions;
  return functions;
}

}  // namespace

CurrentDevice::CurrentDevice(int device) : device_(device) {
  // The runtime keeps the context from here on, so releasing it below does not end it.
  check(cudaInitDevice(device, 0, 0), "starting the GPU");
  if (driver().get_current(&callers_) != CUDA_SUCCESS ||
      driver().retain(&own_, device) != CUDA_SUCCESS) {
    throw DeviceError("CUDA failed while choosing the GPU");
  }
  make_current(own_);
}

// NOLINTNEXTLINE(bugprone-exception-escape): the constructor has loaded the driver
CurrentDevice::~CurrentDevice() {
  make_current(callers_);
  driver().release(device_);
}

void CurrentDevice::make_current(CUctx_st* context) {
  driver().set_current(context);
}

unsigned multiprocessor_count() {
  return static_cast<unsigned>(attribute(cudaDevAttrMultiProcessorCount, current_device()));
}

std::size_t max_shared_bytes() {
  return static_cast<std::size_t>(
      attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, current_device()));
}

bool has_watchdog(int device) {
  return attribute(cudaDevAttrKernelExecTimeout, device) != 0;
}

std::string device_name(int device) {
  // The runtime tells it only with all the other properties, which is slow.
  static auto* const get_name = driver_function<decltype(cuDeviceGetName)>("cuDeviceGetName");
  std::array<char, 256> name{};
  if (get_name(name.data(), name.size(), device) != CUDA_SUCCESS) {
    throw DeviceError("CUDA failed while asking about the GPU");
  }
  return name.data();
}

std::optional<std::string> why_unfit(int device) {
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
  const int capability = (10 * attribute(cudaDevAttrComputeCapabilityMajor, device)) +
                         attribute(cudaDevAttrComputeCapabilityMinor, device);
  if (capability < 75) {
    return "the GPU is sm_" + std::to_string(capability) + ", and sm_75 or later is needed";
  }
  if (attribute(cudaDevAttrCooperativeLaunch, device) == 0) {
    return "the GPU or its driver has no cooperative launch";
  }
  return std::nullopt;
}

}  // namespace gpusssp::detail::gpu
