#include "search/hierarchy/query/climb.hpp"

#include <algorithm>

#include <cuda/cmath>
#include <cuda/std/array>

#include "device/kernel/launching.cuh"
#include "device/kernel/team.cuh"

namespace gpusssp::detail::gpu {
namespace {

/// A block's climb. Arcs only lead upwards, so going level by level visits each vertex once.
template <class Key>
class Climber {
 public:
  struct Counters {
    unsigned used;
    unsigned gates;
    /// Two, so that one is reset while the other is read.
    cuda::std::array<unsigned, 2> listed;
  };

  __device__ Climber(const Levels<Key>& levels, bool forward, Climb<Key> table, Counters& counters)
      : levels_(&levels),
        along_(forward ? levels.up : levels.down),
        against_(forward ? levels.down : levels.up),
        table_(table),
        counters_(&counters) {}

  /// Leaves the gates listed, and returns how many there are.
  __device__ unsigned climb_from(Rank start, Key key) {
    for (unsigned slot = threadIdx.x; slot < table_.slots; slot += blockDim.x) {
      const bool first = slot == table_.first_slot(start);
      table_.ranks[slot] = first ? start : no_rank;
      table_.keys[slot] = first ? key : far<Key>;
    }
    if (threadIdx.x == 0) {
      *counters_ = {1, 0, {0, 0}};
    }
    for (unsigned level = 0; level < levels_->level_count; ++level) {
      const Rank end = levels_->level_begins[level + 1];
      if (const unsigned count = start < end ? list_slots(levels_->level_begins[level], end) : 0) {
        strike_stalled(count);
        relax_listed(count);
      }
    }
    const unsigned count = list_slots(levels_->core_begin, levels_->vertex_count);
    strike_stalled(count);
    return close_gaps(count);
  }

  /// Not while estimates are being lowered.
  [[nodiscard]] __device__ bool overflowed() const {
    return counters_->used > table_.slots - (table_.slots / 4);  // Beyond that, probes get long.
  }

 private:
  static constexpr unsigned struck = ~0U;

  /// Lists the slots with ranks in [begin, end), where the gates will go, and counts them.
  __device__ unsigned list_slots(Rank begin, Rank end) {
    turn_ = 1 - turn_;
    __syncthreads();  // Publishes the estimates, and frees the list.
    for (unsigned slot = threadIdx.x; slot < table_.slots; slot += blockDim.x) {
      if (table_.ranks[slot] - begin < end - begin) {
        table_.gates[atomicAdd(&counters_->listed[turn_], 1U)] = slot;
      }
    }
    if (threadIdx.x == 0) {
      counters_->listed[1 - turn_] = 0;
    }
    const bool full = overflowed();
    __syncthreads();  // Publishes the list.
    return full ? 0 : counters_->listed[turn_];
  }

  /// Calls `visit(index, key, arc)` for the arcs of the listed vertices, as far as `longest` into a
  /// row. The fewer they are, the more lanes each gets.
  template <class Visit>
  __device__ void for_each_listed_arc(unsigned count, const PackedArc<Key>* arcs, LinkIndex longest,
                                      Visit visit) const {
    int lane_bits = 2;
    while ((1 << lane_bits) < warp_threads && (count << (lane_bits + 1)) <= blockDim.x) {
      ++lane_bits;
    }
    const unsigned lanes = 1U << lane_bits;
    for (unsigned first = 0; first < count; first += blockDim.x >> lane_bits) {
      const unsigned index = first + (threadIdx.x >> lane_bits);
      const unsigned slot = index < count ? table_.gates[index] : struck;
      __syncwarp();  // All its lanes have read the entry.
      if (slot == struck) {
        continue;
      }
      const Key key = table_.keys[slot];
      const LinkIndex* row = levels_->offsets + table_.ranks[slot];
      const LinkIndex end = row[0] + smaller(row[1] - row[0], longest);
      for (LinkIndex link = row[0] + (threadIdx.x & (lanes - 1)); link < end; link += lanes) {
        if (const PackedArc<Key> arc = arcs[link]; arc.weight() < far<Key>) {
          visit(index, key, arc);
        }
      }
    }
  }

  /// A vertex that is sooner reached from above lies on no shortest way up ("stall-on-demand").
  __device__ void strike_stalled(unsigned count) const {
    for_each_listed_arc(count, against_, max_witness_degree,
                        [&](unsigned index, Key key, PackedArc<Key> arc) {
                          if (table_.key_of(arc.head()) + arc.weight() < key) {
                            atomicExch(&table_.gates[index], struck);
                          }
                        });
    __syncthreads();  // Publishes who is struck; everyone has read the estimates.
  }

  __device__ void relax_listed(unsigned count) const {
    for_each_listed_arc(count, along_, max_contracted_degree,
                        [&](unsigned /*index*/, Key key, PackedArc<Key> arc) {
                          lower(arc.head(), key + arc.weight());
                        });
  }

  __device__ void lower(Rank rank, Key key) const {
    unsigned slot = table_.first_slot(rank);
    for (unsigned probes = 0; probes < table_.slots; ++probes, slot = table_.next_slot(slot)) {
      const Rank held = atomicCAS(&table_.ranks[slot], no_rank, rank);
      if (held == no_rank) {
        atomicAdd(&counters_->used, 1U);
      }
      if (held == no_rank || held == rank) {
        fetch_min(table_.keys[slot], key);
        return;
      }
    }
  }

  /// Removes the struck entries from the list, and counts the others.
  [[nodiscard]] __device__ unsigned close_gaps(unsigned count) const {
    for (unsigned index = threadIdx.x; index - threadIdx.x < count; index += blockDim.x) {
      const unsigned slot = index < count ? table_.gates[index] : struck;
      __syncthreads();  // Frees the entries so far.
      if (slot != struck) {
        table_.gates[atomicAdd(&counters_->gates, 1U)] = slot;
      }
    }
    __syncthreads();  // Publishes the gates.
    return counters_->gates;
  }

  const Levels<Key>* levels_;
  const PackedArc<Key>* along_;
  const PackedArc<Key>* against_;
  Climb<Key> table_;
  Counters* counters_;
  unsigned turn_ = 0;
};

template <class Key, bool InShared>
__global__ void __launch_bounds__(block_threads)
    climb_kernel(const __grid_constant__ Levels<Key> levels, const Climbs<Key> climbs) {
  // NOLINTNEXTLINE(*-avoid-c-arrays): dynamic shared memory has no other form.
  extern __shared__ __align__(16) unsigned char shared_bytes[];
  __shared__ typename Climber<Key>::Counters counters;
  const Climb<Key> result = climbs[blockIdx.x];
  const unsigned slots = result.slots;
  Key* keys = reinterpret_cast<Key*>(shared_bytes);
  Rank* ranks = reinterpret_cast<Rank*>(keys + slots);
  const Climb<Key> table = InShared ? Climb<Key>{slots, ranks, keys, ranks + slots} : result;

  Climber<Key> climber(levels, blockIdx.x < climbs.forward_count, table, counters);
  const unsigned gates =
      climber.climb_from(levels.ranks[climbs.starts[blockIdx.x]], climbs.start_key(blockIdx.x));
  for (unsigned slot = threadIdx.x; InShared && slot < slots; slot += blockDim.x) {
    result.ranks[slot] = table.ranks[slot];
    result.keys[slot] = table.keys[slot];
    if (slot < gates) {
      result.gates[slot] = table.gates[slot];
    }
  }
  if (threadIdx.x == 0) {
    climbs.gate_counts[blockIdx.x] = gates;
    if (climber.overflowed()) {
      store_relaxed(*climbs.overflowed, 1U);
    }
  }
}

constexpr unsigned core_threads = 256;

template <class Key>
__global__ void __launch_bounds__(core_threads)
    enter_gates_kernel(const Levels<Key> levels, const Climbs<Key> climbs,
                       const std::uint32_t* searches, Rows<Sum<Key>> core_estimates) {
  const Climb<Key> climb = climbs[blockIdx.x];
  for (unsigned i = threadIdx.x; i < climbs.gate_counts[blockIdx.x]; i += core_threads) {
    const unsigned slot = climb.gates[i];
    fetch_min(core_estimates[searches[blockIdx.x]][climb.ranks[slot] - levels.core_begin],
              climb.keys[slot]);
  }
}

/// A thread to each vertex of the core takes the best of the climb's gates.
template <class Key>
__global__ void __launch_bounds__(core_threads)
    cross_table_kernel(const Levels<Key> levels, const Climbs<Key> climbs,
                       const std::uint32_t* searches, Rows<Sum<Key>> core_estimates) {
  __shared__ cuda::std::array<Vertex, core_threads> gates;
  __shared__ cuda::std::array<Key, core_threads> keys;
  const Climb<Key> climb = climbs[blockIdx.x];
  const unsigned gate_count = climbs.gate_counts[blockIdx.x];
  const Vertex vertex = (blockIdx.y * core_threads) + threadIdx.x;
  const Key* column = levels.table.first + smaller(vertex, levels.core_size() - 1);
  Key best = far<Key>;
  for (unsigned first = 0; first < gate_count; first += core_threads) {
    const unsigned count = smaller(gate_count - first, core_threads);
    __syncthreads();  // Frees the gates before.
    if (threadIdx.x < count) {
      const unsigned slot = climb.gates[first + threadIdx.x];
      gates[threadIdx.x] = climb.ranks[slot] - levels.core_begin;
      keys[threadIdx.x] = climb.keys[slot];
    }
    __syncthreads();  // Publishes these.
#pragma unroll 8
    for (unsigned i = 0; i < count; ++i) {
      best = smaller<Key>(best, keys[i] + column[gates[i] * levels.table.stride]);
    }
  }
  if (vertex < levels.core_size() && best < far<Key>) {
    fetch_min(core_estimates[searches[blockIdx.x]][vertex], best);
  }
}

}  // namespace

template <class Key>
std::size_t ClimbKernels<Key>::load() {
  load_kernels(enter_gates_kernel<Key>, cross_table_kernel<Key>);
  const std::size_t bytes = max_shared_bytes() - 256;  // for the counters
  check(cudaFuncSetAttribute(climb_kernel<Key, true>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(bytes)),
        "loading a kernel");
  return bytes;
}

template <class Key>
void ClimbKernels<Key>::climb(const Levels<Key>& levels, const Climbs<Key>& climbs,
                              std::size_t shared_bytes, cudaStream_t stream) {
  const std::size_t bytes = climbs.first.slots * Climbs<Key>::slot_bytes;
  fill_bytes_async(climbs.overflowed, 0, 1, stream);
  // Many climbs are sooner done in small blocks, as far as their tables let those share an SM.
  const unsigned threads = climbs.count <= multiprocessor_count()
                               ? block_threads
                               : std::clamp<unsigned>(climbs.first.slots / 8, 128, block_threads);
  if (bytes <= shared_bytes) {
    launch_kernel(climb_kernel<Key, true>, {climbs.count, threads, bytes}, stream, levels, climbs);
  } else {
    launch_kernel(climb_kernel<Key, false>, {climbs.count, threads}, stream, levels, climbs);
  }
}

template <class Key>
void ClimbKernels<Key>::enter_core(const Levels<Key>& levels, const Climbs<Key>& climbs,
                                   const std::uint32_t* searches, Rows<Sum<Key>> core_estimates,
                                   std::size_t count, cudaStream_t stream) {
  for_each_on_device(count * core_estimates.stride, stream, [=] __device__(std::size_t index) {
    core_estimates.first[index] = unreached<Key>;
  });
  if (levels.has_table) {
    const dim3 blocks{climbs.forward_count, cuda::ceil_div(levels.core_size(), core_threads)};
    launch_kernel(cross_table_kernel<Key>, {blocks, core_threads}, stream, levels, climbs, searches,
                  core_estimates);
  } else {
    launch_kernel(enter_gates_kernel<Key>, {climbs.forward_count, core_threads}, stream, levels,
                  climbs, searches, core_estimates);
  }
}

template struct ClimbKernels<std::uint32_t>;
template struct ClimbKernels<std::uint64_t>;
template struct ClimbKernels<double>;

}  // namespace gpusssp::detail::gpu
