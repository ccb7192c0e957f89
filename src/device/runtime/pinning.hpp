#pragma once

#include <cstddef>

namespace gpusssp::detail::gpu {

/// Host memory that the current device can address through the same pointer. A gigabyte takes a
/// fraction of `cudaHostAlloc`'s time. Throws OutOfHostMemory.
[[nodiscard]] void* pin_new_memory(std::size_t bytes);

/// Waits for the device, as `cudaFree` does.
void free_pinned_memory(void* memory, std::size_t bytes) noexcept;

}  // namespace gpusssp::detail::gpu
