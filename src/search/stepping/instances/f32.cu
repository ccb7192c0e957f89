#include "search/stepping/kernel/kernel.cuh"

namespace gpusssp::detail::gpu {

template struct SearchKernel<FirstMetric<float>>;

}  // namespace gpusssp::detail::gpu
