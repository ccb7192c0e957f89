#pragma once

// A search that stays near its sources, by one block. Its estimates lie in a hash table, so it
// costs nothing for the vertices that it does not reach. It is delta-stepping with two lists: the
// near vertices, up to a horizon, are relaxed until none improves, and the far ones wait.

#include <cstdint>

#include <cub/block/block_reduce.cuh>
#include <cuda/std/array>

#include <gpusssp/collective/sort.cuh>

#include "search/local/local_table.cuh"

namespace gpusssp::detail::gpu {

/// All threads of the block call `run` together. Each horizon follows from final counts, so what a
/// search reaches, and whether it outgrows its table, is the same in every run.
template <Weight W>
class LocalSearch {
 public:
  using Keys = FullMetric<W>;
  using Key = Keys::Key;
  using Reduce = cub::BlockReduce<Summary<W>, local_threads>;

  struct Shared {
    union {
      collective::SortStorage<Vertex, local_threads, 8> sort;
      Reduce::TempStorage reduce;
    };
    std::uint32_t used;
    /// One list of each kind is read while the other is written.
    cuda::std::array<std::uint32_t, 2> near;
    cuda::std::array<std::uint32_t, 2> far;
    Key nearest_far;
  };

  __device__ LocalSearch(const LocalLaunch<W>& launch, Shared& shared)
      : launch_(&launch), table_(launch, blockIdx.x), shared_(&shared) {}

  /// Leaves the table's nodes in the order of their vertices.
  __device__ void run() {
    start();
    std::uint32_t count = 0;
    for (double delta = 2 * launch_->typical_weight;;) {
      const std::uint32_t before = count;
      count = relax_near();
      if (count > launch_->capacity || has_reached_targets() || !widen(count - before, delta)) {
        break;
      }
    }
    count = count > launch_->capacity ? 0 : count;
    number_nodes(count);
    report(count);
  }

 private:
  static constexpr unsigned lanes_per_row = 4;

  [[nodiscard]] __device__ std::uint32_t* near(unsigned turn) const {
    return table_.list(1 + (turn % 2));
  }
  [[nodiscard]] __device__ std::uint32_t* far(unsigned turn) const {
    return table_.list(3 + (turn % 2));
  }
  /// Each thread may add one too many.
  [[nodiscard]] __device__ bool has_room() const {
    return load_relaxed(shared_->used) <= launch_->capacity;
  }

  __device__ void start() {
    table_.clear();
    if (threadIdx.x == 0) {
      shared_->used = 0;
      shared_->near = shared_->far = {0, 0};
    }
    __syncthreads();  // Publishes the empty table.
    launch_->for_each_source(blockIdx.x, [&](Vertex source, Key key) {
      if (key <= launch_->cutoff && key != Keys::unreached && has_room()) {
        offer(source, key);
      }
    });
  }

  __device__ void offer(Vertex vertex, Key key) const {
    const auto [slot, is_new] = table_.insert(vertex);
    if (is_new) {
      table_.slots()[fetch_add(shared_->used, 1)] = slot;
    }
    auto& entry = table_[slot];
    if (key > horizon_) {
      if (is_new) {
        far(window_)[fetch_add(shared_->far[window_ % 2], 1)] = slot;
      }
      fetch_min(entry.key, key);
    } else if (key < fetch_min(entry.key, key) && atomicExch(&entry.mark, round_) != round_) {
      near(round_)[fetch_add(shared_->near[round_ % 2], 1)] = slot;
    }
  }

  __device__ void relax_row(std::uint32_t slot) const {
    const Vertex tail = table_[slot].vertex;
    const Key key = load_relaxed(table_[slot].key);
    const CsrView<W> graph = launch_->graph;
    const ArcIndex end = graph.offsets[std::size_t{tail} + 1];
    for (ArcIndex index = graph.offsets[tail] + (threadIdx.x % lanes_per_row);
         index < end && has_room(); index += lanes_per_row) {
      const PackedArc<W> arc = graph.arcs[index];
      const Key offered = Keys::extend(key, arc.weight());
      if (offered > launch_->cutoff) {
        break;  // The row is sorted by weight.
      }
      if (offered == Keys::unreached) {
        fetch_max(shared_->used, launch_->capacity + 1);  // Another search reports the overflow.
        break;
      }
      offer(arc.head(), offered);
    }
  }

  /// Until all within the horizon is final. Returns how many vertices have an estimate.
  __device__ std::uint32_t relax_near() {
    for (;;) {
      __syncthreads();  // Publishes the list, and the estimates.
      const std::uint32_t used = shared_->used;
      const std::uint32_t count = shared_->near[round_ % 2];
      const std::uint32_t* slots = near(round_++);
      if (threadIdx.x == 0) {
        shared_->near[round_ % 2] = 0;
      }
      __syncthreads();  // All have read the counts, before they change.
      if (count == 0 || used > launch_->capacity) {
        return used;
      }
      for (std::uint32_t index = threadIdx.x / lanes_per_row; index < count;
           index += local_threads / lanes_per_row) {
        relax_row(slots[index]);
      }
    }
  }

  [[nodiscard]] __device__ bool has_reached_targets() const {
    const TargetRows& targets = launch_->targets;
    const std::size_t first = targets.starts[blockIdx.x].row;
    const std::size_t end = targets.starts[blockIdx.x + 1].row;
    bool all = first < end;
    for (std::size_t row = first + threadIdx.x; row < end && all; row += local_threads) {
      all = table_.find(targets.target_of(blockIdx.x, row)).key <= horizon_;
    }
    return __syncthreads_and(all ? 1 : 0) != 0;
  }

  /// Moves the horizon on, and what lies within it to the near list. Says whether there was any.
  __device__ bool widen(std::uint32_t newly_reached, double& delta) {
    const std::uint32_t count = shared_->far[window_ % 2];
    const std::uint32_t* slots = far(window_++);
    if (threadIdx.x == 0) {
      shared_->far[window_ % 2] = 0;
      shared_->nearest_far = Keys::unreached;
    }
    __syncthreads();  // Publishes those.
    Key nearest = Keys::unreached;
    for (std::uint32_t index = threadIdx.x; index < count; index += local_threads) {
      const Key key = table_[slots[index]].key;
      nearest = key > horizon_ ? smaller(nearest, key) : nearest;
    }
    if (nearest = warp_min(nearest); lane_rank() == 0) {
      fetch_min(shared_->nearest_far, nearest);
    }
    __syncthreads();  // Publishes the nearest.
    nearest = shared_->nearest_far;
    if (nearest == Keys::unreached) {
      return false;
    }

    const Key settled = horizon_;
    delta = next_local_delta(delta, Keys::span(settled, nearest), newly_reached, launch_->capacity);
    horizon_ = Keys::advance(nearest, delta);
    for (std::uint32_t index = threadIdx.x; index < count; index += local_threads) {
      const Key key = table_[slots[index]].key;
      if (key > horizon_) {
        far(window_)[fetch_add(shared_->far[window_ % 2], 1)] = slots[index];
      } else if (key > settled) {
        near(round_)[fetch_add(shared_->near[round_ % 2], 1)] = slots[index];
      }
    }
    return true;
  }

  __device__ void number_nodes(std::uint32_t count) const {
    for (std::uint32_t node = threadIdx.x; node < count; node += local_threads) {
      table_.list(1)[node] = table_[table_.slots()[node]].vertex;
    }
    __syncthreads();  // Publishes the vertices.
    collective::sort_by_key(cg::this_thread_block(), shared_->sort, table_.list(1), table_.slots(),
                            count, table_.list(2), table_.list(3));
  }

  __device__ void report(std::uint32_t count) const {
    Summary<W> own;
    for (std::uint32_t node = threadIdx.x; node < count; node += local_threads) {
      auto& entry = table_[table_.slots()[node]];
      entry.mark = node;
      if (!launch_->twins.is_twin(entry.vertex)) {
        const Distance<W> distance = Keys::to_distance(entry.key);
        own = {own.reached + 1, larger(own.max_distance, distance), own.checksum + distance};
      }
    }
    own = Reduce(shared_->reduce).Reduce(own, [](const Summary<W>& a, const Summary<W>& b) {
      return Summary<W>{a.reached + b.reached, larger(a.max_distance, b.max_distance),
                        a.checksum + b.checksum};
    });
    if (threadIdx.x == 0) {
      launch_->reports[blockIdx.x] = {own, count};
    }
  }

  const LocalLaunch<W>* launch_;
  LocalTable<W> table_;
  Shared* shared_;
  Key horizon_ = 0;
  std::uint32_t round_ = 0;
  std::uint32_t window_ = 0;
};

template <Weight W>
__global__ void __launch_bounds__(local_threads, 4)
    local_search_kernel(const __grid_constant__ LocalLaunch<W> launch) {
  __shared__ cub::Uninitialized<typename LocalSearch<W>::Shared> shared;
  LocalSearch<W>(launch, shared.Alias()).run();
}

}  // namespace gpusssp::detail::gpu
