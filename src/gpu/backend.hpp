#pragma once

// The GPU backend as plain C++. A build without CUDA links no_cuda.cpp in its place.

#include <optional>
#include <span>
#include <string>

#include <gpusssp/types.hpp>

#include "engine/engine.hpp"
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

/// CSR arrays. Those on the host have been validated; those on the device are validated here.
template <Weight W>
struct CsrArrays {
  std::span<const ArcIndex> offsets;
  std::span<const Vertex> heads;
  std::span<const W> weights;
  bool on_device = false;
  /// Each arc's position in the input. If it is empty, that is the arc's place in `heads`.
  std::span<const ArcIndex> positions{};
};

struct EngineOptions {
  int device = 0;
  /// Follows every arc from its head to its tail.
  bool reverse = false;
  /// The caller's stream; without one the engine makes its own.
  std::optional<CUstream_st*> stream;
  Hierarchy hierarchy = Hierarchy::automatic;
  /// Keeps each arc's position in the input on the device.
  bool keep_positions = false;
  Tuning tuning;
};

/// Uploads and prepares a graph. Throws DeviceError if the device cannot be used.
template <Weight W>
[[nodiscard]] PreparedEngine<W> make_engine(const CsrArrays<W>& graph,
                                            const EngineOptions& options);

}  // namespace gpusssp::detail::gpu
