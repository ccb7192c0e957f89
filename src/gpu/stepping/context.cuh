#pragma once

#include <cstdint>
#include <type_traits>

#include <cuda/std/array>

#include <gpusssp/collective/bucket_heap.cuh>
#include <gpusssp/collective/reduce.cuh>

#include "gpu/runtime/arc_loads.cuh"
#include "gpu/runtime/long_rows.cuh"
#include "gpu/runtime/tally.cuh"
#include "gpu/runtime/team.cuh"
#include "gpu/stepping/hop_queue.cuh"
#include "gpu/stepping/launch.hpp"
#include "gpu/stepping/progress.hpp"

namespace gpusssp::detail::gpu {

template <class Key>
using Heap = collective::BucketHeap<Key, Vertex, block_threads>;

/// The head of a workspace.
template <class Key>
struct Control {
  /// Whether the last search marked all that it touched. Kernels of every key width read this.
  bool tracked;
  collective::HeapCounters<Key> heap;
  TallyRing<Key> tallies;
};

/// A block's shared memory. What lasts from step to step is kept here and not in registers, which
/// the hops need.
template <class Metric>
struct Shared {
  using Key = Metric::Key;

  struct RoundStorage {
    Heap<Key>::RoundStorage heap;
    cuda::std::array<typename HopQueue<Key>::Storage, block_warps> queues;
  };

  Query query;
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
  static_assert(sizeof(Control<Key>) <= WorkspaceLayout::control_bytes);
  static_assert(sizeof(Summary<W>) <= WorkspaceLayout::scratch_bytes_per_block);
  static_assert(sizeof(typename LongRows<Key>::Entry) <= WorkspaceLayout::long_row_bytes);
  static_assert(sizeof(Shared<Metric>) <= 64 * 1024, "sm_75 has no more");

  // NOLINTBEGIN(*-avoid-const-or-ref-data-members): a context is never assigned.
  const Launch<W>& launch;
  Shared<Metric>& shared;
  // NOLINTEND(*-avoid-const-or-ref-data-members)
  Team team;

  [[nodiscard]] __device__ const GraphView<W>& graph() const { return launch.graph; }
  [[nodiscard]] __device__ const Tuning& tuning() const { return launch.tuning; }
  [[nodiscard]] __device__ const Query& query() const { return shared.query; }
  [[nodiscard]] __device__ Progress<Metric>& progress() const { return shared.progress; }
  [[nodiscard]] __device__ const WorkspaceLayout& layout() const {
    return launch.workspaces.layout;
  }

  template <class T>
  [[nodiscard]] __device__ T* array(std::size_t offset) const {
    return launch.workspaces.template array<T>(team.index(), offset);
  }
  [[nodiscard]] __device__ Control<Key>& control() const { return *array<Control<Key>>(0); }
  /// Each vertex's tentative distance.
  [[nodiscard]] __device__ Key* labels() const {
    return array<Key>(Metric::is_narrow ? layout().narrow_labels : layout().distances);
  }
  [[nodiscard]] __device__ std::uint8_t* touched() const {
    return array<std::uint8_t>(layout().touched);
  }

  [[nodiscard]] __device__ Heap<Key> heap() const {
    return {{array<Key>(layout().heap_keys), array<Vertex>(layout().heap_values),
             layout().heap_capacity, &control().heap, array<collective::Count>(layout().scratch)},
            shared.heap};
  }
  [[nodiscard]] __device__ Tallies<Key> tallies() const {
    return {team, control().tallies, shared.tallies, launch.stop};
  }
  [[nodiscard]] __device__ LongRows<Key> long_rows() const {
    return {array<typename LongRows<Key>::Entry>(layout().long_rows), layout().long_row_capacity,
            graph().arc_count, tallies()};
  }
};

}  // namespace gpusssp::detail::gpu
