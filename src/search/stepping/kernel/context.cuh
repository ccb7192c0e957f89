#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <cuda/std/array>

#include <gpusssp/collective/bucket_heap.cuh>
#include <gpusssp/collective/reduce.cuh>

#include "device/kernel/arc_loads.cuh"
#include "device/kernel/long_rows.cuh"
#include "device/kernel/passes.cuh"
#include "device/kernel/tally.cuh"
#include "device/kernel/team.cuh"
#include "search/stepping/kernel/hop_queue.cuh"
#include "search/stepping/kernel/progress.hpp"
#include "search/stepping/launch.hpp"

namespace gpusssp::detail::gpu {

template <class Key>
using Heap = collective::BucketHeap<Key, Vertex, block_threads>;

/// The head of a workspace.
template <class Metric>
struct Control {
  using Key = Metric::Key;

  /// Whether the last search marked all that it touched. Kernels of every key width read this.
  bool tracked;
  collective::HeapCounters<Key> heap;
  TallyRing<Key> tallies;
  /// Where a paused search stands.
  Progress<Metric> paused;
};

/// A block's shared memory. What lasts from step to step is kept here and not in registers, which
/// the hops need.
template <class Metric>
struct Shared {
  using Key = Metric::Key;

  struct RoundStorage {
    Heap<Key>::RoundStorage heap;
    HopQueue<Key>::Storage queues;
  };

  SearchTask task;
  /// The search may end early, so it marks what it touches, and later phases visit only that.
  bool bounded;
  Progress<Metric> progress;
  TallyState<Key> tallies;
  collective::HeapState<Key> heap;
  PrefetchStorage<typename Metric::Weight> prefetched;
  union {
    RoundStorage round;
    Heap<Key>::SinkStorage sink;
    collective::ReduceStorage<Summary<typename Metric::Weight>, block_threads> reduce;
  };
};

/// All that the phases of one search share. Its parts are views, made as they are needed.
template <class Metric>
struct Context {
  using Key = Metric::Key;
  using W = Metric::Weight;
  static_assert(sizeof(Control<Metric>) <= WorkspaceLayout::control_bytes);
  static_assert(sizeof(Summary<W>) <= WorkspaceLayout::scratch_bytes_per_block);
  static_assert(sizeof(Shared<Metric>) <= 64 * 1024, "sm_75 has no more");

  // NOLINTBEGIN(*-avoid-const-or-ref-data-members): a context is never assigned.
  const Launch<W>& launch;
  Shared<Metric>& shared;
  // NOLINTEND(*-avoid-const-or-ref-data-members)
  Team team;

  [[nodiscard]] __device__ const GraphView<W>& graph() const { return launch.graph; }
  [[nodiscard]] __device__ const Tuning& tuning() const { return launch.tuning; }
  [[nodiscard]] __device__ const SearchTask& task() const { return shared.task; }
  [[nodiscard]] __device__ Progress<Metric>& progress() const { return shared.progress; }
  [[nodiscard]] __device__ const WorkspaceLayout& layout() const {
    return launch.workspaces.layout;
  }

  template <class T>
  [[nodiscard]] __device__ T* array(std::size_t offset) const {
    return launch.workspaces.template array<T>(team.index(), offset);
  }
  [[nodiscard]] __device__ Control<Metric>& control() const { return *array<Control<Metric>>(0); }
  /// Each vertex's tentative distance.
  [[nodiscard]] __device__ Key* estimates() const {
    return array<Key>(Metric::is_narrow ? layout().narrow_estimates : layout().distances);
  }
  [[nodiscard]] __device__ std::uint8_t* touched() const {
    return array<std::uint8_t>(layout().touched);
  }

  [[nodiscard]] __device__ Heap<Key> heap() const {
    // The room is for wide keys. Of narrow ones half as many again fit, which spares compacting.
    const collective::Count capacity =
        layout().heap_capacity + (Metric::is_narrow ? layout().heap_capacity / 2 : 0);
    Key* keys = array<Key>(layout().heap_keys);
    auto* values = array<Vertex>(layout().heap_values);
    if constexpr (Metric::is_narrow) {
      values = keys + collective::heap_array_size(capacity);
    }
    return {{keys, values, capacity, &control().heap, array<collective::Count>(layout().scratch)},
            shared.heap};
  }
  [[nodiscard]] __device__ Tallies<Key> tallies() const {
    return {team, control().tallies, shared.tallies, launch.signal};
  }
  [[nodiscard]] __device__ LongRows<Key> long_rows() const {
    return {array<std::byte>(0), layout().long_rows, graph().arc_count, tallies()};
  }
  [[nodiscard]] __device__ RowWalker<Key> walker() const {
    return {team, tallies(), long_rows(), tuning().warp_arcs};
  }

  /// Here and below, annexes count as vertices.
  [[nodiscard]] __device__ Scope all_vertices() const { return {graph().estimate_count}; }
  /// The vertices that this search can have reached.
  [[nodiscard]] __device__ Scope reached() const {
    return {graph().estimate_count, shared.bounded ? touched() : nullptr};
  }

  /// Calls `visit(index, estimate)` for each of the task's targets.
  template <class Visit>
  __device__ void for_each_target(Visit visit) const {
    for_each_index(team, task().target_count, [&](bool present, std::uint64_t index) {
      if (present) {
        visit(index, load_relaxed(estimates()[task().targets[index]]));
      }
    });
  }
};

}  // namespace gpusssp::detail::gpu
