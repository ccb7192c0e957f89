#pragma once

#include <cstddef>

#include "engine/tree_engine.hpp"
#include "gpu/backend.hpp"

namespace gpusssp::detail::gpu {

/// `make_engine`, and on top of it all that follows from trees.
template <Weight W>
[[nodiscard]] PreparedTreeEngine<W> make_tree_engine(const CsrArrays<W>& graph,
                                                     const EngineOptions& options, bool keep_arcs);

/// Between any two of host and device, behind what is queued on the options' stream. It waits.
void copy_bytes(void* to, const void* from, std::size_t bytes, const EngineOptions& options);

}  // namespace gpusssp::detail::gpu
