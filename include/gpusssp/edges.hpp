#pragma once

// A graph as its input lists it. An *edge* is one row of that input. It gives an arc from its tail
// to its head, or one back, or both, and those go by the edge's *position*, from 0.
//
// Whatever has a value for each arc has them in that order: either one for each edge, which serves
// both ways, or two for each edge, forward and then backward.

#include <cstdint>
#include <span>
#include <vector>

#include <gpusssp/types.hpp>

namespace gpusssp {

/// Which arcs an edge gives.
enum class Ways : std::uint8_t { forward = 1, backward = 2, both = 3 };

/// The caller's own edges.
template <Weight W>
struct EdgeView {
  std::span<const Vertex> tails{};
  std::span<const Vertex> heads{};
  /// An infinite one closes its arc, until a solver gets another.
  std::span<const W> weights{};
  /// If there are none, edges with one weight lead forward, and those with two both ways.
  std::span<const Ways> ways{};
  /// Integers have no infinity. If this is not empty, it marks the weights that count as such.
  std::span<const std::uint8_t> infinite{};
};

/// The same, with arrays of its own.
template <Weight W>
struct Edges {
  std::vector<Vertex> tails;
  std::vector<Vertex> heads;
  std::vector<W> weights;
  std::vector<Ways> ways;
  std::vector<std::uint8_t> infinite;

  [[nodiscard]] EdgeView<W> view() const { return {tails, heads, weights, ways, infinite}; }
};

}  // namespace gpusssp
