#pragma once

// Totals that a team gathers between two barriers, and that every block reads after the second.

#include <cstdint>

#include <cuda/std/array>
#include <cuda/std/limits>

#include "device/kernel/team.cuh"

namespace gpusssp::detail::gpu {

enum Counter : std::uint8_t {
  visits,
  relaxations,
  revisits,
  extracted,
  from_levels,
  counter_count
};

template <class Key>
struct alignas(16) Tally {
  static constexpr Key none = cuda::std::numeric_limits<Key>::max();

  cuda::std::array<std::uint64_t, counter_count> counts{};
  /// What `LongRows` has posted, and the smallest key among it.
  std::uint64_t long_rows = 0;
  Key long_rows_key = none;
  Key complete_to = none;
  Key farthest_target = 0;
  /// Tickets drawn.
  std::uint32_t tickets = 0;
  Signal signal = Signal::none;
};

/// While one is written, slow blocks may still read the one before, so a third is being reset.
template <class Key>
using TallyRing = cuda::std::array<Tally<Key>, 3>;

/// A block's own part, in shared memory.
template <class Key>
struct TallyState {
  Tally<Key> last;
  cuda::std::array<unsigned, counter_count> counts;
  /// Counts exchanges modulo 6, which picks both a tally and one of two lists of long rows.
  unsigned turn;
  std::uint32_t tickets;
  Signal signal;
  long long polled_at;
};

template <class Key>
class Tallies {
 public:
  __device__ Tallies(Team team, TallyRing<Key>& ring, TallyState<Key>& state, Signal* signal)
      : team_(team), ring_(&ring), state_(&state), signal_(signal) {}

  /// By one thread of each block, with a barrier of the team to follow.
  __device__ void initialize() const {
    *state_ = {};
    state_->polled_at = clock64() - poll_cycles;
    if (team_.is_leader()) {
      open() = {};
    }
  }

  /// The tally that is being gathered, for atomics alone.
  [[nodiscard]] __device__ Tally<Key>& open() const { return (*ring_)[state_->turn % 3]; }
  /// The one that the latest barrier completed.
  [[nodiscard]] __device__ const Tally<Key>& last() const { return state_->last; }
  [[nodiscard]] __device__ unsigned turn() const { return state_->turn; }
  [[nodiscard]] __device__ bool stopped() const { return state_->signal == Signal::stop; }
  [[nodiscard]] __device__ bool paused() const { return state_->signal == Signal::pause; }

  /// By a warp.
  __device__ void count(Counter counter, unsigned by_lane) const {
    const unsigned by_warp = warp_sum(by_lane);
    if (lane_rank() == 0 && by_warp != 0) {
      atomicAdd(&state_->counts[counter], by_warp);
    }
  }

  __device__ void count(Counter counter, bool counts) const {
    if (const unsigned lanes = lanes_where(counts); lane_rank() == 0 && lanes != 0) {
      atomicAdd(&state_->counts[counter], __popc(lanes));
    }
  }

  /// By a warp: each lane that wants one gets the next number of a sequence that the team shares.
  [[nodiscard]] __device__ std::uint32_t draw_ticket(bool wanted) const {
    const unsigned lanes = lanes_where(wanted);
    const std::uint32_t first =
        lane_rank() == 0 && lanes != 0 ? fetch_add(open().tickets, __popc(lanes)) : 0;
    return state_->tickets + from_lane(first, 0) + rank_among(lanes);
  }
  /// How many were drawn before the latest barrier, modulo 2^32.
  [[nodiscard]] __device__ std::uint32_t tickets() const { return state_->tickets; }

  /// By the block, before the barrier.
  __device__ void publish() const {
    __syncthreads();  // Publishes the warps' counts.
    // The last warp does this, as the first has the heap's counters to see to.
    const unsigned counter = block_threads - 1 - threadIdx.x;
    if (counter < counter_count && state_->counts[counter] != 0) {
      fetch_add(open().counts[counter], state_->counts[counter]);
      state_->counts[counter] = 0;
    }
    if (counter == 0 && team_.block_rank() == 0) {
      (*ring_)[(state_->turn + 1) % 3] = {};
      poll_signal();
    }
  }

  /// By one thread of each block, after the barrier: first `read`, then `accept`.
  [[nodiscard]] __device__ Tally<Key> read() const { return open(); }
  __device__ void accept(const Tally<Key>& tally) const {
    state_->last = tally;
    state_->turn = (state_->turn + 1) % 6;
    state_->tickets += tally.tickets;
    state_->signal = larger(state_->signal, tally.signal);
  }

  /// By the team: all of the above around a barrier.
  __device__ void exchange() const {
    publish();
    team_.sync();  // Publishes the tally, and all that the caller wrote.
    if (threadIdx.x == 0) {
      accept(read());
    }
    __syncthreads();  // Publishes the block's copy.
  }

  /// By the team: whether `holds` is true in any thread. It includes an `exchange`.
  [[nodiscard]] __device__ bool any(bool holds) const {
    if (__syncthreads_or(holds ? 1 : 0) != 0 && threadIdx.x == 0) {
      fetch_add(open().tickets, 1);
    }
    exchange();
    return last().tickets != 0;
  }

 private:
  /// About half a millisecond. A poll crosses the bus, which takes as long as a small round.
  static constexpr long long poll_cycles = 1'000'000;

  /// One thread alone asks the host. Blocks that saw different answers would hang.
  __device__ void poll_signal() const {
    if (signal_ != nullptr && clock64() - state_->polled_at >= poll_cycles) {
      state_->polled_at = clock64();
      open().signal = read_signal(*signal_);
    }
  }

  Team team_;
  TallyRing<Key>* ring_;
  TallyState<Key>* state_;
  Signal* signal_;
};

}  // namespace gpusssp::detail::gpu
