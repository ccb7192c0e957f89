#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <gpusssp/types.hpp>

namespace gpusssp::detail {

/// Valid CSR arrays on the host, with finite weights of either sign.
struct SignedCsr {
  std::span<const ArcIndex> offsets;
  std::span<const Vertex> heads;
  std::span<const double> weights;

  [[nodiscard]] Vertex vertex_count() const { return static_cast<Vertex>(offsets.size() - 1); }
};

/// Starting from zero, each round lowers every arc's tail to the weight plus the head's potential.
class BellmanFord {
 public:
  virtual ~BellmanFord() = default;

  /// Runs at most this many more rounds, and says whether the potentials are then final.
  [[nodiscard]] virtual bool converges_within(std::uint32_t rounds) = 0;
  [[nodiscard]] virtual std::vector<double> potentials() const = 0;
  /// For each vertex, the head of the arc that lowered it last, or `no_vertex`.
  [[nodiscard]] virtual std::vector<Vertex> successors() const = 0;
};

namespace cpu {
[[nodiscard]] std::unique_ptr<BellmanFord> make_bellman_ford(const SignedCsr& graph);
}

namespace gpu {
[[nodiscard]] std::unique_ptr<BellmanFord> make_bellman_ford(const SignedCsr& graph, int device);
}

}  // namespace gpusssp::detail
