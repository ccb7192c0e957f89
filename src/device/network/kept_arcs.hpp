#pragma once

// Every arc of the input, with the weights in force. The searches have the open ones alone, and in
// an order of their own.

#include <cstddef>
#include <cstdint>
#include <functional>

#include <gpusssp/query.hpp>

#include "device/network/owned_csr.hpp"
#include "device/network/twins.hpp"
#include "graph/network.hpp"

namespace gpusssp::detail::gpu {

template <Weight W>
struct ArcsView {
  Vertex vertex_count;
  ArcIndex arc_count;
  const ArcIndex* offsets;
  Vertex* tails;
  const Vertex* heads;
  W* weights;
  /// Zero where the arc is open.
  std::uint8_t* closures;
  ArcOrderView order;
};

/// The kept arcs, as searches follow them.
template <Weight W>
struct SearchedArcs {
  ArcsView<W> arcs;
  bool reverse;
  Twins twins;

  [[nodiscard]] GPUSSSP_HOST_DEVICE Vertex from(ArcIndex arc) const {
    return twins.of(reverse ? arcs.heads[arc] : arcs.tails[arc]);
  }
  [[nodiscard]] GPUSSSP_HOST_DEVICE Vertex to(ArcIndex arc) const {
    return reverse ? arcs.tails[arc] : arcs.heads[arc];
  }

  /// The one that a path takes between two of the user's vertices.
  [[nodiscard]] GPUSSSP_HOST_DEVICE ArcIndex between(Vertex before, Vertex after) const {
    const Vertex tail = reverse ? after : before;
    const Vertex head = reverse ? before : after;
    ArcIndex best = no_arc;
    for (ArcIndex arc = arcs.offsets[tail]; arc < arcs.offsets[tail + 1]; ++arc) {
      if (arcs.heads[arc] == head && arcs.closures[arc] == 0 &&
          arcs.order.prefers(arc, best, arcs.weights)) {
        best = arc;
      }
    }
    return best;
  }
};

/// The device must be current whenever this is made, used or destroyed.
template <Weight W>
class KeptArcs {
 public:
  using TakeGraph = std::function<void(const CsrArrays<W>& open_arcs)>;

  /// The arcs have been validated.
  KeptArcs(const AllArcs<W>& arcs, const DeviceContext& device);

  [[nodiscard]] static std::size_t bytes_for(const AllArcs<W>& arcs);
  [[nodiscard]] std::size_t host_bytes() const;
  [[nodiscard]] ArcsView<W> view() const;

  /// The new weights hold once `take` has returned; if anything throws, the old ones do.
  void set_weights(const NewWeights<W>& update, const TakeGraph& take);

  /// For trees side by side, gives each vertex the slot of the arc from its predecessor.
  void find_entering(const Vertex* predecessors, std::size_t tree_count, bool reverse,
                     ArcIndex* entering) const;

 private:
  DeviceContext device_;
  OwnedCsr<W> csr_;
  DeviceArray<Vertex> tails_;
  DeviceArray<std::uint8_t> closures_;
  DeviceArray<Side> sides_;
  ArcOrderView order_;
};

}  // namespace gpusssp::detail::gpu
