#pragma once

// Arcs that no shortest path uses. Given the distances to and from one hub, an arc that is longer
// than the way through the hub can go. In a small world that is most of them. Dense parts that lie
// far apart each get a hub.

#include <cstddef>
#include <cstdint>
#include <stop_token>
#include <type_traits>
#include <vector>

#include <cuda/std/array>

#include <gpusssp/error.hpp>

#include "device/graph/graph_view.hpp"
#include "device/kernel/launching.cuh"
#include "device/kernel/team.cuh"
#include "search/hierarchy/keys.hpp"
#include "search/hierarchy/links.hpp"

namespace gpusssp::detail::gpu {

template <class Key>
struct HubBounds {
  /// For each vertex, the length of some way; `far` if none is known.
  Key* to_hub = nullptr;
  Key* from_hub = nullptr;
};

template <class Key>
struct Hubs {
  cuda::std::array<HubBounds<Key>, 4> bounds{};

  template <class Holds>
  [[nodiscard]] __device__ bool any(const Holds& holds) const {
    bool found = false;
#pragma unroll
    for (const HubBounds<Key>& hub : bounds) {
      found = found || (hub.to_hub != nullptr && holds(hub));
    }
    return found;
  }

  [[nodiscard]] __device__ bool is_useless(Vertex tail, Vertex head, Key key) const {
    return tail == head || any([&](const HubBounds<Key>& hub) {
             return hub.to_hub[tail] + hub.from_hub[head] < key;
           });
  }
  [[nodiscard]] __device__ bool reach(Vertex vertex) const {
    return any([&](const HubBounds<Key>& hub) { return hub.from_hub[vertex] < far<Key>; });
  }
};

/// Of the vertices that no `earlier` hub reaches, makes that with the most arcs a hub, and returns
/// their number. `word` is one of scratch.
template <Weight W>
Vertex choose_hub(const GraphView<W>& graph, Hubs<Sum<W>> earlier, HubBounds<Sum<W>> bounds,
                  std::uint64_t* word, cudaStream_t stream) {
  const ArcIndex* offsets = graph.out.offsets;
  fill_bytes_async(word, 0, 1, stream);
  for_each_on_device(graph.vertex_count, stream, [=] __device__(std::size_t vertex) {
    const auto degree = smaller<ArcIndex>(offsets[vertex + 1] - offsets[vertex], no_vertex);
    if (const std::uint64_t bid = (degree << 32) | vertex;
        bid > load_relaxed(*word) && !earlier.reach(static_cast<Vertex>(vertex))) {
      fetch_max(*word, bid);
    }
  });
  for_each_on_device(graph.vertex_count, stream, [=] __device__(std::size_t vertex) {
    const Sum<W> start = vertex == static_cast<Vertex>(*word) ? 0 : far<Sum<W>>;
    bounds.to_hub[vertex] = start;
    bounds.from_hub[vertex] = start;
  });
  return static_cast<Vertex>(read_back(word, stream) >> 32);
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

/// Says whether the bounds became distances. `scratch` has a word, and for reals room for a copy.
template <Weight W>
[[nodiscard]] bool settle_bounds(const GraphView<W>& graph, HubBounds<Sum<W>> bounds,
                                 std::uint64_t* scratch, cudaStream_t stream,
                                 const std::stop_token& stop) {
  constexpr int max_passes = std::is_integral_v<W> ? 16 : 32;
  const std::size_t count = graph.vertex_count;
  Sum<W>* const copy =
      std::is_integral_v<W> ? bounds.to_hub : reinterpret_cast<Sum<W>*>(scratch + 1);
  for (int pass = 0; pass < max_passes; ++pass) {
    if (stop.stop_requested()) {
      throw Interrupted();
    }
    if (copy != bounds.to_hub) {
      copy_async(copy, bounds.to_hub, 2 * count, stream);
    }
    improve_bounds<W>(graph, {copy, copy + count}, bounds, scratch, stream);
    if (read_back(scratch, stream) == 0) {
      return true;
    }
  }
  return false;
}

/// A graph whose distances take many passes to settle is no small world. There a hub pays only
/// among rows that are too long for contraction to thin out. `memory` gets what the bounds lie in.
template <Weight W>
[[nodiscard]] Hubs<Sum<W>> find_hubs(const GraphView<W>& graph,
                                     std::vector<DeviceArray<std::uint64_t>>& memory,
                                     const DeviceContext& device, const std::stop_token& stop) {
  const std::size_t count = graph.vertex_count;
  Hubs<Sum<W>> hubs;
  for (HubBounds<Sum<W>>& kept : hubs.bounds) {
    std::uint64_t* const words = memory
                                     .emplace_back(device.allocator->allocate<std::uint64_t>(
                                         (hub_words_each<W> * count) + 1))
                                     .get();
    auto* const keys = reinterpret_cast<Sum<W>*>(words);
    const HubBounds<Sum<W>> bounds{keys, keys + count};
    std::uint64_t* const scratch = words + (2 * count);
    const bool is_dense =
        choose_hub(graph, hubs, bounds, scratch, device.stream) > max_witness_degree;
    const bool is_small_world = (is_dense || memory.size() == 1) &&
                                settle_bounds(graph, bounds, scratch, device.stream, stop);
    if (is_dense || is_small_world) {
      kept = bounds;
    }
    if (!is_dense || is_small_world) {
      break;
    }
  }
  return hubs;
}

}  // namespace gpusssp::detail::gpu
