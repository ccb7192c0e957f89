#pragma once

#include "outputs/gpu_job.hpp"
#include "query/engine.hpp"

namespace gpusssp::detail::gpu {

/// `Engine::answer` for a plan that reads trees, or wants paths.
template <Weight W>
void read_forests(const Job<W>& job, const TakeAnswer<W>& take, Conclusion<W>& conclusion);

}  // namespace gpusssp::detail::gpu
