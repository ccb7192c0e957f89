#pragma once

// A climb is the search from one vertex up the levels, as far as the core. It meets a few hundred
// vertices on a graph of millions, so its estimates lie in a small hash table.

#include <cstddef>
#include <cstdint>

#include <cuda_runtime_api.h>

#include "device/kernel/host_device.hpp"
#include "search/hierarchy/levels.hpp"

namespace gpusssp::detail::gpu {

inline constexpr Rank no_rank = no_vertex;

/// One climb's estimates, under open addressing.
template <class Key>
struct Climb {
  /// A power of two.
  std::uint32_t slots;
  /// `no_rank` in an empty slot.
  Rank* ranks;
  Key* keys;
  /// The slots of the *gates*: the vertices at which the climb enters the core.
  std::uint32_t* gates;

  [[nodiscard]] GPUSSSP_HOST_DEVICE std::uint32_t first_slot(Rank rank) const {
    const std::uint32_t hash = rank * 0x9E3779B1U;
    return static_cast<std::uint32_t>((std::uint64_t{hash} * slots) >> 32);
  }
  [[nodiscard]] GPUSSSP_HOST_DEVICE std::uint32_t next_slot(std::uint32_t slot) const {
    return (slot + 1) & (slots - 1);
  }

  /// The slot that holds `rank`, or else an empty one, whose key is `far`.
  [[nodiscard]] GPUSSSP_HOST_DEVICE std::uint32_t find(Rank rank) const {
    std::uint32_t slot = first_slot(rank);
    while (ranks[slot] != rank && ranks[slot] != no_rank) {
      slot = next_slot(slot);
    }
    return slot;
  }
  [[nodiscard]] GPUSSSP_HOST_DEVICE Key key_of(Rank rank) const { return keys[find(rank)]; }
};

/// Many climbs in device memory: first those from sources, and then those back from targets.
template <class Key>
struct Climbs {
  static constexpr std::size_t slot_bytes = sizeof(Rank) + sizeof(Key) + sizeof(std::uint32_t);

  std::uint32_t count = 0;
  std::uint32_t forward_count = 0;
  /// The vertex that each begins at.
  Vertex* starts = nullptr;
  /// For those from sources; null for zero.
  Key* start_keys = nullptr;
  Climb<Key> first{};
  std::uint32_t* gate_counts = nullptr;
  /// Set if a table was too small. All are then of no use.
  std::uint32_t* overflowed = nullptr;

  [[nodiscard]] GPUSSSP_HOST_DEVICE Key start_key(std::uint32_t index) const {
    return start_keys != nullptr && index < forward_count ? start_keys[index] : 0;
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE Climb<Key> operator[](std::size_t index) const {
    const std::size_t offset = index * first.slots;
    return {first.slots, first.ranks + offset, first.keys + offset, first.gates + offset};
  }
};

/// None of these waits for the stream.
template <class Key>
struct ClimbKernels {
  /// Returns the shared memory that a table may take.
  static std::size_t load();

  /// Tables of at most `shared_bytes` are filled in shared memory.
  static void climb(const Levels<Key>& levels, const Climbs<Key>& climbs, std::size_t shared_bytes,
                    cudaStream_t stream);

  /// Fills `count` rows of estimates for the core. Forward climb `i` lowers row `searches[i]`: at
  /// its gates, or with a table at every vertex.
  static void enter_core(const Levels<Key>& levels, const Climbs<Key>& climbs,
                         const std::uint32_t* searches, Rows<Sum<Key>> core_estimates,
                         std::size_t count, cudaStream_t stream);
};

}  // namespace gpusssp::detail::gpu
