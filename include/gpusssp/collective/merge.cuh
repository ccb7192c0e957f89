#pragma once

// A stable merge by a block or a grid. The merge path tells each block which inputs make its share
// of the output, and then each thread which make its share of a tile, so blocks never talk.

#include <gpusssp/collective/group.cuh>

#include <cstdint>
#include <type_traits>
#include <utility>

#include <cub/util_type.cuh>
#include <cuda/cmath>
#include <cuda/std/array>
#include <cuda/std/functional>

#include <gpusssp/collective/detail/tile.cuh>
#include <gpusssp/collective/merge_path.cuh>

namespace gpusssp::collective {
namespace detail {

/// A position in a tile. These are moved in place of values, which may then have any size.
using Source = std::uint16_t;

}  // namespace detail

/// Shared memory for `merge` and `merge_by_key`. Its members are not part of the interface.
template <class Key, int BlockThreads,
          int ItemsPerThread = detail::items_in_tile(BlockThreads, sizeof(Key),
                                                     sizeof(Key) + sizeof(detail::Source))>
struct MergeStorage {
  static constexpr int tile_items = BlockThreads * ItemsPerThread;
  static constexpr int tiles_per_search = 63;
  static_assert(std::in_range<detail::Source>(tile_items));

  /// For each boundary between tiles, how many elements of `a` come before it.
  cuda::std::array<Count, tiles_per_search + 1> cuts;
  /// A tile's keys from `a`, then those from `b`, then one that is read but never used.
  cub::Uninitialized<cuda::std::array<Key, tile_items + 1>> keys;
  /// For each position in the tile's output, where in `keys` it comes from.
  cuda::std::array<detail::Source, tile_items> sources;
};

namespace detail {

/// Stands for the values of a merge that has only keys.
struct NoValues {
  [[nodiscard]] __device__ NoValues operator+(Count /*offset*/) const { return {}; }
};

/// Reads `a` and `b` as one sequence of `T`.
template <class T, class A, class B>
[[nodiscard]] __device__ T either(A a, int a_count, B b, int i) {
  return i < a_count ? static_cast<T>(a[i]) : static_cast<T>(b[i - a_count]);
}

/// Each thread merges its own stretch of the tile in `storage.keys`, into `storage.sources`.
template <class Key, int BlockThreads, int ItemsPerThread, class Less>
__device__ void find_sources(MergeStorage<Key, BlockThreads, ItemsPerThread>& storage, int a_count,
                             int count, Less less) {
  const int first = tile_rank<BlockThreads>() * ItemsPerThread;
  if (first >= count) {
    return;
  }
  const Key* keys = storage.keys.Alias().data();
  int a = collective::merge_path(keys, a_count, keys + a_count, count - a_count, first, less);
  int b = a_count + first - a;
  Key a_key = keys[a];
  Key b_key = keys[b];
#pragma unroll
  for (int item = 0; item < ItemsPerThread; ++item) {
    // Past the tile's end `a` runs on, within `keys`, and yields sources that nobody reads.
    const bool from_b = b < count && (a >= a_count || less(b_key, a_key));
    const int source = from_b ? b++ : a++;
    storage.sources[first + item] = static_cast<Source>(source);
    const Key next = keys[source + 1];
    a_key = from_b ? a_key : next;
    b_key = from_b ? next : b_key;
  }
}

/// The block merges `a` and `b`, which together fit in a tile.
template <class Key, int BlockThreads, int ItemsPerThread, class A, class B, class Out, class Less>
__device__ void merge_tile(MergeStorage<Key, BlockThreads, ItemsPerThread>& storage, const A& a,
                           const B& b, const Out& out, Less less) {
  const auto a_count = static_cast<int>(a.count);
  const auto count = static_cast<int>(out.count);
  Key* keys = storage.keys.Alias().data();

  copy_tile<BlockThreads, ItemsPerThread>(
      count, [&](int i) { return either<Key>(a.keys, a_count, b.keys, i); },
      [&](int i, const Key& key) { keys[i] = key; });
  __syncthreads();  // Publishes the keys.
  find_sources(storage, a_count, count, less);
  __syncthreads();  // Publishes the sources.

  if constexpr (!std::is_same_v<decltype(a.values), NoValues>) {
    using Value = ValueOf<decltype(a.values)>;
    copy_tile<BlockThreads, ItemsPerThread>(
        count,
        [&](int i) { return either<Value>(a.values, a_count, b.values, storage.sources[i]); },
        [&](int i, const Value& value) { out.values[i] = value; });
  }
  copy_tile<BlockThreads, ItemsPerThread>(
      count, [&](int i) { return keys[storage.sources[i]]; },
      [&](int i, const Key& key) { out.keys[i] = key; });
  __syncthreads();  // Frees the keys and sources.
}

/// Fills `cuts[0]` to `cuts[tiles]` with the merge path at `diagonal(0)` to `diagonal(tiles)`.
/// A few searches are a matter of latency and get a warp each; many, a matter of traffic.
template <int BlockThreads, class A, class B, class DiagonalOf, class Less>
__device__ void find_cuts(Count* cuts, int tiles, const A& a, const B& b, DiagonalOf diagonal,
                          Less less) {
  if (tiles >= BlockThreads / warp_threads) {
    for (int i = tile_rank<BlockThreads>(); i <= tiles; i += BlockThreads) {
      cuts[i] = collective::merge_path(a.keys, a.count, b.keys, b.count, diagonal(i), less);
    }
  } else if (const int i = uniform(warp_rank()); i <= tiles) {
    const Count cut =
        collective::warp_merge_path(a.keys, a.count, b.keys, b.count, diagonal(i), less);
    if (lane_rank() == 0) {
      cuts[i] = cut;
    }
  }
}

/// The block writes the positions in `share` of the merge of `a` and `b`.
template <class Key, int BlockThreads, int ItemsPerThread, class A, class B, class Out, class Less>
__device__ void merge_share(MergeStorage<Key, BlockThreads, ItemsPerThread>& storage, const A& a,
                            const B& b, const Out& out, Interval share, Less less) {
  using Storage = MergeStorage<Key, BlockThreads, ItemsPerThread>;
  constexpr Count tile_items = Storage::tile_items;
  constexpr Count search_items = tile_items * Storage::tiles_per_search;

  for (Count begin = share.begin; begin < share.end; begin += search_items) {
    const auto items = static_cast<int>(smaller(share.end - begin, search_items));
    const int tiles = cuda::ceil_div(items, Storage::tile_items);
    const auto diagonal = [&](int tile) { return smaller(begin + (tile * tile_items), share.end); };
    find_cuts<BlockThreads>(storage.cuts.data(), tiles, a, b, diagonal, less);
    __syncthreads();  // Publishes the cuts.

    for (int tile = 0; tile < tiles; ++tile) {
      const Interval to{.begin = diagonal(tile), .end = diagonal(tile + 1)};
      const Interval of_a{.begin = storage.cuts[tile], .end = storage.cuts[tile + 1]};
      const Interval of_b{.begin = to.begin - of_a.begin, .end = to.end - of_a.end};
      merge_tile(storage, a.slice(of_a), b.slice(of_b), out.slice(to), less);
    }
  }
}

}  // namespace detail

/// Merges two sequences that are sorted by key. Of equal keys, those of `a` come first.
/// The output must not overlap the input.
template <BlockOrGrid Group, class Key, int BlockThreads, int ItemsPerThread, class AKeys,
          class AValues, class BKeys, class BValues, class OutKeys, class OutValues,
          class Less = cuda::std::less<>>
__device__ void merge_by_key(const Group& group,
                             MergeStorage<Key, BlockThreads, ItemsPerThread>& storage, AKeys a_keys,
                             AValues a_values, Count a_count, BKeys b_keys, BValues b_values,
                             Count b_count, OutKeys out_keys, OutValues out_values,
                             Less less = {}) {
  detail::assert_block_shape<BlockThreads>();
  const Count count = a_count + b_count;
  const Count length = detail::share_length(count, collective::num_blocks(group));
  detail::merge_share(storage, detail::Pairs<AKeys, AValues>{a_keys, a_values, a_count},
                      detail::Pairs<BKeys, BValues>{b_keys, b_values, b_count},
                      detail::Pairs<OutKeys, OutValues>{out_keys, out_values, count},
                      detail::piece(count, length, collective::block_rank(group)), less);
  group.sync();  // Publishes the output.
}

/// `merge_by_key` for keys without values.
template <BlockOrGrid Group, class Key, int BlockThreads, int ItemsPerThread, class A, class B,
          class Out, class Less = cuda::std::less<>>
__device__ void merge(const Group& group, MergeStorage<Key, BlockThreads, ItemsPerThread>& storage,
                      A a, Count a_count, B b, Count b_count, Out out, Less less = {}) {
  const detail::NoValues none;
  collective::merge_by_key(group, storage, a, none, a_count, b, none, b_count, out, none, less);
}

}  // namespace gpusssp::collective
