#include "search/hierarchy/query/meeting.hpp"

#include <cub/block/block_reduce.cuh>
#include <cuda/functional>

#include "device/kernel/launching.cuh"
#include "device/kernel/team.cuh"

namespace gpusssp::detail::gpu {
namespace {

constexpr unsigned meet_threads = 256;

template <class Key>
[[nodiscard]] __device__ Sum<Key> join_keys(Sum<Key> from_source, Key to_target) {
  return from_source < far<Key> ? from_source + to_target : unreached<Key>;
}

/// Each warp takes some gates of the source, and its lanes those of the target.
template <class Key>
[[nodiscard]] __device__ Sum<Key> meet_through_table(const Pairs<Key>& pairs, unsigned from,
                                                     unsigned to) {
  const Rank core_begin = pairs.levels.core_begin;
  const Climb<Key> forward = pairs.climbs[from];
  const Climb<Key> backward = pairs.climbs[to];
  Sum<Key> best = unreached<Key>;
  for (unsigned j = lane_rank(); j < pairs.climbs.gate_counts[to]; j += warp_threads) {
    const unsigned exit = backward.gates[j];
    const Key* column = pairs.levels.table.first + (backward.ranks[exit] - core_begin);
    Key to_exit = far<Key>;
#pragma unroll 4
    for (unsigned i = threadIdx.x / warp_threads; i < pairs.climbs.gate_counts[from];
         i += meet_threads / warp_threads) {
      const unsigned entry = forward.gates[i];
      const std::size_t row = forward.ranks[entry] - core_begin;
      to_exit =
          smaller<Key>(to_exit, forward.keys[entry] + column[row * pairs.levels.table.stride]);
    }
    best = smaller(best, join_keys(to_exit, backward.keys[exit]));
  }
  return best;
}

template <class Key>
__global__ void __launch_bounds__(meet_threads)
    meet_kernel(const __grid_constant__ Pairs<Key> pairs) {
  using Reduce = cub::BlockReduce<Sum<Key>, meet_threads>;
  __shared__ typename Reduce::TempStorage storage;
  const unsigned forward_count = pairs.climbs.forward_count;
  const unsigned to = forward_count + blockIdx.x;
  const unsigned search = pairs.searches[to];
  const Climb<Key> backward = pairs.climbs[to];
  const Rank core_begin = pairs.levels.core_begin;
  const bool has_core_estimates = pairs.core_estimates.first != nullptr;

  // Where each search has one source, there is nothing to look for.
  const unsigned most_extra = forward_count - 1 - pairs.searches[forward_count - 1];
  unsigned from = collective::partition_point(
      search, search + most_extra, [&](unsigned climb) { return pairs.searches[climb] < search; });
  Sum<Key> best = unreached<Key>;
  for (; from < forward_count && pairs.searches[from] == search; ++from) {
    const Climb<Key> forward = pairs.climbs[from];
    best = has_core_estimates ? best : smaller(best, meet_through_table(pairs, from, to));
    for (unsigned slot = threadIdx.x; slot < backward.slots; slot += meet_threads) {
      const Rank rank = backward.ranks[slot];
      if (rank < core_begin || (rank != no_rank && has_core_estimates)) {
        const Sum<Key> from_source = rank < core_begin
                                         ? Sum<Key>{forward.key_of(rank)}
                                         : pairs.core_estimates[search][rank - core_begin];
        best = smaller(best, join_keys(from_source, backward.keys[slot]));
      }
    }
  }
  best = Reduce(storage).Reduce(best, cuda::minimum<>{});
  if (threadIdx.x == 0) {
    pairs.keys[blockIdx.x] = best;
  }
}

}  // namespace

template <class Key>
void MeetingKernels<Key>::load() {
  load_kernels(meet_kernel<Key>);
}

template <class Key>
void MeetingKernels<Key>::meet(const Pairs<Key>& pairs, cudaStream_t stream) {
  launch_kernel(meet_kernel<Key>, {pairs.count(), meet_threads}, stream, pairs);
}

template struct MeetingKernels<std::uint32_t>;
template struct MeetingKernels<std::uint64_t>;
template struct MeetingKernels<double>;

}  // namespace gpusssp::detail::gpu
