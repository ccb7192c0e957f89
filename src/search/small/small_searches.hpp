#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "device/kernel/csr_view.hpp"
#include "device/runtime/arena.hpp"
#include "query/request.hpp"

namespace gpusssp::detail::gpu {

/// A small search that reaches more gives up.
inline constexpr std::uint32_t small_search_vertices = 1536;

/// Device memory with that many elements for each search. It gets the vertices that are reached, in
/// rising order, and after their distances `unreached<W>`.
template <Weight W>
struct SmallTrees {
  Vertex* vertices;
  Distance<W>* distances;
};

/// Leaves out the vertices from `vertex_count` on, and waits for the stream.
template <Weight W>
[[nodiscard]] std::vector<Summary<W>> search_small(CsrView<W> graph, Vertex vertex_count,
                                                   std::span<const Search> searches,
                                                   Distance<W> cutoff, SmallTrees<W> trees,
                                                   Arena& scratch, cudaStream_t stream);

}  // namespace gpusssp::detail::gpu
