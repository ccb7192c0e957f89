#pragma once

// The GPU backend as plain C++. A build without CUDA links no_cuda.cpp in its place.

#include <cstddef>
#include <optional>
#include <string>

#include <gpusssp/types.hpp>

#include "engine/engine.hpp"
#include "gpu/graph/csr_arrays.hpp"
#include "gpu/runtime/tuning.hpp"

struct CUstream_st;

namespace gpusssp::detail::gpu {

/// How many GPUs this process sees.
[[nodiscard]] int device_count();

/// Why `device` cannot run the solver, or nothing if it can. Starts CUDA on that device,
/// and loads a kernel.
[[nodiscard]] std::optional<std::string> why_unusable(int device);

/// Whether a kernel on `device` can read from there.
[[nodiscard]] bool is_readable_on(int device, const void* pointer);

struct EngineOptions {
  int device = 0;
  /// Follows every arc from its head to its tail.
  bool reverse = false;
  /// The caller's stream; without one the engine makes its own.
  std::optional<CUstream_st*> stream;
  Hierarchy hierarchy = Hierarchy::automatic;
  /// The most that may be allocated on the device.
  std::optional<std::size_t> device_memory;
  /// What the caller is going to allocate there. Copies that only save time leave room for it.
  std::size_t reserved_bytes = 0;
  Tuning tuning;
};

/// Uploads and prepares a graph, and leaves in host memory what does not fit. Throws DeviceError if
/// the device cannot be used, and OutOfDeviceMemory if it cannot hold the labels.
template <Weight W>
[[nodiscard]] PreparedEngine<W> make_engine(const CsrArrays<W>& graph,
                                            const EngineOptions& options);

}  // namespace gpusssp::detail::gpu
