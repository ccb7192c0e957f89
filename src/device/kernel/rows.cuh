#pragma once

// Cutting rows of arcs to a bound, and walking them with every lane busy.

#include <cstdint>

#include <cuda/std/array>
#include <cuda/std/utility>

#include "device/kernel/arc_loads.cuh"
#include "device/kernel/csr_view.hpp"
#include "device/kernel/team.cuh"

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

/// As many probes as eight registers hold.
template <Weight W>
inline constexpr int probe_bits = sizeof(W) == 4 ? 3 : 2;
template <Weight W>
inline constexpr unsigned probe_count = 1U << probe_bits<W>;

/// Probes a sorted row at the lengths `length_of(0)`, `length_of(1)` and so on, which ascend, and
/// counts at how many it still ends within `bound`. The probes share one wait for memory.
template <class Metric, class LengthOf>
[[nodiscard]] __device__ unsigned count_within(const PackedArc<typename Metric::Weight>* arcs,
                                               const Row<typename Metric::Key>& row,
                                               typename Metric::Key bound, LengthOf length_of) {
  constexpr unsigned probes = probe_count<typename Metric::Weight>;
  cuda::std::array<typename Metric::Weight, probes> weights{};
  unsigned fitting = 0;
#pragma unroll
  for (unsigned probe = 0; probe < probes; ++probe) {
    if (const ArcIndex length = length_of(probe); length <= row.length()) {
      weights[probe] = load_weight_once(arcs[row.begin + length - 1]);
      fitting = probe + 1;
    }
  }
  unsigned within = 0;
#pragma unroll
  for (unsigned probe = 0; probe < probes; ++probe) {
    within += probe < fitting && Metric::extend(row.key, weights[probe]) <= bound ? 1 : 0;
  }
  return within;
}

/// The first arc of a sorted row that ends beyond `bound`. That is mostly near, so the leaps start
/// at one arc, grow while all land within, and shrink again.
template <class Metric>
[[nodiscard]] __device__ ArcIndex first_arc_beyond(const PackedArc<typename Metric::Weight>* arcs,
                                                   Row<typename Metric::Key> row,
                                                   typename Metric::Key bound) {
  constexpr unsigned probes = probe_count<typename Metric::Weight>;
  for (int bits = 0; bits >= 0 && row.length() > 0;) {
    const unsigned leaps = count_within<Metric>(
        arcs, row, bound, [&](unsigned probe) { return ArcIndex{probe + 1} << bits; });
    row.begin += ArcIndex{leaps} << bits;
    bits += (leaps == probes ? 1 : -1) * probe_bits<typename Metric::Weight>;
  }
  return row.begin;
}

/// Cuts a sorted row soon after its first arc beyond `bound`, which stays to tell how far it goes.
/// A few arcs too many are loaded sooner than searched for, so a short row stays whole.
template <class Metric>
__device__ void cut_row(const PackedArc<typename Metric::Weight>* arcs,
                        Row<typename Metric::Key>& row, typename Metric::Key bound) {
  constexpr unsigned probes = probe_count<typename Metric::Weight>;
  if (bound >= Metric::max_key || row.length() <= few_slots) {
    return;
  }
  ArcIndex kept = 1;
  for (unsigned doublings = probes; doublings == probes; kept <<= doublings) {
    doublings =
        count_within<Metric>(arcs, row, bound, [&](unsigned probe) { return kept << probe; });
  }
  if (const ArcIndex step = kept / (2 * probes); step > 0) {
    const auto length_of = [&](unsigned probe) { return (probes + probe + 1) * step; };
    kept = length_of(count_within<Metric>(arcs, row, bound, length_of));
  }
  row.end = row.begin + smaller(kept, row.length());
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
    const auto load = [&](unsigned index) {
      unsigned owner = 0;
      for (unsigned step = warp_threads / 2; step > 0; step /= 2) {
        owner += from_lane(end, owner + step - 1) <= index ? step : 0;
      }
      const ArcIndex arc = from_lane(row.begin - end, owner) + index;
      return cuda::std::pair(owner, index < total ? load_once(arcs[arc]) : PackedArc<W>{});
    };
    auto next = load(lane_rank());
#pragma unroll 1
    for (unsigned first = 0; first < total; first += warp_threads) {
      const auto [owner, arc] = next;
      if (first + warp_threads < total) {
        next = load(first + warp_threads + lane_rank());  // It arrives during the visit.
      }
      visit(first + lane_rank() < total, from_lane(row.vertex, owner), from_lane(row.key, owner),
            arc);
    }
  }
}

}  // namespace gpusssp::detail::gpu
