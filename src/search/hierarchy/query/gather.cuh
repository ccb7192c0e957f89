#pragma once

// From estimates by place, with the searches side by side, to a row of distances for each search.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <cub/thread/thread_store.cuh>
#include <cuda/std/array>
#include <cuda/std/bit>

#include "device/kernel/launching.cuh"
#include "device/kernel/team.cuh"
#include "search/hierarchy/query/descent.hpp"

namespace gpusssp::detail::gpu {

inline constexpr unsigned gather_warps = 4;
inline constexpr unsigned gather_threads = gather_warps * warp_threads;

/// A float has fewer digits than its key, and the totals are those of the distances.
template <Weight W>
__device__ void add_key(KeyTotals<Sum<W>>& totals, Sum<W> key) {
  const auto rounded = static_cast<Sum<W>>(static_cast<Distance<W>>(key));
  ++totals.reached;
  totals.max_key = larger(totals.max_key, rounded);
  totals.sum += rounded;
}

/// By a block, in which threads that are `columns` apart have totals of the same column.
template <class S>
__device__ void report_totals(KeyTotals<S> own, unsigned columns, unsigned wanted_columns,
                              const Gather<S>& gather) {
  __shared__ cuda::std::array<KeyTotals<S>, gather_threads> all;
  for (unsigned apart = gather_threads / 2; apart >= columns; apart /= 2) {
    all[threadIdx.x] = own;
    __syncthreads();  // Publishes the totals so far.
    const KeyTotals<S> other = all[threadIdx.x ^ apart];
    own = {own.reached + other.reached, larger(own.max_key, other.max_key), own.sum + other.sum};
    __syncthreads();  // Frees their places.
  }
  if (threadIdx.x < wanted_columns) {
    const unsigned column = (blockIdx.y * columns) + threadIdx.x;
    KeyTotals<S>& total = gather.totals[column];
    fetch_add(total.reached, own.reached);
    fetch_max(total.max_key, own.max_key);
    if constexpr (std::is_integral_v<S>) {
      fetch_add(total.sum, own.sum);
    } else {
      gather.block_sums[(column * gridDim.x) + blockIdx.x] = own.sum;
    }
  }
}

/// A warp to each column.
inline void add_block_sums(Gather<double> gather, unsigned columns, unsigned blocks,
                           cudaStream_t stream) {
  for_each_on_device(std::size_t{columns} * warp_threads, stream,
                     [=] __device__(std::size_t thread) {
                       const std::size_t column = thread / warp_threads;
                       double sum = 0;
                       for (unsigned block = lane_rank(); block < blocks; block += warp_threads) {
                         sum += gather.block_sums[(column * blocks) + block];
                       }
                       if (sum = warp_sum(sum); lane_rank() == 0) {
                         gather.totals[column].sum = sum;
                       }
                     });
}

/// Nothing reads a distance again soon, so it should not evict the estimates from L2.
template <class T>
__device__ void store_once(T& place, T value) {
  using Word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
  cub::ThreadStore<cub::STORE_CS>(reinterpret_cast<Word*>(&place),
                                  cuda::std::bit_cast<Word>(value));
}

/// A warp turns over the estimates of 32 vertices and up to 32 columns at a time, so that it both
/// reads and writes whole lines. A lane always reads the same column.
template <class Key, Weight W, bool Wide>
class GatherTile {
 public:
  using Storage =
      cuda::std::array<cuda::std::array<Key, warp_threads + 1>, Wide ? warp_threads : 1>;

  __device__ GatherTile(Storage& storage, const Columns<Key>& from, Sum<Key> limit)
      : storage_(&storage),
        width_(from.width),
        columns_(Wide ? smaller<unsigned>(from.width, warp_threads) : 1),
        estimates_(from.estimates + (blockIdx.y * columns_) + own_column()),
        limit_(static_cast<Key>(smaller<Sum<Key>>(limit, last_key<Key>))) {}

  [[nodiscard]] __device__ unsigned columns() const { return columns_; }

  /// Each lane names the place of one vertex, or `no_rank`.
  __device__ void load(Rank own_place, KeyTotals<Sum<Key>>& totals) const {
    for (unsigned first_step = 0; first_step < columns_; first_step += batch) {
      cuda::std::array<Key, batch> keys;
#pragma unroll
      for (unsigned i = 0; i < batch; ++i) {
        const Rank place = from_lane(own_place, lane_at(first_step + i));
        const bool present = first_step + i < columns_ && place != no_rank;
        keys[i] = present ? estimates_[std::size_t{place} * width_] : far<Key>;
      }
#pragma unroll
      for (unsigned i = 0; i < batch; ++i) {
        if (first_step + i < columns_) {
          (*storage_)[own_column()][lane_at(first_step + i)] = keys[i];
        }
        if (keys[i] <= limit_) {
          add_key<W>(totals, keys[i]);
        }
      }
    }
    __syncwarp();  // Publishes the tile.
  }

  /// Each lane writes the first `count` columns of its vertex.
  __device__ void store(Rows<Distance<W>> to, unsigned count) const {
#pragma unroll 4
    for (unsigned column = 0; column < count; ++column) {
      const Key key = (*storage_)[column][lane_rank()];
      store_once(*to[column], key <= limit_ ? static_cast<Distance<W>>(key) : unreached<W>);
    }
    __syncwarp();  // Frees the tile.
  }

 private:
  /// Loads that are on their way at once.
  static constexpr unsigned batch = Wide ? 16 : 1;

  [[nodiscard]] __device__ unsigned own_column() const { return lane_rank() & (columns_ - 1); }
  /// Whose vertex this lane reads in a step.
  [[nodiscard]] __device__ unsigned lane_at(unsigned step) const {
    return (step * (warp_threads / columns_)) + (lane_rank() / columns_);
  }

  Storage* storage_;
  unsigned width_;
  unsigned columns_;
  const Key* estimates_;
  Key limit_;
};

template <class Key, Weight W, bool Wide>
__global__ void __launch_bounds__(gather_threads)
    gather_kernel(const Rank* ranks, const Selection selection, const Columns<Key> from,
                  const Gather<Sum<Key>> gather) {
  using Tile = GatherTile<Key, W, Wide>;
  using Storage = Tile::Storage;
  __shared__ cuda::std::array<Storage, gather_warps> storage;
  const Tile tile(storage[threadIdx.x / warp_threads], from, gather.limit);
  const unsigned first_column = blockIdx.y * tile.columns();
  const unsigned wanted_columns = smaller(tile.columns(), from.count - first_column);
  auto* rows = static_cast<Distance<W>*>(gather.distances) + (first_column * gather.stride);
  const auto place_at = [&](std::size_t index) {
    return selection.place_of(ranks[gather.vertices == nullptr ? index : gather.vertices[index]]);
  };

  KeyTotals<Sum<Key>> totals{};
  for (std::size_t index = (std::size_t{blockIdx.x} * gather_threads) + threadIdx.x;
       index - lane_rank() < gather.count; index += std::size_t{gridDim.x} * gather_threads) {
    const bool present = index < gather.count;
    tile.load(present ? place_at(index) : no_rank, totals);
    tile.store({rows + index, gather.stride}, present ? wanted_columns : 0);
  }
  if (gather.totals != nullptr) {
    report_totals(totals, tile.columns(), wanted_columns, gather);
  }
}

}  // namespace gpusssp::detail::gpu
