#pragma once

// Loads, totals and the k nearest sources: what many nodes or rows add up to.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <cuda/atomic>

#include "engine/fixed_point.hpp"
#include "gpu/runtime/team.cuh"
#include "gpu/tree/forest.cuh"

namespace gpusssp::detail::gpu {

/// A `Fixed` that threads add to at once. It is whole whenever no addition is under way.
struct alignas(16) SharedSum {
  std::uint64_t low;
  std::uint64_t high;

  __device__ void add(Fixed amount) {
    const auto amount_low = static_cast<std::uint64_t>(amount);
    const bool carries = amount_low != 0 && fetch_add(low, amount_low) + amount_low < amount_low;
    const std::uint64_t amount_high = static_cast<std::uint64_t>(amount >> 64) + (carries ? 1 : 0);
    if (amount_high != 0) {
      fetch_add(high, amount_high);
    }
  }

  [[nodiscard]] __host__ __device__ Fixed value() const {
    return (Fixed{static_cast<std::int64_t>(high)} << 64) | low;
  }
};

/// Each has an element for each node.
struct LoadScratch {
  SharedSum* passing;
  /// The branches that bring it an amount, with one for each of its own cells that has one.
  std::uint32_t* expected;
  std::uint32_t* arrived;
};

/// Announces an amount on its way to the root, as far as nobody has before.
__device__ inline void announce(const Forest& forest, const LoadScratch& scratch, Node node) {
  while (node != no_node && fetch_add(scratch.expected[node], 1) == 0) {
    node = forest.parent_of(node);
  }
}

/// Carries an amount towards the root. Where branches meet, the last thread to arrive takes over
/// all that the others left there. So each arc is passed once, and no thread waits.
__device__ inline void carry(const Forest& forest, const LoadScratch& scratch, Node node,
                             Fixed carried, SharedSum* loads) {
  for (Node parent = forest.parent_of(node); parent != no_node; parent = forest.parent_of(node)) {
    if (scratch.expected[node] > 1) {
      scratch.passing[node].add(carried);
      // Publishes this branch's amount, and lets the last thread see those of the others.
      const cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device> arrived(
          scratch.arrived[node]);
      if (arrived.fetch_add(1, cuda::memory_order_acq_rel) + 1 < scratch.expected[node]) {
        return;
      }
      carried = scratch.passing[node].value();
    }
    loads[forest.entering_arcs[node]].add(carried);
    node = parent;
  }
}

/// Adds each cell's amount to the arcs of its path, and sets `*has_unserved` if some have none.
inline void add_loads(Forest forest, Cells cells, const double* amounts, double scale,
                      LoadScratch scratch, SharedSum* loads, std::uint32_t* has_unserved,
                      cudaStream_t stream) {
  fill_bytes_async(scratch.passing, 0, forest.size(), stream);
  fill_bytes_async(scratch.expected, 0, forest.size(), stream);
  fill_bytes_async(scratch.arrived, 0, forest.size(), stream);
  fill_bytes_async(has_unserved, 0, 1, stream);
  for_each_on_device(cells.count, stream, [=] __device__(std::size_t cell) {
    if (amounts[cell] > 0 && cells.nodes[cell] == no_node) {
      store_relaxed(*has_unserved, 1U);
    } else if (amounts[cell] > 0) {
      announce(forest, scratch, cells.nodes[cell]);
    }
  });
  for_each_on_device(cells.count, stream, [=] __device__(std::size_t cell) {
    if (amounts[cell] > 0 && cells.nodes[cell] != no_node) {
      carry(forest, scratch, cells.nodes[cell], static_cast<Fixed>(amounts[cell] * scale), loads);
    }
  });
}

/// For each row, the sum of `values` over the vertices that it reaches.
template <Weight D>
void total_values(Forest forest, const D* distances, const double* values, double scale,
                  SharedSum* totals, cudaStream_t stream) {
  constexpr std::size_t vertices_per_thread = 128;
  const std::size_t threads_per_row = (forest.vertex_count / vertices_per_thread) + 1;
  fill_bytes_async(totals, 0, forest.rows, stream);
  for_each_on_device(forest.rows * threads_per_row, stream, [=] __device__(std::size_t thread) {
    const std::size_t row = thread / threads_per_row;
    Fixed total = 0;
    for (std::size_t vertex = thread % threads_per_row; vertex < forest.vertex_count;
         vertex += threads_per_row) {
      if (distances[(row * forest.vertex_count) + vertex] != unreached<D>) {
        total += static_cast<Fixed>(values[vertex] * scale);
      }
    }
    totals[row].add(total);
  });
}

/// For each vertex, its `k` nearest searches so far, from the nearest on.
template <Weight D>
struct Nearest {
  D* distances;
  Vertex* searches;
  std::size_t k;
};

/// Takes in a batch whose first row is search `first`. Ties go to the earlier search.
template <Weight D>
void merge_nearest(Forest forest, const D* distances, Vertex first, Nearest<D> nearest,
                   cudaStream_t stream) {
  for_each_on_device(forest.vertex_count, stream, [=] __device__(std::size_t vertex) {
    D* const best = nearest.distances + (vertex * nearest.k);
    Vertex* const searches = nearest.searches + (vertex * nearest.k);
    for (std::size_t rank = 0; first == 0 && rank < nearest.k; ++rank) {
      best[rank] = unreached<D>;
      searches[rank] = no_vertex;
    }
    for (Vertex row = 0; row < forest.rows; ++row) {
      const D distance = distances[(std::size_t{row} * forest.vertex_count) + vertex];
      std::size_t rank = nearest.k - 1;
      if (distance < best[rank]) {
        for (; rank > 0 && distance < best[rank - 1]; --rank) {
          best[rank] = best[rank - 1];
          searches[rank] = searches[rank - 1];
        }
        best[rank] = distance;
        searches[rank] = first + row;
      }
    }
  });
}

}  // namespace gpusssp::detail::gpu
