#pragma once

// What can be asked of a GPU before there is a graph on it. A build without CUDA has these too.

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

struct CUstream_st;

namespace gpusssp::detail::gpu {

/// How many GPUs this process sees.
[[nodiscard]] int device_count();

/// Why `device` cannot run the solver, or nothing if it can. Starts CUDA on that device,
/// and loads a kernel.
[[nodiscard]] std::optional<std::string> why_unusable(int device);

/// Whether a kernel on `device` can read from there.
[[nodiscard]] bool is_readable_on(int device, const void* pointer);

/// Between any two of host and device memory, behind what the stream has queued, and waits for it.
void copy_bytes(void* to, const void* from, std::size_t count, int device, CUstream_st* stream);

/// Host memory from which `device` copies several times as fast; null if the system refuses.
[[nodiscard]] std::shared_ptr<void> try_pinning(std::size_t bytes, int device);

}  // namespace gpusssp::detail::gpu
