#pragma once

// A raster's cells as text: their indices, counted from `base`, with colons between them.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <gpusssp/types.hpp>

#include "support/text.hpp"

namespace gpusssp::detail {

[[nodiscard]] inline std::string id_of_cell(std::size_t vertex, std::span<const std::size_t> shape,
                                            Vertex base) {
  std::string id;
  for (std::size_t axis = shape.size(); axis-- > 0; vertex /= shape[axis]) {
    id.insert(0, concat(axis == 0 ? "" : ":", (vertex % shape[axis]) + base));
  }
  return id;
}

[[nodiscard]] inline std::optional<Vertex> find_cell(std::string_view id,
                                                     std::span<const std::size_t> shape,
                                                     Vertex base) {
  if (std::ranges::count(id, ':') + 1 != std::ssize(shape)) {
    return std::nullopt;
  }
  std::size_t vertex = 0;
  for (const std::size_t extent : shape) {
    const std::optional index = parse<Vertex>(id.substr(0, id.find(':')));
    if (!index || *index < base || *index - base >= extent) {
      return std::nullopt;
    }
    vertex = (vertex * extent) + *index - base;
    id.remove_prefix(id.find(':') + 1);
  }
  return static_cast<Vertex>(vertex);
}

}  // namespace gpusssp::detail
