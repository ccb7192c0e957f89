#pragma once

// The kernels' decisions are plain GPUSSSP_HOST_DEVICE functions, so that a machine without a GPU
// can test them.

#include <gpusssp/collective/detail/min_max.hpp>
#include <gpusssp/collective/detail/partition_point.hpp>

namespace gpusssp::detail::gpu {

// NOLINTBEGIN(misc-unused-using-decls)
using collective::detail::larger;
using collective::detail::smaller;
// NOLINTEND(misc-unused-using-decls)

}  // namespace gpusssp::detail::gpu
