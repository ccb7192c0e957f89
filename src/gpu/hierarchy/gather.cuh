#pragma once

// From labels by place, with the searches side by side, to a row of distances for each search.

#include <cstddef>
#include <cstdint>

#include <cuda/std/array>

#include "gpu/hierarchy/descent.hpp"
#include "gpu/runtime/team.cuh"

namespace gpusssp::detail::gpu {

inline constexpr unsigned gather_warps = 4;
inline constexpr unsigned gather_threads = gather_warps * warp_threads;

/// A real distance may have fewer digits than its key, and the totals are those of the distances.
template <Weight W>
__device__ void add_key(KeyTotals& totals, std::uint64_t key) {
  const auto rounded = static_cast<std::uint64_t>(static_cast<Distance<W>>(key));
  ++totals.reached;
  totals.max_key = larger(totals.max_key, rounded);
  totals.sum_of_low_halves += static_cast<std::uint32_t>(rounded);
  totals.sum_of_high_halves += rounded >> 32;
}

/// By a block, in which threads that are `columns` apart have totals of the same column.
__device__ inline void report_totals(KeyTotals own, unsigned columns, unsigned wanted_columns,
                                     KeyTotals* totals) {
  __shared__ cuda::std::array<KeyTotals, gather_threads> all;
  for (unsigned apart = gather_threads / 2; apart >= columns; apart /= 2) {
    all[threadIdx.x] = own;
    __syncthreads();  // Publishes the totals so far.
    const KeyTotals other = all[threadIdx.x ^ apart];
    own = {own.reached + other.reached, larger(own.max_key, other.max_key),
           own.sum_of_low_halves + other.sum_of_low_halves,
           own.sum_of_high_halves + other.sum_of_high_halves};
    __syncthreads();  // Frees their places.
  }
  if (threadIdx.x < wanted_columns) {
    KeyTotals& total = totals[threadIdx.x];
    fetch_add(total.reached, own.reached);
    fetch_max(total.max_key, own.max_key);
    fetch_add(total.sum_of_low_halves, own.sum_of_low_halves);
    fetch_add(total.sum_of_high_halves, own.sum_of_high_halves);
  }
}

/// A warp turns over a tile of 32 vertices and up to 32 columns at a time, so that it both reads
/// and writes whole lines. A lane always reads the same column.
template <class Key, Weight W, bool Wide>
__global__ void __launch_bounds__(gather_threads)
    gather_kernel(const Rank* ranks, const Selection selection, const Columns<Key> from,
                  const Gather gather) {
  using Tile = cuda::std::array<cuda::std::array<Key, warp_threads + 1>, Wide ? warp_threads : 1>;
  __shared__ cuda::std::array<Tile, gather_warps> tiles;
  constexpr unsigned batch = Wide ? 16 : 1;
  Tile& tile = tiles[threadIdx.x / warp_threads];
  const unsigned columns = Wide ? smaller<unsigned>(from.width, warp_threads) : 1;
  const unsigned first_column = blockIdx.y * columns;
  const unsigned wanted_columns = smaller(columns, from.count - first_column);
  const unsigned column = lane_rank() & (columns - 1);
  const unsigned vertices_per_step = warp_threads / columns;
  const unsigned first_lane = lane_rank() / columns;
  const Key* labels = from.labels + first_column + column;
  auto* rows = static_cast<Distance<W>*>(gather.distances) + (first_column * gather.stride);
  const auto limit = static_cast<Key>(smaller<std::uint64_t>(gather.limit, far<Key> - 1));

  KeyTotals totals{};
  for (std::size_t index = (std::size_t{blockIdx.x} * gather_threads) + threadIdx.x;
       index - lane_rank() < gather.count; index += std::size_t{gridDim.x} * gather_threads) {
    const bool present = index < gather.count;
    const Rank own_place =
        present
            ? selection.place_of(ranks[gather.vertices == nullptr ? index : gather.vertices[index]])
            : no_rank;
    for (unsigned first_step = 0; first_step < columns; first_step += batch) {
      const auto lane_of = [&](unsigned i) {
        return ((first_step + i) * vertices_per_step) + first_lane;
      };
      cuda::std::array<Key, batch> keys;
#pragma unroll
      for (unsigned i = 0; i < batch; ++i) {
        const Rank place = from_lane(own_place, lane_of(i));
        keys[i] = first_step + i < columns && place != no_rank
                      ? labels[std::size_t{place} * from.width]
                      : far<Key>;
      }
#pragma unroll
      for (unsigned i = 0; i < batch; ++i) {
        if (first_step + i < columns) {
          tile[column][lane_of(i)] = keys[i];
        }
        if (keys[i] <= limit) {
          add_key<W>(totals, keys[i]);
        }
      }
    }
    __syncwarp();  // Publishes the tile.
#pragma unroll 4
    for (unsigned row = 0; present && row < wanted_columns; ++row) {
      const Key key = tile[row][lane_rank()];
      __stcs(&rows[(row * gather.stride) + index],
             gather.scale.to_distance<W>(key <= limit ? key : no_key));
    }
    __syncwarp();  // Frees it.
  }
  if (gather.totals != nullptr) {
    report_totals(totals, columns, wanted_columns, gather.totals + first_column);
  }
}

}  // namespace gpusssp::detail::gpu
