#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace gpusssp {

/// A vertex's index, from 0.
using Vertex = std::uint32_t;

/// A position in, or a count of, a graph's arcs.
using ArcIndex = std::uint64_t;

/// Stands where there is no vertex, such as the predecessor of a source.
inline constexpr Vertex no_vertex = std::numeric_limits<Vertex>::max();

/// Stands where there is no arc, such as the one into a source.
inline constexpr ArcIndex no_arc = std::numeric_limits<ArcIndex>::max();

template <class W>
concept Weight = std::same_as<W, std::uint32_t> || std::same_as<W, std::uint64_t> ||
                 std::same_as<W, float> || std::same_as<W, double>;

/// Integer weights are summed in 64 bits, and reals in their own type.
template <Weight W>
using Distance = std::conditional_t<std::is_integral_v<W>, std::uint64_t, W>;

/// The distance of a vertex that a search did not reach.
template <Weight W>
inline constexpr Distance<W> unreached =
    std::is_integral_v<W> ? std::numeric_limits<Distance<W>>::max()
                          : std::numeric_limits<Distance<W>>::infinity();

}  // namespace gpusssp
