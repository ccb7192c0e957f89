#include "search/hierarchy/query/meeting.hpp"

#include <cub/block/block_reduce.cuh>

#include "device/kernel/launching.cuh"
#include "device/kernel/team.cuh"
#include "search/hierarchy/query/unpacking.cuh"

namespace gpusssp::detail::gpu {
namespace {

constexpr unsigned meet_threads = 256;

/// Ties go by rank, so that a route is the same in every run.
struct Closer {
  template <class Key>
  __device__ Meeting<Key> operator()(const Meeting<Key>& a, const Meeting<Key>& b) const {
    return b.key < a.key || (b.key == a.key && b.rank < a.rank) ? b : a;
  }
};

template <class Key>
[[nodiscard]] __device__ Meeting<Key> meeting_at(Rank rank, Sum<Key> from_source, Key to_target) {
  return {from_source < far<Key> ? from_source + to_target : unreached<Key>, rank};
}

/// Each warp takes some gates of the source, and its lanes those of the target.
template <class Key>
[[nodiscard]] __device__ Meeting<Key> meet_through_table(const Pairs<Key>& pairs, unsigned from,
                                                         unsigned to) {
  const Rank core_begin = pairs.levels.core_begin;
  const Climb<Key> forward = pairs.climbs[from];
  const Climb<Key> backward = pairs.climbs[to];
  Meeting<Key> best{unreached<Key>, no_rank};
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
    best = Closer{}(best, meeting_at(backward.ranks[exit], to_exit, backward.keys[exit]));
  }
  return best;
}

template <class Key>
__global__ void __launch_bounds__(meet_threads)
    meet_kernel(const __grid_constant__ Pairs<Key> pairs) {
  using Reduce = cub::BlockReduce<Meeting<Key>, meet_threads>;
  __shared__ typename Reduce::TempStorage storage;
  const unsigned from = pairs.searches[blockIdx.x];
  const unsigned to = pairs.climbs.forward_count + blockIdx.x;
  const Climb<Key> forward = pairs.climbs[from];
  const Climb<Key> backward = pairs.climbs[to];
  const Rank core_begin = pairs.levels.core_begin;
  const bool has_core_estimates = pairs.core_estimates.first != nullptr;

  Meeting<Key> best = has_core_estimates ? Meeting<Key>{unreached<Key>, no_rank}
                                         : meet_through_table(pairs, from, to);
  for (unsigned slot = threadIdx.x; slot < backward.slots; slot += meet_threads) {
    const Rank rank = backward.ranks[slot];
    if (rank < core_begin || (rank != no_rank && has_core_estimates)) {
      const Sum<Key> from_source = rank < core_begin
                                       ? Sum<Key>{forward.key_of(rank)}
                                       : pairs.core_estimates[from][rank - core_begin];
      best = Closer{}(best, meeting_at(rank, from_source, backward.keys[slot]));
    }
  }
  best = Reduce(storage).Reduce(best, Closer{});
  if (threadIdx.x == 0) {
    pairs.meetings[blockIdx.x] = best;
  }
}

template <class Key>
__global__ void __launch_bounds__(block_threads)
    unpack_kernel(const __grid_constant__ Pairs<Key> pairs, PathHead* heads, Rows<PathNode> nodes) {
  __shared__ PathHead head;
  const Meeting<Key> meeting = pairs.meetings[blockIdx.x];
  if (meeting.key != unreached<Key>) {
    Unpacker<Key>(pairs, blockIdx.x, head, nodes).unpack(meeting.rank);
  }
  if (threadIdx.x == 0) {
    heads[blockIdx.x] = meeting.key != unreached<Key> ? head : PathHead{PathNode::last, 0, false};
  }
}

}  // namespace

template <class Key>
void MeetingKernels<Key>::load() {
  load_kernels(meet_kernel<Key>, unpack_kernel<Key>);
}

template <class Key>
void MeetingKernels<Key>::meet(const Pairs<Key>& pairs, cudaStream_t stream) {
  launch_kernel(meet_kernel<Key>, {pairs.count(), meet_threads}, stream, pairs);
}

template <class Key>
void MeetingKernels<Key>::unpack(const Pairs<Key>& pairs, PathHead* heads, Rows<PathNode> nodes,
                                 cudaStream_t stream) {
  launch_kernel(unpack_kernel<Key>, {pairs.count(), block_threads}, stream, pairs, heads, nodes);
}

template struct MeetingKernels<std::uint32_t>;
template struct MeetingKernels<std::uint64_t>;
template struct MeetingKernels<double>;

}  // namespace gpusssp::detail::gpu
