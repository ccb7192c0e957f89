#pragma once

#include <cstddef>
#include <cstdint>

#include <cuda/std/utility>

#include "device/kernel/team.cuh"
#include "search/local/local_searches.hpp"

namespace gpusssp::detail::gpu {

/// One search's estimates, under open addressing, and some lists of their slots.
template <Weight W>
class LocalTable {
 public:
  using Entry = LocalLaunch<W>::Entry;

  __device__ LocalTable(const LocalLaunch<W>& launch, std::size_t search)
      : entries_(launch.entries[search]),
        lists_{launch.lists[search], launch.lists.stride / LocalLaunch<W>::list_count},
        size_(static_cast<std::uint32_t>(launch.entries.stride)) {}

  [[nodiscard]] __device__ Entry& operator[](std::uint32_t slot) const { return entries_[slot]; }
  [[nodiscard]] __device__ std::uint32_t* list(unsigned number) const { return lists_[number]; }
  /// The slot of each node.
  [[nodiscard]] __device__ std::uint32_t* slots() const { return list(0); }

  /// By the block.
  __device__ void clear() const {
    for (std::uint32_t slot = threadIdx.x; slot < size_; slot += local_threads) {
      entries_[slot] = {FullMetric<W>::unreached, no_vertex, ~0U};
    }
  }

  /// Its slot, and whether this call gave it that.
  [[nodiscard]] __device__ cuda::std::pair<std::uint32_t, bool> insert(Vertex vertex) const {
    for (std::uint32_t slot = first_slot(vertex);; slot = next_slot(slot)) {
      const Vertex held = atomicCAS(&entries_[slot].vertex, no_vertex, vertex);
      if (held == no_vertex || held == vertex) {
        return {slot, held == no_vertex};
      }
    }
  }

  /// Its entry, or else an empty one. Not while any is inserted.
  [[nodiscard]] __device__ Entry find(Vertex vertex) const {
    for (std::uint32_t slot = first_slot(vertex);; slot = next_slot(slot)) {
      if (const Entry entry = entries_[slot]; entry.vertex == vertex || entry.vertex == no_vertex) {
        return entry;
      }
    }
  }

 private:
  /// Neighbours often have close numbers, so this many in a row share a line of memory.
  static constexpr std::uint32_t run = 4;

  [[nodiscard]] __device__ std::uint32_t first_slot(Vertex vertex) const {
    return (__umulhi(vertex / run * 0x9E3779B1U, size_) + vertex % run) & (size_ - 1);
  }
  [[nodiscard]] __device__ std::uint32_t next_slot(std::uint32_t slot) const {
    return (slot + run + 1) & (size_ - 1);
  }

  Entry* entries_;
  Rows<std::uint32_t> lists_;
  std::uint32_t size_;
};

}  // namespace gpusssp::detail::gpu
