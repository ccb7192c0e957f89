#pragma once

#include <cstdint>

#include <cuda/std/array>
#include <cuda/std/bit>

#include <gpusssp/types.hpp>

#include "device/kernel/host_device.hpp"

namespace gpusssp::detail::gpu {

/// A head beside its weight, without padding: one 8-byte load, or 12 bytes for 64-bit weights.
template <Weight W>
class alignas(sizeof(W) == 4 ? 8 : 4) PackedArc {
 public:
  PackedArc() = default;
  GPUSSSP_HOST_DEVICE PackedArc(Vertex head, W weight)
      : head_(head), weight_(cuda::std::bit_cast<Words>(weight)) {}

  [[nodiscard]] GPUSSSP_HOST_DEVICE Vertex head() const { return head_; }
  [[nodiscard]] GPUSSSP_HOST_DEVICE W weight() const { return cuda::std::bit_cast<W>(weight_); }

 private:
  using Words = cuda::std::array<std::uint32_t, sizeof(W) / 4>;

  Vertex head_;
  Words weight_;
};

template <Weight W>
struct CsrView {
  const ArcIndex* offsets;
  const PackedArc<W>* arcs;
};

/// How many of each vertex's arcs are stored again, at a fixed place. A mesh may get still more.
inline constexpr unsigned few_slots = 4;
inline constexpr unsigned many_slots = 8;

}  // namespace gpusssp::detail::gpu
