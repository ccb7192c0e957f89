#pragma once

// Checks on the caller's arrays that need none of their contents. Both throw InputError.

#include <cstddef>

#include <gpusssp/solver.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp::detail {

/// Also throws DeviceError if `device` is unusable.
template <Weight W>
void check_device_graph(const DeviceGraphView<W>& graph, int device);

template <Weight W>
void check_tree_arrays(const TreeArrays<W>& arrays, std::size_t searches, Vertex vertex_count);

}  // namespace gpusssp::detail
