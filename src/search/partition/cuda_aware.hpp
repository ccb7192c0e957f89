#pragma once

namespace gpusssp::detail::partition {

/// Whether to hand MPI buffers in a GPU's memory. MPI must be running.
///
/// The standard has no way to ask, so the variable GPUSSSP_MPI_BUFFERS overrules what an MPI says
/// of itself. Throws InputError unless that is `host`, `device` or empty.
[[nodiscard]] bool use_device_buffers();

}  // namespace gpusssp::detail::partition
