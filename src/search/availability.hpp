#pragma once

// What can be asked of a GPU before there is a graph on it. A build without CUDA has these too.

#include <optional>
#include <string>

namespace gpusssp::detail::gpu {

/// How many GPUs this process sees.
[[nodiscard]] int device_count();

/// Why `device` cannot run the solver, or nothing if it can. Starts CUDA on that device,
/// and loads a kernel.
[[nodiscard]] std::optional<std::string> why_unusable(int device);

/// Whether a kernel on `device` can read from there.
[[nodiscard]] bool is_readable_on(int device, const void* pointer);

}  // namespace gpusssp::detail::gpu
