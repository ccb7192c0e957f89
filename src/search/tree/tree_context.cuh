#pragma once

#include <cstddef>
#include <cstdint>

#include "device/kernel/passes.cuh"
#include "search/tree/tree_launch.hpp"

namespace gpusssp::detail::gpu {

/// A predecessor under its rank, so that the minimum is the best.
using Link = std::uint64_t;
inline constexpr Link no_link = ~Link{0};

[[nodiscard]] __device__ inline Link make_link(std::uint32_t rank, Vertex tail) {
  return (Link{rank} << 32) | tail;
}
[[nodiscard]] __device__ inline Vertex tail_of(Link link) {
  return static_cast<Vertex>(link);
}

/// All that the phases of one tree share. Until the last, a root is its own predecessor.
template <class Metric>
struct TreeContext {
  using Key = Metric::Key;
  using W = Metric::Weight;
  static_assert(sizeof(TallyRing<Key>) <= TreeLayout::control_bytes);

  // NOLINTBEGIN(*-avoid-const-or-ref-data-members): a context is never assigned.
  const TreeLaunch<W>& launch;
  /// These two are in shared memory.
  const TreeTask<W>& task;
  TallyState<Key>& tally_state;
  // NOLINTEND(*-avoid-const-or-ref-data-members)
  Team team;

  [[nodiscard]] __device__ const GraphView<W>& graph() const { return launch.graph; }
  [[nodiscard]] __device__ Scope all_vertices() const { return {graph().vertex_count}; }
  [[nodiscard]] __device__ Scope reached() const { return {graph().vertex_count, task.touched}; }

  /// A vertex that only pads the last group is unreached.
  [[nodiscard]] __device__ Key estimate(Vertex vertex) const {
    return vertex < graph().vertex_count ? static_cast<const Key*>(task.estimates)[vertex]
                                         : Metric::unreached;
  }
  /// The vertices up to this key are linked.
  [[nodiscard]] __device__ Key farthest() const {
    return task.target != no_vertex ? estimate(task.target)
                                    : smaller(Metric::to_key(task.farthest), Metric::max_key);
  }

  [[nodiscard]] __device__ Link* links() const { return array<Link>(launch.layout.links); }
  [[nodiscard]] __device__ Vertex* queue() const { return array<Vertex>(launch.layout.queue); }
  [[nodiscard]] __device__ Vertex* predecessors() const {
    return array<Vertex>(launch.layout.predecessors);
  }
  [[nodiscard]] __device__ Vertex* nearest_sources() const {
    return array<Vertex>(launch.layout.nearest_sources);
  }

  [[nodiscard]] __device__ Tallies<Key> tallies() const {
    return {team, *array<TallyRing<Key>>(0), tally_state, launch.signal};
  }
  [[nodiscard]] __device__ RowWalker<Key> walker() const {
    return {team,
            tallies(),
            {task.workspace, launch.layout.long_rows, graph().arc_count, tallies()},
            launch.tuning.warp_arcs};
  }

 private:
  template <class T>
  [[nodiscard]] __device__ T* array(std::size_t offset) const {
    return reinterpret_cast<T*>(task.workspace + offset);
  }
};

}  // namespace gpusssp::detail::gpu
