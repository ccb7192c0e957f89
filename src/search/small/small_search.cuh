#pragma once

// A search that a cutoff keeps small, by one block and wholly in shared memory. Its estimates lie
// in a hash table, so it costs nothing for the vertices that it does not reach. It is Bellman and
// Ford's method, which ends at the same distances as Dijkstra's, reals included.

#include <cstdint>

#include "device/kernel/csr_view.hpp"
#include "device/kernel/metric.hpp"
#include "device/kernel/team.cuh"
#include "search/small/small_searches.hpp"

namespace gpusssp::detail::gpu {

inline constexpr unsigned small_search_threads = 128;

template <Weight W>
struct SmallSearchLaunch {
  CsrView<W> graph;
  /// The vertices from here on are twins of zones, and are left out of the results.
  Vertex vertex_count;
  Distance<W> cutoff;
  /// Search `i` starts from those from `first_sources[i]` up to `first_sources[i + 1]`.
  const Vertex* sources;
  const std::uint64_t* first_sources;
  SmallTrees<W> trees;
};

/// It lies in shared memory, and all threads of the block call `run` together.
template <Weight W>
class SmallSearch {
 public:
  __device__ void run(const SmallSearchLaunch<W>& launch, std::size_t search) {
    for (std::uint32_t slot = threadIdx.x; slot < slots; slot += small_search_threads) {
      vertices_[slot] = no_vertex;
      estimates_[slot] = Keys::unreached;
    }
    if (threadIdx.x == 0) {
      count_ = 0;
    }
    __syncthreads();  // Publishes the empty table.
    for (std::uint64_t index = launch.first_sources[search] + threadIdx.x;
         index < launch.first_sources[search + 1] && has_room(); index += small_search_threads) {
      offer(launch.sources[index], 0, 0);
    }
    write_in_order(launch, search, settle(launch));
  }

 private:
  using Keys =
      Metric<W, std::conditional_t<std::is_same_v<W, float>, std::uint32_t, std::uint64_t>>;
  using Key = Keys::Key;

  static constexpr int slot_bits = 11;
  static constexpr std::uint32_t slots = 1U << slot_bits;
  static_assert(small_search_vertices + small_search_threads < slots,
                "each thread may add one too many");

  [[nodiscard]] __device__ bool has_room() { return load_relaxed(count_) <= small_search_vertices; }

  /// Says whether the estimate fell. If so, the vertex is due in `round`.
  __device__ bool offer(Vertex vertex, Key key, std::uint32_t round) {
    std::uint32_t slot = (vertex * 0x9E3779B1U) >> (32 - slot_bits);
    Vertex held = atomicCAS(&vertices_[slot], no_vertex, vertex);
    while (held != no_vertex && held != vertex) {
      slot = (slot + 1) % slots;
      held = atomicCAS(&vertices_[slot], no_vertex, vertex);
    }
    if (held == no_vertex) {
      used_slots_[fetch_add(count_, 1)] = static_cast<std::uint16_t>(slot);
    }
    const bool falls = key < fetch_min(estimates_[slot], key);
    if (falls) {
      atomicExch(&due_[slot], round);  // racecheck takes a relaxed store for a plain one
    }
    return falls;
  }

  __device__ bool relax_row(const SmallSearchLaunch<W>& launch, std::uint32_t slot,
                            std::uint32_t round) {
    const Vertex tail = load_relaxed(vertices_[slot]);
    const Key key = load_relaxed(estimates_[slot]);
    const Key cutoff = Keys::to_key(launch.cutoff);
    const ArcIndex end = launch.graph.offsets[std::size_t{tail} + 1];
    bool any_fell = false;
    for (ArcIndex index = launch.graph.offsets[tail]; index < end && has_room(); ++index) {
      const PackedArc<W> arc = launch.graph.arcs[index];
      const Key offered = Keys::extend(key, arc.weight());
      if (offered > cutoff) {
        break;  // The row is sorted by weight.
      }
      any_fell = offer(arc.head(), offered, round + 1) || any_fell;
    }
    return any_fell;
  }

  /// Returns how many vertices are reached, or zero if they are too many.
  __device__ std::uint32_t settle(const SmallSearchLaunch<W>& launch) {
    bool any_fell = true;
    for (std::uint32_t round = 0;; ++round) {
      any_fell = __syncthreads_or(any_fell ? 1 : 0) != 0;  // Publishes the last round's estimates.
      const std::uint32_t count = count_;
      __syncthreads();  // All have read the count, before it grows again.
      if (count > small_search_vertices || !any_fell) {
        return count > small_search_vertices ? 0 : count;
      }
      any_fell = false;
      for (std::uint32_t index = threadIdx.x; index < count; index += small_search_threads) {
        if (load_relaxed(due_[used_slots_[index]]) >= round) {
          any_fell = relax_row(launch, used_slots_[index], round) || any_fell;
        }
      }
    }
  }

  /// So few are sorted soonest by counting, for each, those before it.
  __device__ void write_in_order(const SmallSearchLaunch<W>& launch, std::size_t search,
                                 std::uint32_t count) const {
    Vertex* const vertices = launch.trees.vertices + (search * small_search_vertices);
    Distance<W>* const distances = launch.trees.distances + (search * small_search_vertices);
    for (std::uint32_t index = threadIdx.x; index < small_search_vertices;
         index += small_search_threads) {
      if (index >= count) {
        distances[index] = unreached<W>;
        continue;
      }
      const std::uint32_t slot = used_slots_[index];
      const Vertex vertex = vertices_[slot];
      std::uint32_t rank = 0;
      for (std::uint32_t other = 0; other < count; ++other) {
        rank += vertices_[used_slots_[other]] < vertex ? 1 : 0;
      }
      vertices[rank] = vertex;
      distances[rank] =
          vertex < launch.vertex_count ? Keys::to_distance(estimates_[slot]) : unreached<W>;
    }
  }

  Key estimates_[slots];
  Vertex vertices_[slots];
  /// The last round in which the vertex has to relax its arcs.
  std::uint32_t due_[slots];
  std::uint16_t used_slots_[slots];
  std::uint32_t count_;
};

template <Weight W>
__global__ void __launch_bounds__(small_search_threads)
    small_search_kernel(const SmallSearchLaunch<W> launch) {
  __shared__ SmallSearch<W> search;
  search.run(launch, blockIdx.x);
}

}  // namespace gpusssp::detail::gpu
