#pragma once

// The way back of upload.hpp. The driver would fill pageable memory on one thread, and take its
// page faults there too.

#include <cstddef>

#include "device/runtime/device_memory.hpp"

namespace gpusssp::detail::gpu {

/// The device must be current whenever this is used or destroyed.
class ParallelDownload {
 public:
  explicit ParallelDownload(const DeviceContext& device) : device_(device) {}

  /// From the device to any memory. It waits for the stream, and then for the copy.
  template <class T>
  void copy(T* to, const T* from, std::size_t count) {
    copy_bytes(reinterpret_cast<std::byte*>(to), reinterpret_cast<const std::byte*>(from),
               count * sizeof(T));
  }

 private:
  void copy_bytes(std::byte* to, const std::byte* from, std::size_t bytes);

  DeviceContext device_;
  /// A pinned one for each thread, made when first needed.
  DeviceArray<std::byte> buffers_;
};

}  // namespace gpusssp::detail::gpu
