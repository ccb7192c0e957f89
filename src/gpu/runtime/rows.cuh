#pragma once

// Cutting rows of arcs to a bound, and walking them with every lane busy.

#include <cstdint>

#include <gpusssp/collective/merge_path.cuh>

#include "gpu/runtime/arc_loads.cuh"
#include "gpu/runtime/csr_view.hpp"
#include "gpu/runtime/team.cuh"

namespace gpusssp::detail::gpu {

/// Some consecutive arcs of one vertex, and the key that it had.
template <class Key>
struct Row {
  ArcIndex begin = 0;
  ArcIndex end = 0;
  Vertex vertex = 0;
  Key key = 0;

  [[nodiscard]] __device__ ArcIndex length() const { return end - begin; }
};

template <class Key, Weight W>
[[nodiscard]] __device__ Row<Key> whole_row(const CsrView<W>& graph, Vertex vertex, Key key) {
  return {graph.offsets[vertex], graph.offsets[std::size_t{vertex} + 1], vertex, key};
}

/// The first arc of a sorted row that ends beyond `bound`. It gallops, as that is mostly near.
template <class Metric>
[[nodiscard]] __device__ ArcIndex first_arc_beyond(const PackedArc<typename Metric::Weight>* arcs,
                                                   Row<typename Metric::Key> row,
                                                   typename Metric::Key bound) {
  const auto within = [&](ArcIndex arc) {
    return Metric::extend(row.key, load_once(arcs[arc]).weight()) <= bound;
  };
  ArcIndex leap = few_slots;
  for (; leap < row.length() && within(row.begin + leap - 1); leap *= 2) {
    row.begin += leap;
  }
  return collective::partition_point(row.begin, smaller(row.begin + leap, row.end), within);
}

/// Cuts a sorted row after its first arc beyond `bound`. That one stays, to tell how far it goes.
/// A short row stays whole: its arcs are loaded sooner than searched.
template <class Metric>
__device__ void cut_row(const PackedArc<typename Metric::Weight>* arcs,
                        Row<typename Metric::Key>& row, typename Metric::Key bound) {
  if (bound < Metric::max_key && row.length() > few_slots) {
    row.end = smaller(first_arc_beyond<Metric>(arcs, row, bound) + 1, row.end);
  }
}

/// A warp walks its lanes' rows, laid end to end.
/// All lanes call `visit(active, vertex, key, arc)` together.
template <Weight W, class Key, class Visit>
__device__ void walk_rows(const PackedArc<W>* arcs, Row<Key> row, Visit visit) {
  constexpr ArcIndex max_slice = 1U << 26;  // so that a warp's lengths add up in 32 bits
  while (any_lane(row.length() > 0)) {
    const auto length = static_cast<unsigned>(smaller(row.length(), max_slice));
    const unsigned end = warp_prefix_sum(length);
    const unsigned total = from_lane(end, warp_threads - 1);
    row.begin += length;
    for (unsigned first = 0; first < total; first += warp_threads) {
      const unsigned index = first + lane_rank();
      unsigned owner = 0;
      for (unsigned step = warp_threads / 2; step > 0; step /= 2) {
        owner += from_lane(end, owner + step - 1) <= index ? step : 0;
      }
      const ArcIndex arc = from_lane(row.begin - end, owner) + index;
      const bool active = index < total;
      visit(active, from_lane(row.vertex, owner), from_lane(row.key, owner),
            active ? load_once(arcs[arc]) : PackedArc<W>{});
    }
  }
}

}  // namespace gpusssp::detail::gpu
