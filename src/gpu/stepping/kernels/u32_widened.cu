#include "gpu/stepping/kernel.cuh"

namespace gpusssp::detail::gpu {

template struct SearchKernel<WidenedMetric>;

}  // namespace gpusssp::detail::gpu
