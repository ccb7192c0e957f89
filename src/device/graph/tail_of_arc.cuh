#pragma once

#include <cstdint>

#include <gpusssp/collective/merge_path.cuh>
#include <gpusssp/types.hpp>

namespace gpusssp::detail::gpu {

/// The vertex whose row holds `arc`.
__device__ inline Vertex tail_of_arc(const ArcIndex* offsets, Vertex vertex_count, ArcIndex arc) {
  return collective::partition_point(0, vertex_count,
                                     [&](Vertex vertex) { return offsets[vertex + 1] <= arc; });
}

/// The arc of this number in a sample. Steps of the golden ratio never fall in with the lengths of
/// the rows.
__device__ inline ArcIndex evenly_spread(std::uint64_t number, ArcIndex arc_count) {
  return __umul64hi(number * 0x9E3779B97F4A7C15U, arc_count);
}

}  // namespace gpusssp::detail::gpu
