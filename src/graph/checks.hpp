#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <type_traits>

#include <gpusssp/error.hpp>
#include <gpusssp/types.hpp>

#include "support/text.hpp"

namespace gpusssp::detail {

/// `no_vertex` is never an index, so it can be a count.
inline constexpr std::uint64_t max_vertex_count = no_vertex;

template <Weight W>
[[nodiscard]] constexpr bool is_valid_weight(W weight) {
  if constexpr (std::is_integral_v<W>) {
    return true;
  } else {
    return weight >= 0 && weight <= std::numeric_limits<W>::max();
  }
}

inline void check_vertex_count(std::uint64_t count) {
  if (count == 0) {
    throw InputError("the graph has no vertices");
  }
  if (count > max_vertex_count) {
    throw InputError(concat(count, " vertices are more than the limit of ", max_vertex_count));
  }
}

// The messages stand apart, so that the checks are short enough to inline into loops over all arcs.

[[noreturn]] inline void refuse_vertex(std::uint64_t vertex, std::uint64_t vertex_count,
                                       std::string_view role) {
  throw InputError(concat(role, ' ', vertex, " is outside the graph, whose ids run from 0 to ",
                          vertex_count - 1));
}

template <Weight W>
[[noreturn]] void refuse_weight(W weight, ArcIndex arc) {
  throw InputError(
      concat("arc ", arc, " has weight ", weight, "; weights must be finite and not negative"));
}

inline void check_vertex(std::uint64_t vertex, std::uint64_t vertex_count, std::string_view role) {
  if (vertex >= vertex_count) {
    refuse_vertex(vertex, vertex_count, role);
  }
}

template <Weight W>
void check_weight(W weight, ArcIndex arc) {
  if (!is_valid_weight(weight)) {
    refuse_weight(weight, arc);
  }
}

}  // namespace gpusssp::detail
