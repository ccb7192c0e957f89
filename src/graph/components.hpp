#pragma once

#include <span>
#include <utility>
#include <vector>

#include <gpusssp/types.hpp>

namespace gpusssp::detail {

/// For each vertex, the number of its strong component, from 0.
[[nodiscard]] std::vector<Vertex> strong_components(
    Vertex vertex_count, std::span<const std::pair<Vertex, Vertex>> arcs);

}  // namespace gpusssp::detail
