#pragma once

// All distances within a small core, by the blocked form of Floyd and Warshall's algorithm. Its
// cost does not depend on the core's arcs, which are what makes the last rounds slow.

#include <cstddef>
#include <cstdint>
#include <stop_token>

#include <cuda/cmath>
#include <cuda/std/array>

#include <gpusssp/error.hpp>

#include "device/kernel/launching.cuh"
#include "device/kernel/shape.hpp"
#include "device/kernel/team.cuh"
#include "search/hierarchy/build/link_graph.hpp"

namespace gpusssp::detail::gpu {

/// A block works on a square tile, and each of its threads on a square patch of that.
inline constexpr unsigned patch_side = 4;
inline constexpr unsigned patches_across = 16;
inline constexpr unsigned patch_count = patches_across * patches_across;
inline constexpr unsigned tile_side = patch_side * patches_across;

[[nodiscard]] inline std::size_t table_side(std::size_t vertex_count) {
  return cuda::ceil_div(vertex_count, std::size_t{tile_side}) * tile_side;
}

template <class Key>
struct alignas(16) PatchRow {
  cuda::std::array<Key, patch_side> keys;
};

/// One thread's distances of a tile.
template <class Key>
class Patch {
 public:
  __device__ Patch(Rows<Key> table, unsigned tile_row, unsigned tile_column)
      : home_{table[(tile_row * tile_side) + first_row()] + (tile_column * tile_side) +
                  (across() * patch_side),
              table.stride} {
#pragma unroll
    for (unsigned i = 0; i < patch_side; ++i) {
      rows_[i] = *reinterpret_cast<const PatchRow<Key>*>(home_[i]);
    }
  }

  [[nodiscard]] __device__ static unsigned down() { return threadIdx.x / patches_across; }
  [[nodiscard]] __device__ static unsigned across() { return threadIdx.x % patches_across; }
  [[nodiscard]] __device__ static unsigned first_row() { return down() * patch_side; }

  [[nodiscard]] __device__ PatchRow<Key> row(unsigned i) const { return rows_[i]; }
  [[nodiscard]] __device__ PatchRow<Key> column(unsigned j) const {
    return {{rows_[0].keys[j], rows_[1].keys[j], rows_[2].keys[j], rows_[3].keys[j]}};
  }

  /// By the block, of its whole tile.
  [[nodiscard]] __device__ bool has_any_way() const {
    bool found = false;
#pragma unroll
    for (unsigned i = 0; i < patch_side * patch_side; ++i) {
      found = found || rows_[i / patch_side].keys[i % patch_side] < far<Key>;
    }
    return __syncthreads_or(found ? 1 : 0) != 0;
  }

  /// Tries the ways through one vertex.
  __device__ void relax(PatchRow<Key> to_it, PatchRow<Key> from_it) {
#pragma unroll
    for (unsigned i = 0; i < patch_side; ++i) {
#pragma unroll
      for (unsigned j = 0; j < patch_side; ++j) {
        rows_[i].keys[j] = smaller<Key>(rows_[i].keys[j], to_it.keys[i] + from_it.keys[j]);
      }
    }
  }

  __device__ void store() const {
#pragma unroll
    for (unsigned i = 0; i < patch_side; ++i) {
      *reinterpret_cast<PatchRow<Key>*>(home_[i]) = rows_[i];
    }
  }

 private:
  Rows<Key> home_;
  cuda::std::array<PatchRow<Key>, patch_side> rows_;
};

/// For some vertices: the distances to each from a tile's rows, and from each to its columns.
template <class Key, unsigned Count>
struct Ways {
  cuda::std::array<cuda::std::array<PatchRow<Key>, patches_across>, Count> to;
  cuda::std::array<cuda::std::array<PatchRow<Key>, patches_across>, Count> from;
};

/// Closes the tile on the diagonal over its own vertices, one after another.
template <class Key>
__global__ void __launch_bounds__(patch_count) close_pivot_kernel(Rows<Key> table, unsigned pivot) {
  __shared__ Ways<Key, 2> ways;
  Patch<Key> patch(table, pivot, pivot);
  for (unsigned owner = 0; owner < patches_across; ++owner) {
#pragma unroll
    for (unsigned i = 0; i < patch_side; ++i) {
      if (Patch<Key>::across() == owner) {
        ways.to[i % 2][Patch<Key>::down()] = patch.column(i);
      }
      if (Patch<Key>::down() == owner) {
        ways.from[i % 2][Patch<Key>::across()] = patch.row(i);
      }
      __syncthreads();  // Publishes this vertex's ways, and frees those of the one before.
      patch.relax(ways.to[i % 2][Patch<Key>::down()], ways.from[i % 2][Patch<Key>::across()]);
    }
  }
  patch.store();
}

/// By a block: tries the ways through all the pivot's vertices, as a product of two tiles.
template <class Key>
__device__ void relax_tile(Rows<Key> table, unsigned row, unsigned column, unsigned pivot) {
  // Half of them at a time, so that wide keys fit into shared memory.
  constexpr unsigned owners = patches_across / 2;
  __shared__ Ways<Key, owners * patch_side> ways;
  const Patch<Key> to_pivot(table, row, pivot);
  const Patch<Key> from_pivot(table, pivot, column);
  // Neighbours mostly have close numbers, so the first pivots join few tiles.
  if (!to_pivot.has_any_way() || !from_pivot.has_any_way()) {
    return;
  }
  Patch<Key> patch(table, row, column);
  const unsigned down = Patch<Key>::down();
  const unsigned across = Patch<Key>::across();
  for (unsigned half = 0; half < 2; ++half) {
    __syncthreads();  // Frees the ways of the half before.
#pragma unroll
    for (unsigned i = 0; i < patch_side; ++i) {
      if (across / owners == half) {
        ways.to[(across % owners * patch_side) + i][down] = to_pivot.column(i);
      }
      if (down / owners == half) {
        ways.from[(down % owners * patch_side) + i][across] = from_pivot.row(i);
      }
    }
    __syncthreads();  // Publishes this half's.
#pragma unroll 8
    for (unsigned k = 0; k < owners * patch_side; ++k) {
      patch.relax(ways.to[k][down], ways.from[k][across]);
    }
  }
  patch.store();
}

/// The tiles in the pivot's row and column.
template <class Key>
__global__ void __launch_bounds__(patch_count) relax_cross_kernel(Rows<Key> table, unsigned pivot) {
  if (blockIdx.x != pivot) {
    relax_tile(table, blockIdx.y == 0 ? pivot : blockIdx.x, blockIdx.y == 0 ? blockIdx.x : pivot,
               pivot);
  }
}

template <class Key>
__global__ void __launch_bounds__(patch_count) relax_rest_kernel(Rows<Key> table, unsigned pivot) {
  if (blockIdx.x != pivot && blockIdx.y != pivot) {
    relax_tile(table, blockIdx.y, blockIdx.x, pivot);
  }
}

/// Leaves the ordinal of the largest distance in `max_entry`.
template <class Key>
void fill_table(const LinkArrays<Key>& core, GraphSize size, Rows<Key> table,
                std::uint64_t* max_entry, cudaStream_t stream, const std::stop_token& stop) {
  const std::size_t side = table.stride;
  for_each_on_device(side * side, stream, [=] __device__(std::size_t entry) {
    table.first[entry] = entry % (side + 1) == 0 ? 0 : far<Key>;
  });
  for_each_on_device(size.arcs, stream, [=] __device__(std::size_t link) {
    table[core.tails[link]][core.rows.heads[link]] = core.rows.links[link].out;
  });

  const auto tiles = static_cast<unsigned>(side / tile_side);
  for (unsigned pivot = 0; pivot < tiles; ++pivot) {
    launch_kernel(close_pivot_kernel<Key>, {1, patch_count}, stream, table, pivot);
    launch_kernel(relax_cross_kernel<Key>, {{tiles, 2}, patch_count}, stream, table, pivot);
    launch_kernel(relax_rest_kernel<Key>, {{tiles, tiles}, patch_count}, stream, table, pivot);
    if (pivot % 32 == 31) {
      synchronize(stream);
      if (stop.stop_requested()) {
        throw Interrupted();
      }
    }
  }

  fill_bytes_async(max_entry, 0, 1, stream);
  for_each_on_device(side * side, stream, [=] __device__(std::size_t entry) {
    const std::uint64_t largest =
        warp_max(table.first[entry] < far<Key> ? to_ordinal(table.first[entry]) : 0);
    if (lane_rank() == 0 && largest > load_relaxed(*max_entry)) {
      fetch_max(*max_entry, largest);
    }
  });
}

}  // namespace gpusssp::detail::gpu
