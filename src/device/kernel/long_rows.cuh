#pragma once

// A row too long for one warp is posted to a list, which after the next barrier is split evenly
// over the whole team: each warp finds its share by a search in the prefix sum of the lengths.

#include <cstddef>
#include <cstdint>

#include <cuda/cmath>

#include <gpusssp/collective/merge_path.cuh>

#include "device/kernel/arc_loads.cuh"
#include "device/kernel/rows.cuh"
#include "device/kernel/tally.cuh"
#include "device/kernel/team.cuh"

namespace gpusssp::detail::gpu {

/// The two lists of long rows: one is posted to while the other is walked.
template <class Key>
class LongRows {
 public:
  struct Entry {
    Row<Key> row;
    /// How many chunks, of an arc for each lane, this row and all before it have.
    std::uint64_t chunks_through;
  };

  static_assert(sizeof(Entry) <= LongRowsLayout::entry_bytes);

  __device__ LongRows(std::byte* workspace, const LongRowsLayout& layout, ArcIndex arc_count,
                      Tallies<Key> tallies)
      : lists_(reinterpret_cast<Entry*>(workspace + layout.offset)),
        capacity_(layout.capacity),
        arc_count_(arc_count),
        tallies_(tallies) {}

  /// By a warp: if its rows have more than `budget` arcs, takes those longer than `length` off it
  /// and leaves them empty. A row for which the list has no room stays with the warp. Says whether
  /// any claimed a place.
  __device__ bool post(Row<Key>& row, unsigned budget, unsigned length) const {
    bool is_long = row.length() > length;
    if (!any_lane(is_long) ||
        warp_sum(static_cast<unsigned>(smaller<ArcIndex>(row.length(), budget + 1))) <= budget) {
      return false;
    }
    // The list's second half is kept for rows so long that the graph cannot have more of them.
    // Claims stop once it is full, or the slots would in time carry into the chunks.
    std::uint64_t& claimed = tallies_.open().long_rows;
    const std::uint32_t used = slots(from_lane(load_relaxed(claimed), 0));
    is_long = is_long && used < capacity_ &&
              (used < capacity_ / 2 || row.length() * (capacity_ / 2) > arc_count_);
    if (!any_lane(is_long)) {
      return false;
    }
    // One addition claims both a slot and a range of chunks, so the list is its own prefix sum.
    const std::uint64_t claim = warp_prefix_sum(is_long ? (chunks(row) << slot_bits) + 1 : 0);
    const std::uint64_t before = lane_rank() == warp_threads - 1 ? fetch_add(claimed, claim) : 0;
    const std::uint64_t through = from_lane(before, warp_threads - 1) + claim;
    const bool posts = is_long && slots(through) <= capacity_;
    const Key min_key = warp_min(posts ? row.key : Tally<Key>::none);
    if (lane_rank() == 0) {
      fetch_min(tallies_.open().long_rows_key, min_key);
    }
    if (posts) {
      list(tallies_.turn())[slots(through) - 1] = {row, through >> slot_bits};
      row.end = row.begin;
    }
    return true;
  }

  /// Whether any were posted before the latest barrier.
  [[nodiscard]] __device__ bool pending() const { return tallies_.last().long_rows != 0; }

  /// By each warp of the team: walks its share of those, but for rows that are no longer `wanted`.
  template <Weight W, class Wanted, class Visit>
  __device__ void walk(Team team, const PackedArc<W>* arcs, Wanted wanted, Visit visit) const {
    const Entry* entry = list(tallies_.turn() + 1);
    const std::uint32_t count = smaller(slots(tallies_.last().long_rows), capacity_);
    const std::uint64_t total = entry[count - 1].chunks_through;
    const std::uint64_t share = cuda::ceil_div(total, std::uint64_t{team.num_warps()});
    const std::uint64_t first = team.warp_rank() * share;
    if (first >= total) {
      return;
    }
    entry += collective::warp_partition_point(
        0, count, [&](std::uint32_t i) { return entry[i].chunks_through <= first; });

    auto left = static_cast<unsigned>(smaller(share, total - first));
    std::uint64_t skipped = first - (entry->chunks_through - chunks(entry->row));
    for (; left > 0; ++entry, skipped = 0) {
      Row<Key> row = entry->row;
      const auto taken = static_cast<unsigned>(smaller<std::uint64_t>(left, chunks(row) - skipped));
      left -= taken;
      row.begin += (skipped * warp_threads) + lane_rank();
      for (unsigned chunk = wanted(row) ? 0 : taken; chunk < taken; ++chunk) {
        const bool active = row.begin < row.end;
        visit(active, row.vertex, row.key, active ? load_once(arcs[row.begin]) : PackedArc<W>{});
        row.begin += warp_threads;
      }
    }
  }

 private:
  static constexpr int slot_bits = 23;

  [[nodiscard]] __device__ static std::uint32_t slots(std::uint64_t claim) {
    return static_cast<std::uint32_t>(claim) & ((1U << slot_bits) - 1);
  }
  [[nodiscard]] __device__ static std::uint64_t chunks(const Row<Key>& row) {
    return (row.length() + warp_threads - 1) / warp_threads;
  }
  [[nodiscard]] __device__ Entry* list(unsigned turn) const {
    return lists_ + (turn % 2 == 0 ? 0 : capacity_);
  }

  Entry* lists_;
  std::uint32_t capacity_;
  ArcIndex arc_count_;
  Tallies<Key> tallies_;
};

}  // namespace gpusssp::detail::gpu
