#include "search/stepping/kernel/kernel.cuh"

namespace gpusssp::detail::gpu {

template struct SearchKernel<FirstMetric<double>>;

}  // namespace gpusssp::detail::gpu
