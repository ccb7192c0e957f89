#pragma once

#include <gpusssp/solver.hpp>

#include "gpu/backend.hpp"

namespace gpusssp::detail::gpu {

[[nodiscard]] inline EngineOptions engine_options(const SolverOptions& options) {
  EngineOptions engine;
  engine.device = options.device;
  engine.reverse = options.reverse;
  engine.stream = options.stream;
  engine.hierarchy = options.hierarchy;
  engine.device_memory = options.device_memory;
  engine.tuning.mechanisms = options.mechanisms;
  return engine;
}

}  // namespace gpusssp::detail::gpu
