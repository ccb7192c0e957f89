#pragma once

// Whether a graph equals its transpose. An arc *falls* if its head is less than its tail, and
// *rises* if it is greater. The k-th of equal falling arcs looks for the k-th arc back. No two find
// the same, so if all find one, and as many arcs rise as fall, all arcs have been paired off.

#include <cstddef>
#include <cstdint>

#include <gpusssp/types.hpp>

#include "device/kernel/csr_view.hpp"
#include "device/kernel/host_device.hpp"

namespace gpusssp::detail::gpu {

/// Some whole rows, in memory that is quick to search: a graph's arcs from `first` to `end`.
template <Weight W>
struct RowWindow {
  const PackedArc<W>* arcs;
  ArcIndex first;
  ArcIndex end;
};

/// What an arc adds to the account of one window. Each arc but a self-loop counts in one of them.
enum class ArcPairing : std::uint8_t { elsewhere, rises, found_partner, lacks_partner };

/// How many of `count` sorted arcs come before `arc`.
template <Weight W>
[[nodiscard]] GPUSSSP_HOST_DEVICE ArcIndex rank_in_row(const PackedArc<W>* row, ArcIndex count,
                                                       PackedArc<W> arc) {
  ArcIndex rank = 0;
  while (count > 0) {
    const PackedArc<W> middle = row[rank + (count / 2)];
    const bool is_before = middle.weight() < arc.weight() ||
                           (middle.weight() == arc.weight() && middle.head() < arc.head());
    rank += is_before ? (count / 2) + 1 : 0;
    count = is_before ? (count - 1) / 2 : count / 2;
  }
  return rank;
}

/// For arc number `index`, which leaves `tail`. The rows up to `tail`'s must be sorted.
template <Weight W>
[[nodiscard]] GPUSSSP_HOST_DEVICE ArcPairing pair_arc(const CsrView<W>& graph,
                                                      const RowWindow<W>& window, Vertex tail,
                                                      ArcIndex index) {
  const auto are_equal = [](PackedArc<W> a, PackedArc<W> b) {
    return a.head() == b.head() && a.weight() == b.weight();
  };
  const PackedArc<W> arc = graph.arcs[index];
  if (arc.head() >= tail) {
    const bool counts = arc.head() > tail && index >= window.first && index < window.end;
    return counts ? ArcPairing::rises : ArcPairing::elsewhere;
  }
  const ArcIndex begin = graph.offsets[arc.head()];
  const ArcIndex end = graph.offsets[std::size_t{arc.head()} + 1];
  if (begin < window.first || end > window.end) {
    return ArcPairing::elsewhere;
  }

  const ArcIndex earlier = index - graph.offsets[tail];
  const ArcIndex repeats = earlier > 0 && are_equal(graph.arcs[index - 1], arc)
                               ? earlier - rank_in_row(graph.arcs + index - earlier, earlier, arc)
                               : 0;
  const PackedArc<W>* row = window.arcs + (begin - window.first);
  const PackedArc<W> back(tail, arc.weight());
  const ArcIndex partner = rank_in_row(row, end - begin, back) + repeats;
  return partner < end - begin && are_equal(row[partner], back) ? ArcPairing::found_partner
                                                                : ArcPairing::lacks_partner;
}

}  // namespace gpusssp::detail::gpu
