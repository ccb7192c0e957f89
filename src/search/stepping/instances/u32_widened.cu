#include "search/stepping/kernel/kernel.cuh"

namespace gpusssp::detail::gpu {

template struct SearchKernel<WidenedMetric>;

}  // namespace gpusssp::detail::gpu
