#include "search/hierarchy/query/descent.hpp"

#include <algorithm>

#include <cuda/cmath>
#include <cuda/std/array>

#include "device/kernel/launching.cuh"
#include "device/kernel/passes.cuh"
#include "search/hierarchy/query/gather.cuh"
#include "search/hierarchy/query/selection.cuh"

namespace gpusssp::detail::gpu {
namespace {

/// The estimates of one place that a thread takes at once.
template <class Key, unsigned Count>
struct alignas(smaller<std::size_t>(Count * sizeof(Key), 16)) Strip {
  cuda::std::array<Key, Count> keys;
};

template <class Key>
__device__ void copy_core_estimates(Team grid, const Descent<Key>& descent) {
  const Columns<Key>& columns = descent.columns;
  Key* estimates = columns.estimates + (std::size_t{descent.selection.core_begin} * columns.width);
  const int shift = __ffs(static_cast<int>(columns.width)) - 1;
  const std::uint64_t count = std::uint64_t{descent.levels.core_size()} << shift;
  for_each_index(grid, count, [&](bool present, std::uint64_t index) {
    const auto column = static_cast<unsigned>(index & (columns.width - 1));
    if (present) {
      const Sum<Key> key =
          column < columns.count ? descent.core_estimates[column][index >> shift] : unreached<Key>;
      estimates[index] = static_cast<Key>(smaller<Sum<Key>>(key, far<Key>));
    }
  });
}

/// Whole warps call `visit(place, slot)` for the slots of all climbs. The place is `unwanted`
/// unless the slot holds a selected vertex below the core.
template <class Key, class Visit>
__device__ void for_each_seed(Team grid, const Descent<Key>& descent, Visit visit) {
  const Climb<Key>& climbs = descent.climbs.first;
  for_each_index(grid, std::uint64_t{descent.climbs.count} * climbs.slots,
                 [&](bool present, std::uint64_t slot) {
                   const Rank rank = present ? climbs.ranks[slot] : no_rank;
                   visit(rank < descent.levels.core_begin ? descent.selection.place_of(rank)
                                                          : Selection::unwanted,
                         slot);
                 });
}

/// The first climb to reach a place has its warp clear all the columns.
template <class Key>
__device__ void clear_seeded_places(Team grid, const Descent<Key>& descent) {
  const Columns<Key>& columns = descent.columns;
  for_each_seed(grid, descent, [&](Rank place, std::uint64_t /*slot*/) {
    const unsigned bit = 1U << (place % 32);
    const bool first =
        place != Selection::unwanted && (atomicOr(&descent.seeded[place / 32], bit) & bit) == 0;
    for (unsigned lanes = lanes_where(first); lanes != 0; lanes &= lanes - 1) {
      const std::size_t cleared = from_lane(place, __ffs(static_cast<int>(lanes)) - 1);
      for (unsigned column = lane_rank(); column < columns.width; column += warp_threads) {
        columns.estimates[(cleared * columns.width) + column] = far<Key>;
      }
    }
  });
}

template <class Key>
__device__ void plant_seeds(Team grid, const Descent<Key>& descent) {
  const Climb<Key>& climbs = descent.climbs.first;
  for_each_seed(grid, descent, [&](Rank place, std::uint64_t slot) {
    if (place != Selection::unwanted) {
      const std::size_t column = descent.searches[slot / climbs.slots];
      fetch_min(descent.columns.estimates[(std::size_t{place} * descent.columns.width) + column],
                climbs.keys[slot]);
    }
  });
}

/// The best that every `parts`-th arc into a place offers, from `part` on.
template <unsigned Count, class Key>
[[nodiscard]] __device__ Strip<Key, Count> pull(const Descent<Key>& descent,
                                                const Strip<Key, Count>* strips, Rank place,
                                                unsigned part, unsigned parts) {
  constexpr unsigned batch = sizeof(Strip<Key, Count>) == 4 ? 4 : 3;  // as far as registers go
  const std::size_t stride = descent.columns.width / Count;
  const Rank rank = descent.selection.rank_at(place);
  const LinkIndex first = descent.levels.offsets[rank] + part;
  const LinkIndex end = descent.levels.offsets[rank + 1];
  Strip<Key, Count> best;
  best.keys.fill(Key{far<Key>});
  if (((descent.seeded[place / 32] >> (place % 32)) & 1U) != 0) {
    best = strips[place * stride];
  }
  for (LinkIndex link = first; link < end; link += batch * parts) {
    // Most rows are one batch, whose loads are all on their way before any is waited for.
    cuda::std::array<PackedArc<Key>, batch> arcs;
    cuda::std::array<Strip<Key, Count>, batch> above{};
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) {
      arcs[i] = i * parts < end - link ? descent.levels.down[link + (i * parts)]
                                       : PackedArc<Key>{no_rank, far<Key>};
    }
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) {
      // A tail that is only there for its arc the other way may not be selected.
      if (arcs[i].weight() < far<Key>) {
        above[i] = strips[descent.selection.place_of(arcs[i].head()) * stride];
      }
    }
#pragma unroll
    for (unsigned i = 0; i < batch * Count; ++i) {
      Key& key = best.keys[i % Count];
      key = smaller<Key>(key, above[i / Count].keys[i % Count] + arcs[i / Count].weight());
    }
  }
  return best;
}

/// The upper levels have few vertices and long rows, so there several lanes share a row.
template <unsigned Count, class Key>
__device__ void descend_level(Team grid, const Descent<Key>& descent, Rank begin, Rank end) {
  const unsigned strips_per_place = descent.columns.width / Count;
  const int strip_bits = __ffs(static_cast<int>(strips_per_place)) - 1;
  const std::uint64_t strip_count = std::uint64_t{end - begin} << strip_bits;
  int part_bits = 0;
  while ((1 << part_bits) < warp_threads &&
         (strip_count << (part_bits + 1)) <= grid.num_threads()) {
    ++part_bits;
  }
  const unsigned parts = 1U << part_bits;

  // A block's neighbouring vertices share much in L1, but a small level should reach every SM.
  const std::uint64_t count = strip_count << part_bits;
  const unsigned thread =
      count < grid.num_threads() ? grid.thread_rank() : (blockIdx.x * block_threads) + threadIdx.x;
  for (std::uint64_t index = thread; index - lane_rank() < count; index += grid.num_threads()) {
    const bool present = index < count;
    const auto part = static_cast<unsigned>(index & (parts - 1));
    const Rank place = begin + static_cast<Rank>(index >> (part_bits + strip_bits));
    auto* strips = reinterpret_cast<Strip<Key, Count>*>(descent.columns.estimates) +
                   ((index >> part_bits) & (strips_per_place - 1));
    Strip<Key, Count> best{};
    if (present) {
      best = pull(descent, strips, place, part, parts);
    }
    for (unsigned apart = parts / 2; apart > 0; apart /= 2) {
#pragma unroll
      for (Key& key : best.keys) {
        key = smaller(key, from_lane(key, lane_rank() ^ apart));
      }
    }
    if (present && part == 0) {
      strips[std::size_t{place} * strips_per_place] = best;
    }
  }
}

/// A single column needs all the threads that an SM holds to keep enough loads in flight.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr int single_column_blocks = 2;
#else
constexpr int single_column_blocks = 1;
#endif

template <class Key, unsigned Count>
__global__ void __launch_bounds__(block_threads, Count == 1 ? single_column_blocks : 1)
    descend_kernel(const __grid_constant__ Descent<Key> descent, std::uint32_t delay_ns) {
  const Team grid(true, delay_ns);
  copy_core_estimates(grid, descent);
  clear_seeded_places(grid, descent);
  grid.sync();  // Publishes the cleared places.
  plant_seeds(grid, descent);
  const Rank* begins = descent.selection.level_begins;
  for (unsigned level = descent.levels.level_count; level-- > 0;) {
    grid.sync();  // Publishes the seeds, and the level above.
    descend_level<Count>(grid, descent, begins[level], begins[level + 1]);
  }
}

/// A sector of memory.
template <class Key>
constexpr unsigned wide_strip = 32 / sizeof(Key);

template <class Key, bool Wide>
auto gather_kernel_for(bool as_floats) {
  if constexpr (std::is_floating_point_v<Key>) {
    if (as_floats) {
      return gather_kernel<Key, float, Wide>;
    }
  }
  return gather_kernel<Key, Sum<Key>, Wide>;
}

template <class... Parameters>
LaunchShape whole_grid(void (*kernel)(Parameters...), const Tuning& tuning) {
  const unsigned blocks = resident_blocks(kernel, block_threads);
  return {.blocks = tuning.blocks == 0 ? blocks : std::min(blocks, tuning.blocks),
          .threads = block_threads,
          .cooperative = true};
}

}  // namespace

template <class Key>
void DescentKernels<Key>::load(bool as_floats) {
  load_kernels(select_kernel<Key>, descend_kernel<Key, 1>, descend_kernel<Key, wide_strip<Key>>,
               gather_kernel_for<Key, false>(as_floats), gather_kernel_for<Key, true>(as_floats));
}

template <class Key>
Selection DescentKernels<Key>::select(const Levels<Key>& levels, const WantedVertices& wanted,
                                      Arena& memory, const Tuning& tuning, cudaStream_t stream) {
  std::uint32_t* level_sizes = nullptr;
  Selection selection = memory.carve([&](Carver& carver) {
    level_sizes = carver.take<std::uint32_t>(levels.level_count);
    return Selection{0, 0, carver.take<Rank>(levels.level_count + 1),
                     carver.take<Rank>(levels.vertex_count),
                     carver.take<Rank>(levels.vertex_count)};
  });
  fill_bytes_async(selection.places, 0xff, levels.vertex_count, stream);
  fill_bytes_async(level_sizes, 0, levels.level_count, stream);
  launch_kernel(select_kernel<Key>, whole_grid(select_kernel<Key>, tuning), stream, levels, wanted,
                selection, level_sizes, tuning.delay_ns);
  selection.count = read_back(selection.level_begins + levels.level_count, stream);
  return selection;
}

template <class Key>
void DescentKernels<Key>::descend(const Descent<Key>& descent, const Tuning& tuning,
                                  cudaStream_t stream) {
  const auto kernel = descent.columns.width >= wide_strip<Key>
                          ? descend_kernel<Key, wide_strip<Key>>
                          : descend_kernel<Key, 1>;
  fill_bytes_async(descent.seeded, 0, group_count(descent.selection.count), stream);
  launch_kernel(kernel, whole_grid(kernel, tuning), stream, descent, tuning.delay_ns);
}

template <class Key>
void DescentKernels<Key>::gather(const Descent<Key>& descent, const Gather<Sum<Key>>& gather,
                                 cudaStream_t stream) {
  const auto kernel = descent.columns.width > 1 ? gather_kernel_for<Key, true>(gather.as_floats)
                                                : gather_kernel_for<Key, false>(gather.as_floats);
  // Few enough blocks that their totals do not queue up.
  const unsigned tiles_across = cuda::ceil_div(descent.columns.count, unsigned{warp_threads});
  const unsigned most_blocks =
      std::min(resident_blocks(kernel, gather_threads), unsigned{Gather<Sum<Key>>::max_blocks});
  const auto blocks = static_cast<unsigned>(
      std::min<std::size_t>(cuda::ceil_div(gather.count, std::size_t{gather_threads}),
                            std::max(most_blocks / tiles_across, 1U)));
  launch_kernel(kernel, {{blocks, tiles_across}, gather_threads}, stream, descent.levels.ranks,
                descent.selection, descent.columns, gather);
  if constexpr (std::is_floating_point_v<Key>) {
    add_block_sums(gather, gather.totals == nullptr ? 0 : descent.columns.count, blocks, stream);
  }
}

template struct DescentKernels<std::uint32_t>;
template struct DescentKernels<std::uint64_t>;
template struct DescentKernels<double>;

}  // namespace gpusssp::detail::gpu
