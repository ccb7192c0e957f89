#pragma once

// Whether a graph equals its transpose, from one pass over its arcs in any order. Looking each
// arc's reverse up instead would take minutes where the arcs lie in host memory.
//
// Each arc stands for the factor r + tail + a head + b (weight's low half) + c (its high half),
// modulo the prime p = 2^61 - 1. Different arcs give different irreducible polynomials in r, a, b
// and c. So the product over all arcs is the same polynomial as that over all arcs turned round
// only if both are the same multiset. Otherwise their difference has a degree of at most m, the
// number of arcs, and by the Schwartz-Zippel lemma vanishes at a random point with a probability of
// at most m / p. Four points are drawn afresh for each graph, so whatever the graph, it is wrongly
// called symmetric with a probability of at most (m / p)^4: about 2^-116 for 2^32 arcs.

#include <cstdint>
#include <random>

#include <cuda/std/array>

#include <gpusssp/types.hpp>

#include "gpu/runtime/host_device.hpp"

namespace gpusssp::detail::gpu {

class SymmetryTest {
 public:
  static constexpr int trials = 4;
  static constexpr std::uint64_t prime = (std::uint64_t{1} << 61) - 1;

  /// The values at each point for some arcs: first as they are, then turned round.
  struct Products {
    cuda::std::array<std::uint64_t, 2 * trials> values{1, 1, 1, 1, 1, 1, 1, 1};

    GPUSSSP_HOST_DEVICE void include(const Products& other) {
      for (int i = 0; i < 2 * trials; ++i) {
        values[i] = reduce(Wide{values[i]} * other.values[i]);
      }
    }

    [[nodiscard]] bool are_symmetric() const {
      for (int i = 0; i < trials; ++i) {
        if (values[i] != values[trials + i]) {
          return false;
        }
      }
      return true;
    }
  };

  /// The bound holds for a true source of randomness, such as `std::random_device`.
  template <class Random>
  explicit SymmetryTest(Random& random) {
    std::uniform_int_distribution<std::uint64_t> draw(0, prime - 1);
    for (Point& point : points_) {
      point = {draw(random), draw(random), draw(random), draw(random)};
    }
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE Products of_arc(Vertex tail, Vertex head,
                                                    std::uint64_t weight_bits) const {
    Products factors;
    for (int i = 0; i < trials; ++i) {
      const Point& point = points_[i];
      const Wide common = point.r + (Wide{point.b} * static_cast<std::uint32_t>(weight_bits)) +
                          (Wide{point.c} * static_cast<std::uint32_t>(weight_bits >> 32));
      factors.values[i] = reduce(common + tail + (Wide{point.a} * head));
      factors.values[trials + i] = reduce(common + head + (Wide{point.a} * tail));
    }
    return factors;
  }

 private:
  using Wide = __uint128_t;

  struct Point {
    std::uint64_t r;
    std::uint64_t a;
    std::uint64_t b;
    std::uint64_t c;
  };

  /// Modulo the prime, for a number below its square. 2^61 counts as 1.
  [[nodiscard]] GPUSSSP_HOST_DEVICE static std::uint64_t reduce(Wide number) {
    const std::uint64_t sum =
        (static_cast<std::uint64_t>(number) & prime) + static_cast<std::uint64_t>(number >> 61);
    return sum >= prime ? sum - prime : sum;
  }

  cuda::std::array<Point, trials> points_{};
};

}  // namespace gpusssp::detail::gpu
