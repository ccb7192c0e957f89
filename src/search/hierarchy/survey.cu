#include "search/hierarchy/survey.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <type_traits>
#include <vector>

#include <cuda/std/array>
#include <cuda/std/bit>

#include "device/graph/tail_of_arc.cuh"
#include "device/kernel/launching.cuh"
#include "device/kernel/team.cuh"
#include "device/runtime/download.hpp"
#include "support/instantiate.hpp"

namespace gpusssp::detail::gpu {
namespace {

/// Reals that are not negative order as their bits do.
struct RangeBits {
  std::uint64_t largest = 0;
  int lowest_bit = std::numeric_limits<int>::max();
};

/// Dijkstra's search by one warp, over each vertex's lightest arcs. It lies in shared memory.
class Probe {
 public:
  static constexpr unsigned settled_count = 256;

  /// The hops that each further vertex adds to its tree, if that grows along a line; else zero.
  template <Weight W>
  [[nodiscard]] __device__ float hops_per_vertex(CsrView<W> graph, Vertex source) {
    unsigned count = 0;
    offer(source, 0, 0, count);
    unsigned depth = 0;
    unsigned early_depth = 0;
    for (unsigned settled = 0; settled < settled_count; ++settled) {
      if (settled == count) {
        return 0;
      }
      early_depth = settled == settled_count / 4 ? depth : early_depth;
      const Entry tail = settle_nearest(settled, count);
      depth = larger(depth, tail.hops);
      const ArcIndex first = graph.offsets[tail.vertex];
      const ArcIndex end = smaller(graph.offsets[tail.vertex + 1], first + most_arcs);
      for (ArcIndex arc = first; arc < end; ++arc) {
        offer(graph.arcs[arc].head(), tail.key + static_cast<double>(graph.arcs[arc].weight()),
              tail.hops + 1, count);
      }
    }
    // Four times the vertices are four times as deep on a line, and twice on a plane.
    const bool is_thin = 5 * depth >= 16 * early_depth && depth >= settled_count / 16;
    return is_thin ? static_cast<float>(depth) / settled_count : 0;
  }

 private:
  static constexpr unsigned most_arcs = 8;
  static constexpr unsigned capacity = 2 * settled_count;

  struct Entry {
    double key;
    Vertex vertex;
    unsigned hops;
  };

  __device__ void offer(Vertex vertex, double key, unsigned hops, unsigned& count) {
    unsigned place = count;
    for (unsigned index = lane_rank(); index < count; index += warp_threads) {
      place = entries_[index].vertex == vertex ? index : place;
    }
    place = warp_min(place);
    __syncwarp();  // All have read the entries.
    if (lane_rank() == 0 && place < capacity && (place == count || key < entries_[place].key)) {
      entries_[place] = {key, vertex, hops};
    }
    count = smaller(larger(count, place + 1), unsigned{capacity});
    __syncwarp();  // Publishes this one.
  }

  /// Moves it to the end of those that are settled.
  [[nodiscard]] __device__ Entry settle_nearest(unsigned settled, unsigned count) {
    unsigned place = settled;
    for (unsigned index = settled + lane_rank(); index < count; index += warp_threads) {
      place = entries_[index].key < entries_[place].key ? index : place;
    }
    const double key = entries_[place].key;
    place = warp_min(key == warp_min(key) ? place : count);
    const Entry nearest = entries_[place];
    __syncwarp();  // All have read it.
    if (lane_rank() == 0) {
      entries_[place] = entries_[settled];
      entries_[settled] = nearest;
    }
    __syncwarp();  // Publishes the move.
    return nearest;
  }

  cuda::std::array<Entry, capacity> entries_;
};

template <Weight W>
__global__ void __launch_bounds__(warp_threads)
    probe_kernel(CsrView<W> graph, Vertex vertex_count, float* hops_per_vertex) {
  __shared__ Probe probe;
  const auto source = static_cast<Vertex>(evenly_spread(blockIdx.x, vertex_count));
  if (const float hops = probe.hops_per_vertex(graph, source); threadIdx.x == 0) {
    hops_per_vertex[blockIdx.x] = hops;
  }
}

}  // namespace

template <Weight W>
WeightRange survey_weights(const GraphView<W>& graph, const DeviceContext& device) {
  constexpr std::size_t threads = 1 << 18;
  const RangeBits empty;
  const auto found = upload<RangeBits>({&empty, 1}, device);
  RangeBits* range = found.get();
  const PackedArc<W>* arcs = graph.out.arcs;
  const ArcIndex arc_count = graph.arc_count;
  for_each_on_device(threads, device.stream, [=] __device__(std::size_t thread) {
    RangeBits own = empty;
    for (ArcIndex arc = thread; arc < arc_count; arc += threads) {
      if (const auto weight = static_cast<double>(arcs[arc].weight()); weight > 0) {
        const auto bits = cuda::std::bit_cast<std::uint64_t>(weight);
        own = {larger(own.largest, bits),
               std::is_integral_v<W> ? 0 : smaller(own.lowest_bit, lowest_bit_of(weight))};
      }
    }
    own = {warp_max(own.largest), warp_min(own.lowest_bit)};
    if (lane_rank() == 0) {
      fetch_max(range->largest, own.largest);
      atomicMin(&range->lowest_bit, own.lowest_bit);
    }
  });
  const RangeBits bits = read_back(range, device.stream);
  return {std::bit_cast<double>(bits.largest), bits.lowest_bit};
}

template <Weight W>
double survey_thinness(const GraphView<W>& graph, const DeviceContext& device) {
  constexpr unsigned probes = 63;
  if (graph.vertex_count < 8 * Probe::settled_count) {
    return 0;
  }
  const auto found = device.allocator->allocate<float>(probes);
  launch_kernel(probe_kernel<W>, {probes, warp_threads}, device.stream, graph.out,
                graph.vertex_count, found.get());
  std::vector hops = download(found.get(), probes, device.stream);
  std::ranges::sort(hops);
  return static_cast<double>(hops[probes / 2]) * graph.vertex_count;
}

#define GPUSSSP_INSTANTIATE(W)                                                    \
  template WeightRange survey_weights(const GraphView<W>&, const DeviceContext&); \
  template double survey_thinness(const GraphView<W>&, const DeviceContext&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
