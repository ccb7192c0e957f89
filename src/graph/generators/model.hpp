#pragma once

// A model makes one kind of graph: its `add_edges(vertex, edges)` appends the edges that a vertex's
// number gives rise to. All randomness is a hash of the seed and that number, so threads need not
// agree on an order. Reals are only multiplied, divided and rooted, which every machine rounds
// alike; sums are of integers.

#include <cstdint>
#include <vector>

#include <gpusssp/graph.hpp>

namespace gpusssp::detail::generators {

using Edges = std::vector<Arc<double>>;

/// SplitMix64, because the standard library's distributions differ between libraries.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream) : state_(mix(mix(seed + 1) + stream)) {}

  std::uint32_t below(std::uint64_t bound) {
    state_ += 0x9E3779B97F4A7C15;
    return static_cast<std::uint32_t>(mix(state_) % bound);
  }

  /// A whole number from 1 to `largest`.
  double weight(std::uint32_t largest) { return 1 + below(largest); }

  /// From [0, 1), and exact as a `float`.
  double fraction() {
    constexpr std::uint32_t steps = 1U << 24;
    return static_cast<double>(below(steps)) / steps;
  }

  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

 private:
  std::uint64_t state_;
};

/// The side of the smallest square or cube that has `count` cells.
[[nodiscard]] inline Vertex side_for(Vertex count, int dimensions) {
  std::uint64_t side = 1;
  while (side * side * (dimensions == 3 ? side : 1) < count) {
    ++side;
  }
  return static_cast<Vertex>(side);
}

}  // namespace gpusssp::detail::generators
