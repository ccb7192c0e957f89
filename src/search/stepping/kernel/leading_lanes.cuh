#pragma once

#include <cstddef>

#include "device/graph/graph_view.hpp"
#include "device/graph/leading_arc.hpp"
#include "device/kernel/arc_loads.cuh"
#include "device/kernel/team.cuh"

namespace gpusssp::detail::gpu {

/// A warp that streams the leading arcs of a list of vertices, a lane to an arc. A batch is as many
/// vertices as it reads at once.
template <Weight W>
class LeadingLanes {
 public:
  /// A horizon leaves a row few arcs, so within one it reads no more than `many_slots`.
  __device__ LeadingLanes(const GraphView<W>& graph, bool has_horizon)
      : graph_(&graph),
        count_(has_horizon ? smaller(graph.leading_slots, many_slots) : graph.leading_slots) {}

  /// For each vertex.
  [[nodiscard]] __device__ unsigned count() const { return count_; }
  [[nodiscard]] __device__ unsigned batch_size() const { return warp_threads >> log2_of(count_); }

  [[nodiscard]] __device__ unsigned batch_of(unsigned position) const {
    return position * count_ / warp_threads;
  }

  /// Which vertex of the list this lane serves, and which of its slots.
  [[nodiscard]] __device__ unsigned position(unsigned batch) const {
    return (lane_rank() + (batch * warp_threads)) >> log2_of(count_);
  }
  [[nodiscard]] __device__ unsigned slot() const { return lane_rank() & (count_ - 1); }

  [[nodiscard]] __device__ PackedArc<W> load(Vertex vertex) const {
    if (graph_->leading_arcs == nullptr) [[unlikely]] {
      return leading_arc(graph_->out, vertex, slot(), graph_->leading_slots);
    }
    return load_once(graph_->leading_arcs[(std::size_t{vertex} * graph_->leading_slots) + slot()]);
  }

  /// By the warp: whether the row at `position` of a batch may have more arcs that are wanted. Each
  /// lane says whether its own is.
  [[nodiscard]] __device__ bool goes_on(unsigned position, Vertex tail, Vertex head,
                                        bool wanted) const {
    const unsigned lanes = lanes_where(wanted && (head == tail || count_ < graph_->leading_slots));
    return ((lanes >> ((((position + 1) * count_) - 1) % warp_threads)) & 1U) != 0;
  }

 private:
  const GraphView<W>* graph_;
  unsigned count_;
};

}  // namespace gpusssp::detail::gpu
