#pragma once

#include "device/kernel/team.cuh"
#include "device/network/kept_arcs.hpp"

namespace gpusssp::detail::gpu {

/// Of parallel arcs that threads offer at once, leaves the one that a path takes.
template <Weight W>
__device__ void offer_arc(const ArcsView<W>& arcs, ArcIndex arc, ArcIndex& best) {
  for (ArcIndex expected = no_arc; arcs.order.prefers(arc, expected, arcs.weights);) {
    const ArcIndex held = atomicCAS(collective::detail::as_word(best), expected, arc);
    if (held == expected) {
      return;
    }
    expected = held;
  }
}

}  // namespace gpusssp::detail::gpu
