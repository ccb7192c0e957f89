#include "search/hierarchy/build/first_links.hpp"

#include <algorithm>
#include <vector>

#include "device/graph/tail_of_arc.cuh"
#include "device/kernel/launching.cuh"
#include "device/kernel/team.cuh"
#include "search/hierarchy/build/hub_bounds.cuh"

namespace gpusssp::detail::gpu {
namespace {

/// The useful arcs of a graph. An arc and its reverse make one link in each of two rows. An arc
/// that can find its reverse quickly fills only its own row, which halves the first sort.
template <class Key, Weight W>
struct UsefulArcs {
  static constexpr ArcIndex max_scanned_degree = 16;

  CsrView<W> out;
  Vertex vertex_count;
  Hubs<Sum<W>> hubs;

  struct Staged {
    Vertex tail;
    Vertex head;
    Link<Key> link;
    unsigned places;
  };

  [[nodiscard]] __device__ Staged operator[](ArcIndex arc) const {
    const Vertex tail = tail_of_arc(out.offsets, vertex_count, arc);
    const Vertex head = out.arcs[arc].head();
    const Sum<W> key = to_key(out.arcs[arc].weight());
    Staged staged{tail, head, {.out = static_cast<Key>(key)}, 0};
    if (!hubs.is_useless(tail, head, key)) {
      if (larger(degree(tail), degree(head)) <= max_scanned_degree) {
        staged.link.in = lightest(head, tail);
      }
      staged.places = staged.link.in < far<Key> ? 1 : 2;
    }
    return staged;
  }

  [[nodiscard]] __device__ ArcIndex degree(Vertex vertex) const {
    return out.offsets[vertex + 1] - out.offsets[vertex];
  }

  [[nodiscard]] __device__ Key lightest(Vertex from, Vertex to) const {
    for (ArcIndex arc = out.offsets[from]; arc < out.offsets[from + 1]; ++arc) {
      if (out.arcs[arc].head() == to) {
        const Sum<W> key = to_key(out.arcs[arc].weight());
        return hubs.is_useless(from, to, key) ? far<Key> : static_cast<Key>(key);
      }
    }
    return far<Key>;
  }
};

constexpr unsigned sample_size = 1024;

struct SampleCounts {
  unsigned useful;
  unsigned in_triangles;
};

/// A warp to each sampled arc looks for a way round it, over the lightest arcs of two rows.
template <class Arcs>
void sample_arcs(const Arcs& arcs, ArcIndex arc_count, SampleCounts* counts, cudaStream_t stream) {
  constexpr ArcIndex most_second_arcs = 64;
  fill_bytes_async(counts, 0, 1, stream);
  for_each_on_device(sample_size * warp_threads, stream, [=] __device__(std::size_t thread) {
    const auto sampled = arcs[evenly_spread(thread / warp_threads, arc_count)];
    bool found = false;
    if (sampled.places > 0 && lane_rank() < arcs.degree(sampled.tail)) {
      const Vertex middle = arcs.out.arcs[arcs.out.offsets[sampled.tail] + lane_rank()].head();
      for (ArcIndex i = 0; i < smaller(arcs.degree(middle), most_second_arcs); ++i) {
        found = found || arcs.out.arcs[arcs.out.offsets[middle] + i].head() == sampled.head;
      }
    }
    if (const bool any = any_lane(found); lane_rank() == 0) {
      atomicAdd(&counts->useful, sampled.places > 0 ? 1U : 0U);
      atomicAdd(&counts->in_triangles, any ? 1U : 0U);
    }
  });
}

template <class Arcs>
bool is_hopeless(const Arcs& arcs, ArcIndex arc_count, const ContractionPolicy& policy,
                 SampleCounts* counts, cudaStream_t stream) {
  sample_arcs(arcs, arc_count, counts, stream);
  const auto [useful, in_triangles] = read_back(counts, stream);
  return policy.is_hopeless(arc_count * useful / sample_size,
                            static_cast<double>(in_triangles) / std::max(useful, 1U));
}

}  // namespace

void load_first_links_code(cudaStream_t stream) {
  for_each_on_device(1, stream, [] __device__(std::size_t) {});
}

template <class Key, Weight W>
bool load_links(const GraphView<W>& graph, const ContractionPolicy& policy, LinkGraph<Key>& links,
                const DeviceContext& device, const std::stop_token& stop) {
  if (graph.arc_count >= ContractionPolicy::max_links) {
    return false;
  }
  UsefulArcs<Key, W> arcs{graph.out, graph.vertex_count, {}};
  std::vector<DeviceArray<std::uint64_t>> hub_memory;
  if (policy.seeks_useless_arcs()) {
    arcs.hubs = find_hubs(graph, hub_memory, device, stop);
    std::uint64_t* const scratch = hub_memory.front().get() + (2 * std::size_t{graph.vertex_count});
    if (is_hopeless(arcs, graph.arc_count, policy, reinterpret_cast<SampleCounts*>(scratch),
                    device.stream)) {
      return false;
    }
  }

  std::uint64_t* places = links.borrow_counts(graph.arc_count + 1);
  for_each_on_device(graph.arc_count, device.stream,
                     [=] __device__(ArcIndex arc) { places[arc] = arcs[arc].places; });
  const std::uint64_t count =
      read_back(links.prefix_sums()(places, graph.arc_count), device.stream);
  if (count >= ContractionPolicy::max_links) {
    return false;
  }
  const Stage<Key> stage = links.open_stage({graph.vertex_count, count});
  for_each_on_device(graph.arc_count, device.stream, [=] __device__(ArcIndex arc) {
    if (places[arc + 1] == places[arc]) {
      return;
    }
    const auto staged = arcs[arc];
    if (staged.places == 1) {
      stage.put(places[arc], staged.tail, staged.head, staged.link);
    } else {
      stage.put_both_ways(places[arc], staged.tail, staged.head, staged.link);
    }
  });
  links.adopt_stage();
  return true;
}

#define GPUSSSP_INSTANTIATE(Key, W)                                                        \
  template bool load_links(const GraphView<W>&, const ContractionPolicy&, LinkGraph<Key>&, \
                           const DeviceContext&, const std::stop_token&);
GPUSSSP_FOR_EACH_KEY_AND_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
