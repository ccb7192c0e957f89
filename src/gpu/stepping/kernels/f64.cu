#include "gpu/stepping/kernel.cuh"

namespace gpusssp::detail::gpu {

template struct SearchKernel<FirstMetric<double>>;

}  // namespace gpusssp::detail::gpu
