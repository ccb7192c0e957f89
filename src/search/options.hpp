#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <gpusssp/solver.hpp>

#include "device/kernel/tuning.hpp"

namespace gpusssp::detail::gpu {

struct SearcherOptions {
  int device = 0;
  /// Follows every arc from its head to its tail.
  bool reverse = false;
  /// The caller's stream; without one the searcher makes its own.
  std::optional<CUstream_st*> stream{};
  Hierarchy hierarchy = Hierarchy::automatic;
  /// The most that may be allocated on the device.
  std::optional<std::size_t> device_memory{};
  Tuning tuning{};
  /// What the caller is going to allocate there. Copies that only save time leave room for it.
  std::size_t reserved_bytes = 0;
  /// In rising order.
  std::vector<Vertex> zones{};

  [[nodiscard]] static SearcherOptions of(const SolverOptions& options) {
    SearcherOptions own{options.device, options.reverse, options.stream, options.hierarchy,
                        options.device_memory};
    own.tuning.mechanisms = options.mechanisms;
    return own;
  }
};

}  // namespace gpusssp::detail::gpu
