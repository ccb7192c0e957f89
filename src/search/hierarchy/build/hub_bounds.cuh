#pragma once

// Arcs that no shortest path uses. Given the distances to and from one hub, an arc that is longer
// than the way through the hub can go. In a small world that is most of them.

#include <cstddef>
#include <cstdint>
#include <stop_token>
#include <type_traits>

#include <gpusssp/error.hpp>

#include "device/graph/graph_view.hpp"
#include "device/kernel/launching.cuh"
#include "device/kernel/team.cuh"
#include "search/hierarchy/keys.hpp"

namespace gpusssp::detail::gpu {

template <class Key>
struct HubBounds {
  /// For each vertex; `far` if there is no way. Without them no arc is useless.
  Key* to_hub = nullptr;
  Key* from_hub = nullptr;

  [[nodiscard]] __device__ bool is_useless(Vertex tail, Vertex head, Key key) const {
    return tail == head || (to_hub != nullptr && to_hub[tail] + from_hub[head] < key);
  }
};

/// Makes the vertex with the most arcs the hub. `word` is one of scratch.
template <Weight W>
void choose_hub(const GraphView<W>& graph, HubBounds<Sum<W>> bounds, std::uint64_t* word,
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
    const Sum<W> start = vertex == static_cast<Vertex>(*word) ? 0 : far<Sum<W>>;
    bounds.to_hub[vertex] = start;
    bounds.from_hub[vertex] = start;
  });
}

/// A pass of Bellman and Ford in both directions, with a warp to each row. It extends the `known`
/// bounds, which may be `bounds` themselves. Sets `changed`.
template <Weight W>
void improve_bounds(const GraphView<W>& graph, HubBounds<Sum<W>> known, HubBounds<Sum<W>> bounds,
                    std::uint64_t* changed, cudaStream_t stream) {
  const CsrView<W> out = graph.out;
  const auto relax_row = [=] __device__(std::size_t thread) {
    const std::size_t tail = thread / warp_threads;
    const Sum<W> from_hub = load_relaxed(known.from_hub[tail]);
    const Sum<W> old_to_hub = load_relaxed(known.to_hub[tail]);
    Sum<W> to_hub = old_to_hub;
    bool improved = false;
    for (ArcIndex i = out.offsets[tail] + lane_rank(); i < out.offsets[tail + 1];
         i += warp_threads) {
      const Vertex head = out.arcs[i].head();
      const Sum<W> key = to_key(out.arcs[i].weight());
      if (key < to_hub) {
        to_hub = smaller(to_hub, key + load_relaxed(known.to_hub[head]));
      }
      if (from_hub < far<Sum<W>> && from_hub + key < load_relaxed(bounds.from_hub[head])) {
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

/// With reals, each pass reads a copy of the bounds. In place, a race would decide how many passes
/// they take, and through that the shortcuts and the last digits of their sums.
template <Weight W>
inline constexpr std::size_t hub_words_each = std::is_integral_v<W> ? 2 : 4;

/// `memory` has those words for each vertex, and one more. A graph whose distances take many passes
/// to settle is no small world, and gets no bounds.
template <Weight W>
[[nodiscard]] HubBounds<Sum<W>> find_hub_bounds(const GraphView<W>& graph, std::uint64_t* memory,
                                                cudaStream_t stream, const std::stop_token& stop) {
  constexpr int max_passes = std::is_integral_v<W> ? 16 : 32;
  const std::size_t count = graph.vertex_count;
  auto* const keys = reinterpret_cast<Sum<W>*>(memory + 1);
  const HubBounds<Sum<W>> bounds{keys, keys + count};
  Sum<W>* const copy = keys + ((hub_words_each<W> - 2) * count);
  choose_hub(graph, bounds, memory, stream);
  for (int pass = 0; pass < max_passes; ++pass) {
    if (stop.stop_requested()) {
      throw Interrupted();
    }
    if (copy != keys) {
      copy_async(copy, keys, 2 * count, stream);
    }
    improve_bounds<W>(graph, {copy, copy + count}, bounds, memory, stream);
    if (read_back(memory, stream) == 0) {
      return bounds;
    }
  }
  return {};
}

}  // namespace gpusssp::detail::gpu
