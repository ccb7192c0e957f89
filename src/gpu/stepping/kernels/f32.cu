#include "gpu/stepping/kernel.cuh"

namespace gpusssp::detail::gpu {

template struct SearchKernel<FirstMetric<float>>;

}  // namespace gpusssp::detail::gpu
