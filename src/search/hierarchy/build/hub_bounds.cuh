#pragma once

// Arcs that no shortest path uses. Given the distances to and from one hub, an arc that is longer
// than the way through the hub can go. In a small world that is most of them.

#include <cstddef>
#include <cstdint>
#include <stop_token>

#include <gpusssp/error.hpp>

#include "device/graph/graph_view.hpp"
#include "device/kernel/launching.cuh"
#include "device/kernel/team.cuh"
#include "search/hierarchy/fixed_point.hpp"

namespace gpusssp::detail::gpu {

struct HubBounds {
  /// For each vertex; `far` if there is no way. Without them no arc is useless.
  std::uint64_t* to_hub = nullptr;
  std::uint64_t* from_hub = nullptr;

  [[nodiscard]] __device__ bool is_useless(Vertex tail, Vertex head, std::uint64_t key) const {
    return tail == head || (to_hub != nullptr && to_hub[tail] + from_hub[head] < key);
  }
};

/// Makes the vertex with the most arcs the hub. `word` is one of scratch.
template <Weight W>
void choose_hub(const GraphView<W>& graph, HubBounds bounds, std::uint64_t* word,
                cudaStream_t stream) {
  const ArcIndex* offsets = graph.out.offsets;
  fill_bytes_async(word, 0, 1, stream);
  for_each_on_device(graph.vertex_count, stream, [=] __device__(std::size_t vertex) {
    const auto degree = smaller<ArcIndex>(offsets[vertex + 1] - offsets[vertex], no_vertex);
    if (const std::uint64_t bid = (degree << 32) | vertex; bid > load_relaxed(*word)) {
      fetch_max(*word, bid);
    }
  });
  for_each_on_device(graph.vertex_count, stream, [=] __device__(std::size_t vertex) {
    const std::uint64_t start = vertex == static_cast<Vertex>(*word) ? 0 : far<std::uint64_t>;
    bounds.to_hub[vertex] = start;
    bounds.from_hub[vertex] = start;
  });
}

/// A pass of Bellman and Ford in both directions, with a warp to each row. Sets `changed`.
template <Weight W>
void improve_bounds(const GraphView<W>& graph, FixedPoint scale, HubBounds bounds,
                    std::uint64_t* changed, cudaStream_t stream) {
  const CsrView<W> out = graph.out;
  const auto relax_row = [=] __device__(std::size_t thread) {
    const std::size_t tail = thread / warp_threads;
    const std::uint64_t from_hub = load_relaxed(bounds.from_hub[tail]);
    const std::uint64_t old_to_hub = load_relaxed(bounds.to_hub[tail]);
    std::uint64_t to_hub = old_to_hub;
    bool improved = false;
    for (ArcIndex i = out.offsets[tail] + lane_rank(); i < out.offsets[tail + 1];
         i += warp_threads) {
      const Vertex head = out.arcs[i].head();
      const std::uint64_t key = scale.to_key(out.arcs[i].weight());
      if (key < to_hub) {
        to_hub = smaller(to_hub, key + load_relaxed(bounds.to_hub[head]));
      }
      if (from_hub < far<std::uint64_t> && from_hub + key < load_relaxed(bounds.from_hub[head])) {
        fetch_min(bounds.from_hub[head], from_hub + key);
        improved = true;
      }
    }
    if (to_hub < old_to_hub) {
      fetch_min(bounds.to_hub[tail], to_hub);
    }
    if ((improved || to_hub < old_to_hub) && load_relaxed(*changed) == 0) {
      store_relaxed(*changed, std::uint64_t{1});
    }
  };
  fill_bytes_async(changed, 0, 1, stream);
  for_each_on_device(std::size_t{graph.vertex_count} * warp_threads, stream, relax_row);
}

/// `memory` has two words for each vertex, and one more. A graph whose distances take many passes
/// to settle is no small world, and gets no bounds.
template <Weight W>
[[nodiscard]] HubBounds find_hub_bounds(const GraphView<W>& graph, FixedPoint scale,
                                        std::uint64_t* memory, cudaStream_t stream,
                                        const std::stop_token& stop) {
  constexpr int max_passes = 16;
  const HubBounds bounds{memory + 1, memory + 1 + graph.vertex_count};
  choose_hub(graph, bounds, memory, stream);
  for (int pass = 0; pass < max_passes; ++pass) {
    if (stop.stop_requested()) {
      throw Interrupted();
    }
    improve_bounds(graph, scale, bounds, memory, stream);
    if (read_back(memory, stream) == 0) {
      return bounds;
    }
  }
  return {};
}

}  // namespace gpusssp::detail::gpu
