#pragma once

// A search that a cutoff keeps small, by one block and wholly in shared memory. Its labels lie in a
// hash table, so it costs nothing for the vertices that it does not reach. It is Bellman and Ford's
// method, which ends at the same distances as Dijkstra's, reals included.

#include <cstdint>

#include "gpu/runtime/csr_view.hpp"
#include "gpu/runtime/metric.hpp"
#include "gpu/runtime/team.cuh"

namespace gpusssp::detail::gpu {

inline constexpr unsigned small_search_threads = 128;
/// A search that reaches more gives up.
inline constexpr std::uint32_t small_search_vertices = 1536;

template <Weight W>
struct SmallSearchLaunch {
  CsrView<W> graph;
  Distance<W> cutoff;
  /// Search `i` starts from those from `first_sources[i]` up to `first_sources[i + 1]`.
  const Vertex* sources;
  const std::uint64_t* first_sources;

  /// Each search claims as many cells as it reaches vertices, and fills them in rising order.
  std::uint32_t* cells_claimed;
  Vertex* vertices;
  Distance<W>* distances;
  /// Per search. The count is zero for one that gave up.
  std::uint32_t* first_cells;
  std::uint32_t* cell_counts;
};

/// It lies in shared memory, and all threads of the block call `run` together.
template <Weight W>
class SmallSearch {
 public:
  __device__ void run(const SmallSearchLaunch<W>& launch, std::size_t search) {
    for (std::uint32_t slot = threadIdx.x; slot < slots; slot += small_search_threads) {
      vertices_[slot] = no_vertex;
      labels_[slot] = Keys::unreached;
    }
    if (threadIdx.x == 0) {
      count_ = 0;
    }
    __syncthreads();  // Publishes the empty table.
    for (std::uint64_t index = launch.first_sources[search] + threadIdx.x;
         index < launch.first_sources[search + 1] && has_room(); index += small_search_threads) {
      offer(launch.sources[index], 0, 0);
    }
    const std::uint32_t count = settle(launch);
    if (threadIdx.x == 0) {
      launch.first_cells[search] = first_cell_ = fetch_add(*launch.cells_claimed, count);
      launch.cell_counts[search] = count;
    }
    __syncthreads();  // Publishes the first cell.
    write_in_order(launch, count);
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

  /// Says whether the label fell. If so, the vertex is due in `round`.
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
    const bool falls = key < fetch_min(labels_[slot], key);
    if (falls) {
      store_relaxed(due_[slot], round);
    }
    return falls;
  }

  __device__ bool relax_row(const SmallSearchLaunch<W>& launch, std::uint32_t slot,
                            std::uint32_t round) {
    const Vertex tail = load_relaxed(vertices_[slot]);
    const Key key = load_relaxed(labels_[slot]);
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
      any_fell = __syncthreads_or(any_fell ? 1 : 0) != 0;  // Publishes the last round's labels.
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
  __device__ void write_in_order(const SmallSearchLaunch<W>& launch, std::uint32_t count) const {
    for (std::uint32_t index = threadIdx.x; index < count; index += small_search_threads) {
      const Vertex vertex = vertices_[used_slots_[index]];
      std::uint32_t cell = first_cell_;
      for (std::uint32_t other = 0; other < count; ++other) {
        cell += vertices_[used_slots_[other]] < vertex ? 1 : 0;
      }
      launch.vertices[cell] = vertex;
      launch.distances[cell] = Keys::to_distance(labels_[used_slots_[index]]);
    }
  }

  Key labels_[slots];
  Vertex vertices_[slots];
  /// The last round in which the vertex has to relax its arcs.
  std::uint32_t due_[slots];
  std::uint16_t used_slots_[slots];
  std::uint32_t count_;
  std::uint32_t first_cell_;
};

template <Weight W>
__global__ void __launch_bounds__(small_search_threads)
    small_search_kernel(const SmallSearchLaunch<W> launch) {
  __shared__ SmallSearch<W> search;
  search.run(launch, blockIdx.x);
}

}  // namespace gpusssp::detail::gpu
