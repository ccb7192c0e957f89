#pragma once

// From a local search's table to its tree, by one block and by the rule of all trees (../tree/).

#include <cstdint>

#include "search/forest.hpp"
#include "search/local/local_table.cuh"

namespace gpusssp::detail::gpu {

/// Until the end, a root is its own predecessor. Nodes are in the order of their vertices.
template <Weight W>
class LocalTree {
 public:
  using Keys = FullMetric<W>;
  using Key = Keys::Key;

  /// `queued` is in shared memory.
  __device__ LocalTree(const LocalLaunch<W>& launch, Vertex* predecessors, std::uint32_t& queued)
      : launch_(&launch),
        table_(launch, blockIdx.x),
        count_(launch.reports[blockIdx.x].node_count),
        predecessors_(predecessors),
        queued_(&queued) {}

  /// No node has a predecessor at first.
  __device__ void link() const {
    launch_->for_each_source(blockIdx.x, [&](Vertex source, Key start) {
      if (const auto entry = table_.find(source); entry.key == start && entry.vertex == source) {
        store_relaxed(predecessors_[entry.mark], entry.mark);
      }
    });
    __syncthreads();  // Publishes the roots.
    bool met_flat_arc = false;
    for_each_node([&](Vertex tail) {
      for_each_tight_arc(tail, [&](Vertex head, bool is_flat) {
        met_flat_arc = met_flat_arc || is_flat;
        if (!is_flat) {
          offer(head, tail);
        }
      });
    });
    if (__syncthreads_or(met_flat_arc ? 1 : 0) != 0) {  // Also publishes the predecessors.
      link_flat_arcs();
    }
    for_each_node([&](Vertex node) {
      predecessors_[node] = predecessors_[node] == node ? no_vertex : predecessors_[node];
    });
  }

 private:
  template <class Visit>
  __device__ void for_each_node(const Visit& visit) const {
    for (Vertex node = threadIdx.x; node < count_; node += local_threads) {
      visit(node);
    }
  }

  [[nodiscard]] __device__ Key key_of(Vertex node) const {
    return table_[table_.slots()[node]].key;
  }

  template <class Visit>
  __device__ void for_each_tight_arc(Vertex node, const Visit& visit) const {
    const auto tail = table_[table_.slots()[node]];
    const CsrView<W> graph = launch_->graph;
    const Key farthest = Keys::to_key(launch_->reports[blockIdx.x].summary.max_distance);
    const ArcIndex end = graph.offsets[std::size_t{tail.vertex} + 1];
    for (ArcIndex index = graph.offsets[tail.vertex]; index < end; ++index) {
      const Key offered = Keys::extend(tail.key, graph.arcs[index].weight());
      if (offered > farthest) {
        break;
      }
      if (const auto head = table_.find(graph.arcs[index].head());
          head.key == offered && head.mark != node) {
        visit(head.mark, offered == tail.key);
      }
    }
  }

  __device__ void offer(Vertex head, Vertex tail) const {
    const auto beats = [&](Vertex held) {
      return held != head &&
             (key_of(tail) < key_of(held) || (key_of(tail) == key_of(held) && tail < held));
    };
    for (Vertex expected = no_vertex;;) {
      const Vertex held = atomicCAS(&predecessors_[head], expected, tail);
      if (held == expected || !beats(held)) {
        return;
      }
      expected = held;
    }
  }

  /// Breadth first from the linked nodes.
  __device__ void link_flat_arcs() const {
    constexpr std::uint32_t unlinked = ~0U;
    std::uint32_t* levels = table_.list(1);
    std::uint32_t* queue = table_.list(2);
    if (threadIdx.x == 0) {
      *queued_ = 0;
    }
    __syncthreads();  // Publishes the empty queue.
    for_each_node([&](Vertex node) {
      levels[node] = predecessors_[node] == no_vertex ? unlinked : 0;
      if (levels[node] == 0) {
        queue[fetch_add(*queued_, 1)] = node;
      }
    });
    for (std::uint32_t begin = 0, level = 1;; ++level) {
      __syncthreads();  // Publishes the level before.
      const std::uint32_t end = *queued_;
      __syncthreads();  // All have read its end.
      if (begin == end) {
        return;
      }
      for (std::uint32_t index = begin + threadIdx.x; index < end; index += local_threads) {
        for_each_tight_arc(queue[index], [&](Vertex head, bool is_flat) {
          const std::uint32_t held = is_flat ? fetch_min(levels[head], level) : 0;
          if (held >= level) {
            fetch_min(predecessors_[head], queue[index]);
          }
          if (held == unlinked) {
            queue[fetch_add(*queued_, 1)] = head;
          }
        });
      }
      begin = end;
    }
  }

  const LocalLaunch<W>* launch_;
  LocalTable<W> table_;
  std::uint32_t count_;
  Vertex* predecessors_;
  std::uint32_t* queued_;
};

template <Weight W>
__global__ void __launch_bounds__(local_threads)
    local_tree_kernel(const __grid_constant__ LocalLaunch<W> launch, const Forest forest,
                      Distance<W>* distances) {
  __shared__ std::uint32_t queued;
  const LocalTable<W> table(launch, blockIdx.x);
  const std::uint32_t count = launch.reports[blockIdx.x].node_count;
  const std::size_t first = std::size_t{blockIdx.x} * forest.tree_size;
  for (Vertex node = threadIdx.x; node < forest.tree_size; node += local_threads) {
    const Vertex vertex = node < count ? table[table.slots()[node]].vertex : no_vertex;
    forest.vertices[first + node] = vertex;
    distances[first + node] = node < count && !launch.twins.is_twin(vertex)
                                  ? FullMetric<W>::to_distance(table[table.slots()[node]].key)
                                  : unreached<W>;
    if (forest.predecessors != nullptr) {
      forest.predecessors[first + node] = no_vertex;
    }
  }
  if (forest.predecessors != nullptr && count > 0) {
    __syncthreads();  // Publishes that nothing is linked.
    LocalTree<W>(launch, forest.predecessors + first, queued).link();
  }
}

}  // namespace gpusssp::detail::gpu
