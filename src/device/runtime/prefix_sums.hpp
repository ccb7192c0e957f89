#pragma once

#include <cstddef>
#include <cstdint>

#include "device/runtime/arena.hpp"
#include "device/runtime/device_memory.hpp"

namespace gpusssp::detail::gpu {

/// Has the driver load this file's code.
void load_prefix_sums_code(cudaStream_t stream);

/// Replaces `count` numbers by the sums of those before them, and returns the place of their total,
/// which follows them. It does not wait.
class PrefixSums {
 public:
  explicit PrefixSums(const DeviceContext& device) : stream_(device.stream), scratch_(device) {}

  const std::uint64_t* operator()(std::uint64_t* numbers, std::size_t count);

 private:
  cudaStream_t stream_;
  Arena scratch_;
};

}  // namespace gpusssp::detail::gpu
