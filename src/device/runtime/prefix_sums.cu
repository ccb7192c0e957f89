#include "device/runtime/prefix_sums.hpp"

#include <algorithm>
#include <bit>

#include <cub/device/device_scan.cuh>

#include "device/kernel/launching.cuh"

namespace gpusssp::detail::gpu {

void load_prefix_sums_code(cudaStream_t stream) {
  for_each_on_device(1, stream, [] __device__(std::size_t) {});
}

const std::uint64_t* PrefixSums::operator()(std::uint64_t* numbers, std::size_t count) {
  // The number after the last goes into no sum, but is read.
  fill_bytes_async(numbers + count, 0, 1, stream_);
  const auto scan = [&](void* scratch, std::size_t& bytes) {
    check(cub::DeviceScan::ExclusiveSum(scratch, bytes, numbers, numbers, count + 1, stream_),
          "adding up counts");
  };
  std::size_t bytes = 0;
  scan(nullptr, bytes);
  scan(scratch_.hold<std::byte>(std::bit_ceil(std::max<std::size_t>(bytes, 1 << 20))), bytes);
  return numbers + count;
}

}  // namespace gpusssp::detail::gpu
