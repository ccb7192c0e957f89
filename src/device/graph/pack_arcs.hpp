#pragma once

#include <cstddef>

#include "device/kernel/csr_view.hpp"
#include "graph/csr_arrays.hpp"

namespace gpusssp::detail::gpu {

/// On the host, `count` arcs from number `first` on. It has a file of its own because host code in
/// a .cu file is not vectorised.
template <Weight W>
void pack_arcs(const CsrArrays<W>& graph, std::size_t first, std::size_t count, PackedArc<W>* to);

}  // namespace gpusssp::detail::gpu
