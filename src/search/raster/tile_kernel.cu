// Delta-stepping (Meyer and Sanders, 2003) over tiles, which are relaxed in shared memory as in the
// fast iterative method (Jeong and Whitaker, 2008).
//
// No barrier spans the grid once the search runs. Each block but the first is a *worker*: it owns a
// fixed set of tiles, alone writes their distances, and visits whichever has the least key, once
// the horizon has passed that. The first block moves the horizon. Whenever a step could improve a
// cell, the tile at one of its ends is pending, so the distances are final when none is.

#include "search/raster/tile_kernel.hpp"

#include <gpusssp/error.hpp>

#include "device/kernel/launching.cuh"
#include "device/kernel/team.cuh"
#include "search/raster/atomics.cuh"
#include "search/raster/tile.hpp"

namespace gpusssp::detail::raster {
namespace {

using gpu::lane_rank;
using gpu::lanes_where;
using gpu::warp_threads;

/// The least that is more than a finite `distance`.
__device__ double just_above(double distance) {
  return from_bits(bits_of(distance) + 1);
}

/// One warp, which looks at all the workers again and again.
class Coordinator {
 public:
  __device__ explicit Coordinator(const TileLaunch& launch)
      : launch_(launch), horizon_(launch.delta, launch.is_delta_fixed) {}

  __device__ void run() {
    Beacon& beacon = launch_.queue.beacons[lane_rank()];
    for (unsigned turn = 1; !has_ended(turn); ++turn) {
      move_horizon();
      shared_by_grid(beacon.horizon).store(horizon_.key(), relaxed);
      if (launch_.target_count != 0) {
        lower_cap(beacon);
      }
    }
    shared_by_grid(beacon.horizon).store(Beacon::ended, relaxed);
  }

 private:
  /// A worker may count a tile off before its waker has counted it in. The host sees the true
  /// count, and launches again.
  [[nodiscard]] __device__ bool has_ended(unsigned turn) const {
    constexpr unsigned turns_per_signal = 32;  // It lies across the bus.
    bool ends = false;
    if (lane_rank() == 0) {
      ends = shared_by_grid(launch_.queue.counts->pending).load(relaxed) <= 0 ||
             (turn % turns_per_signal == 0 &&
              cuda::atomic_ref<gpu::Signal, cuda::thread_scope_system>(*launch_.signal)
                      .load(relaxed) != gpu::Signal::none);
    }
    return gpu::any_lane(ends);
  }

  __device__ void move_horizon() {
    Key least = not_due;
    std::uint32_t within = 0;
    std::uint32_t due = 0;
#pragma unroll 16
    for (std::uint32_t worker = lane_rank(); worker < launch_.tiling.workers;
         worker += warp_threads) {
      const Key key = shared_by_grid(launch_.queue.least_keys[worker]).load(relaxed);
      least = smaller(least, key);
      within += key <= horizon_.key() ? 1 : 0;
      due += key != not_due ? 1 : 0;
    }
    horizon_.move(gpu::warp_min(least), gpu::warp_sum(within), gpu::warp_sum(due));
  }

  /// Looks at the next few targets. Estimates only fall, so the greatest of one pass over them all
  /// is no less than any target's distance.
  __device__ void lower_cap(Beacon& beacon) {
    const std::size_t end = smaller(next_target_ + 256, launch_.target_count);
#pragma unroll 8
    for (std::size_t index = next_target_ + lane_rank(); index < end; index += warp_threads) {
      const Vertex target = launch_.targets[index];
      const double estimate = shared_by_grid(launch_.distances[target]).load(relaxed);
      farthest_ = launch_.costs[target] == infinity ? farthest_ : larger(farthest_, estimate);
    }
    next_target_ = end == launch_.target_count ? 0 : end;
    if (next_target_ == 0) {
      const double last = smaller(gpu::warp_max(farthest_), launch_.cutoff);
      shared_by_grid(beacon.cap).store(just_above(last), relaxed);
      farthest_ = 0;
    }
  }

  const TileLaunch& launch_;
  Horizon horizon_;
  std::size_t next_target_ = 0;
  double farthest_ = 0;
};

template <class AnyTile>
struct Storage {
  AnyTile tile;
  /// Of the visit at hand; there is none once the search has ended.
  bool has_visit;
  std::uint32_t number;
  Window window;
  double cap;
  Key keys_around[tiles_around];
};

/// A block. Its first warp deals with the queue.
template <class AnyTile>
class Worker {
 public:
  __device__ Worker(const TileLaunch& launch, Storage<AnyTile>& storage)
      : launch_(launch), storage_(storage) {}

  __device__ void run() {
    const bool leads = warp_ == 0;
    while (true) {
      if (leads) {
        claim();
      }
      __syncthreads();  // publishes the visit, and passes on what the claim acquired
      if (!gpu::any_lane(storage_.has_visit)) {
        break;
      }
      load();
      __syncthreads();  // publishes the tile
      sweep();
      __syncthreads();  // publishes the estimates
      store();
      __syncthreads();  // publishes the keys, and the distances for the first warp to release
      if (leads) {
        wake_around();
      }
      ++visits_;
    }
    if (threadIdx.x == 0) {
      shared_by_grid(launch_.queue.counts->visits).fetch_add(visits_, relaxed);
    }
  }

 private:
  /// Waits until one of its tiles is due within the horizon, or the search has ended.
  __device__ void claim() {
    const Tiling& tiling = launch_.tiling;
    const std::uint32_t worker = blockIdx.x - 1;
    const std::uint32_t lane = lane_rank();
    Key* const keys = launch_.queue.keys + (std::size_t{worker} * tiling.tiles_each);
    Beacon& beacon = launch_.queue.beacons[worker % Beacon::count];
    if (lane < tiles_around) {
      storage_.keys_around[lane] = not_due;
    }
    while (true) {
      const Key seen = lane == 0 ? shared_by_grid(beacon.horizon).load(relaxed) : 0;
      Key own_key = not_due;
      std::uint32_t own_index = 0;
#pragma unroll 4
      for (std::uint32_t first = 0; first < tiling.tiles_each; first += warp_threads) {
        const std::uint32_t index = smaller(first + lane, tiling.tiles_each - 1);
        const Key key = shared_by_grid(keys[index]).load(relaxed);
        own_index = key < own_key ? index : own_index;
        own_key = smaller(own_key, key);
      }
      const Key least = gpu::warp_min(own_key);
      const Key horizon = gpu::from_lane(seen, 0);
      if (lane == 0 && least != published_) {
        shared_by_grid(launch_.queue.least_keys[worker]).store(least, relaxed);
      }
      published_ = least;
      if (gpu::any_lane(least <= horizon)) {  // Any is, once the search has ended.
        if (lane == gpu::log2_of(lanes_where(own_key == least))) {
          begin_visit(horizon != Beacon::ended, (own_index * tiling.workers) + worker,
                      keys[own_index], beacon);
        }
        return;
      }
      __nanosleep(100);
    }
  }

  __device__ void begin_visit(bool has_visit, std::uint32_t number, Key& key, Beacon& beacon) {
    storage_.has_visit = has_visit;
    if (has_visit) {
      const double cap = shared_by_grid(beacon.cap).load(relaxed);
      storage_.number = number;
      storage_.window = launch_.tiling.window_of(number);
      // Whoever wakes the tile before this has its distances seen, and whoever does later makes it
      // due again.
      shared_by_grid(key).exchange(not_due, cuda::memory_order_acquire);
      storage_.cap = cap;
    }
  }

  __device__ void load() {
    const Window window = storage_.window;
    double* const distances = launch_.distances;
    storage_.tile.load(
        threadIdx.x, window, static_cast<const AnyTile::Cost*>(launch_.costs.cells), storage_.cap,
        [=](std::ptrdiff_t cell) { return shared_by_grid(distances[cell]).load(relaxed); });
  }

  /// Once. More would mostly be spent on a halo that is about to improve.
  __device__ void sweep() {
    if (warp_ < 2) {
      sweep_along<0>();
    } else if (warp_ < 4 || AnyTile::dimensions == 2) {
      sweep_along<1>();
    } else {
      sweep_along<AnyTile::dimensions - 1>();
    }
  }

  template <int Axis>
  __device__ void sweep_along() {
    auto cursor = AnyTile::template start_sweep<Axis>(warp_ % 2 == 0, lane_rank());
#pragma unroll 1
    while (cursor.depth < AnyTile::side - 1) {
      storage_.tile.template advance<Axis>(launch_.rule, cursor);
      __syncwarp();  // publishes the layer
    }
  }

  __device__ void store() {
    const Window window = storage_.window;
    double* const distances = launch_.distances;
    Key* const keys = storage_.keys_around;
    storage_.tile.store(
        threadIdx.x, window,
        [=](std::ptrdiff_t cell, double estimate) {
          shared_by_grid(distances[cell]).store(estimate, relaxed);
        },
        [=](int which, Key key) { atomicMin(&keys[which], key); });
  }

  __device__ void wake_around() {
    const int which = static_cast<int>(lane_rank());
    const Key key = which < tiles_around ? storage_.keys_around[which] : not_due;
    bool is_newly_due = false;
    if (key != not_due) {
      const Tiling& tiling = launch_.tiling;
      Key& slot = launch_.queue.keys[tiling.slot_of(tiling.tile_beside(storage_.number, which))];
      is_newly_due = shared_by_grid(slot).fetch_min(key, cuda::memory_order_release) == not_due;
    }
    const int change = __popc(lanes_where(is_newly_due)) - 1;
    if (which == 0 && change != 0) {
      shared_by_grid(launch_.queue.counts->pending).fetch_add(change, relaxed);
    }
    __syncwarp();  // The next claim overwrites the visit.
  }

  const TileLaunch& launch_;
  Storage<AnyTile>& storage_;
  unsigned warp_ = gpu::warp_in_block();
  Key published_ = not_due;
  std::uint32_t visits_ = 0;
};

template <class AnyTile>
constexpr int blocks_per_multiprocessor = AnyTile::dimensions == 2 ? 8 : 3;

template <class AnyTile>
__global__ void __launch_bounds__(AnyTile::threads, blocks_per_multiprocessor<AnyTile>)
    step_over_tiles(const __grid_constant__ TileLaunch launch) {
  static_assert(Beacon::count == warp_threads);
  extern __shared__ double memory[];
  const bool coordinates = blockIdx.x == 0 && gpu::warp_in_block() == 0;
  if (coordinates) {
    launch.queue.beacons[threadIdx.x] = {0, just_above(launch.cutoff)};
  } else if (threadIdx.x == 0) {
    launch.queue.least_keys[blockIdx.x - 1] = not_due;
  }
  cooperative_groups::this_grid().sync();  // publishes those
  if (coordinates) {
    Coordinator(launch).run();
  } else if (blockIdx.x != 0) {
    Worker<AnyTile>(launch, *reinterpret_cast<Storage<AnyTile>*>(memory)).run();
  }
}

}  // namespace

TileKernel::TileKernel(const Grid& grid, const Costs& costs)
    : instance_(with_tile(grid, costs, [&]<class AnyTile>(AnyTile* /*kind*/) {
        constexpr std::size_t bytes = sizeof(Storage<AnyTile>);
        static_assert(bytes <= 64 * 1024);
        void (*const function)(TileLaunch) = step_over_tiles<AnyTile>;
        gpu::check(
            cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
            "loading a kernel");
        const unsigned blocks = gpu::resident_blocks(function, AnyTile::threads, bytes);
        if (blocks < 2) {
          throw DeviceError("the GPU cannot hold two blocks of the raster's kernel");
        }
        return Instance{
            function, AnyTile::threads, bytes, AnyTile::steps_per_visit,
            Tiling(grid, AnyTile::inner_side, AnyTile::halo, AnyTile::dimensions, blocks - 1)};
      })) {}

void TileKernel::launch(const TileLaunch& launch, cudaStream_t stream) const {
  gpu::launch_kernel(instance_.function,
                     {launch.tiling.workers + 1, instance_.threads, instance_.shared_bytes, true},
                     stream, launch);
}

}  // namespace gpusssp::detail::raster
