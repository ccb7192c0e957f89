#pragma once

// How the collectives cut up their work. A block gets a share of the elements, and takes it a tile
// at a time; a tile is what its threads hold at once, a few items each.

#include <gpusssp/collective/group.cuh>

#include <cstddef>

#include <cuda/cmath>
#include <cuda/std/array>
#include <cuda/std/iterator>

#include <gpusssp/collective/detail/min_max.hpp>

namespace gpusssp::collective::detail {

template <class Iterator>
using ValueOf = cuda::std::iterator_traits<Iterator>::value_type;

/// The positions from `begin` up to, and without, `end`.
struct Interval {
  Count begin;
  Count end;

  [[nodiscard]] __host__ __device__ constexpr Count size() const { return end - begin; }
};

/// A sequence of keys, with a value for each.
template <class Keys, class Values>
struct Pairs {
  Keys keys;
  Values values;
  Count count;

  [[nodiscard]] __device__ Pairs slice(Interval part) const {
    return {keys + part.begin, values + part.begin, part.size()};
  }
};

/// The `index`th piece when `count` elements are cut every `length`. Empty beyond the last.
[[nodiscard]] __host__ __device__ constexpr Interval piece(Count count, Count length, Count index) {
  return {.begin = smaller(index * length, count), .end = smaller((index + 1) * length, count)};
}

/// The length that spreads `count` elements over `parts`: whole warps, to keep accesses aligned.
[[nodiscard]] __host__ __device__ constexpr Count share_length(Count count, Count parts) {
  return larger<Count>(cuda::ceil_div(count, parts * warp_threads), 1) * warp_threads;
}

/// How many items of `item_bytes` a thread keeps in flight: enough to hide the latency of memory,
/// few enough for a kernel with 64 registers.
[[nodiscard]] __host__ __device__ constexpr int items_in_registers(std::size_t item_bytes) {
  constexpr std::size_t register_bytes = 64;
  constexpr std::size_t most_items = 16;
  return static_cast<int>(larger<std::size_t>(smaller(register_bytes / item_bytes, most_items), 1));
}

/// The same for a tile that passes through shared memory, at `shared_bytes` an item. It leaves a
/// little of the 48 KB that a kernel gets without asking.
[[nodiscard]] __host__ __device__ constexpr int items_in_tile(int block_threads,
                                                              std::size_t item_bytes,
                                                              std::size_t shared_bytes) {
  constexpr int tile_bytes = 43 * 1024;
  const int fitting = tile_bytes / block_threads / static_cast<int>(shared_bytes);
  const int items = larger(smaller(fitting, items_in_registers(item_bytes)), 1);
  // Threads that walk consecutive items of a long, even stride would meet in the same banks.
  return items > 4 && items % 2 == 0 ? items - 1 : items;
}

/// The block calls `write(i, read(i))` for each `i` below `count`, coalesced. A thread reads
/// several items before it writes one, which the compiler may not arrange: they might alias.
template <int BlockThreads, int ItemsPerThread, class Read, class Write>
__device__ void copy_tile(int count, Read read, Write write) {
  using T = decltype(read(0));
  constexpr int batch = smaller(ItemsPerThread, items_in_registers(sizeof(T)));
  // A full block leaves the loop together (see `uniform`); a smaller one saves a register.
  const int rank = tile_rank<BlockThreads>();
  const int start = BlockThreads < max_block_threads ? rank : 0;
#pragma unroll 1
  for (int begin = start; begin < count; begin += batch * BlockThreads) {
    const int first = begin + (rank - start);
    cuda::std::array<T, batch> items{};
#pragma unroll
    for (int item = 0; item < batch; ++item) {
      if (const int i = first + (item * BlockThreads); i < count) {
        items[item] = read(i);
      }
    }
#pragma unroll
    for (int item = 0; item < batch; ++item) {
      if (const int i = first + (item * BlockThreads); i < count) {
        write(i, items[item]);
      }
    }
  }
}

}  // namespace gpusssp::collective::detail
