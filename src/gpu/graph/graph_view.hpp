#pragma once

#include <cstdint>

#include <cuda/std/array>
#include <cuda/std/bit>

#include <gpusssp/types.hpp>

#include "gpu/runtime/host_device.hpp"
#include "gpu/stepping/horizon_policy.hpp"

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

/// The choices for `GraphView::leading_slots`.
inline constexpr unsigned few_slots = 4;
inline constexpr unsigned many_slots = 8;

/// A prepared graph in device memory, as the kernel sees it.
template <Weight W>
struct GraphView {
  Vertex vertex_count;
  ArcIndex arc_count;
  /// Each row is sorted by weight.
  CsrView<W> out;
  /// Only where `profile.has_in_arcs`. An arc's `head()` is here its tail.
  CsrView<W> in;
  /// Each vertex's first `leading_slots` arcs again, at a fixed place, so that a hop does not
  /// wait for an offset. Unused slots lead to `no_vertex`. In a longer row the last slot keeps its
  /// weight but leads back to the vertex itself, which means "go on in `out` from here".
  const PackedArc<W>* leading_arcs;
  unsigned leading_slots;
  GraphProfile profile;
};

}  // namespace gpusssp::detail::gpu
