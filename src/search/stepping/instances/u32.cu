#include "search/stepping/kernel/kernel.cuh"

namespace gpusssp::detail::gpu {

template struct SearchKernel<FirstMetric<std::uint32_t>>;

}  // namespace gpusssp::detail::gpu
