#include "device/graph/light_rows.hpp"

#include <cstdint>
#include <limits>

#include "device/graph/tail_of_arc.cuh"
#include "device/kernel/launching.cuh"
#include "device/runtime/prefix_sums.hpp"
#include "support/instantiate.hpp"

namespace gpusssp::detail::gpu {
namespace {

/// Leaves the light rows' offsets, counted from zero, and returns how many arcs they have.
template <Weight W>
ArcIndex measure(const DeviceCsr<W>& graph, W heavy_from, ArcIndex* offsets,
                 const DeviceContext& device) {
  const CsrView<W> csr = graph.view();
  for_each_on_device(graph.vertex_count, device.stream, [=] __device__(std::size_t vertex) {
    const ArcIndex begin = csr.offsets[vertex];
    const ArcIndex end = csr.offsets[vertex + 1];
    const ArcIndex first_heavy = collective::partition_point(
        begin, end, [&](ArcIndex arc) { return csr.arcs[arc].weight() < heavy_from; });
    offsets[vertex] = smaller(first_heavy + 1, end) - begin;
  });
  return read_back(PrefixSums(device)(offsets, graph.vertex_count), device.stream);
}

/// Copies the arcs, and makes the offsets count from the start of the graph's own.
template <Weight W>
void fill(const LightRows<W>& light, ArcIndex count, const DeviceCsr<W>& graph,
          cudaStream_t stream) {
  // The two arrays must lie a whole number of arcs apart, which costs less than one of padding.
  constexpr auto arc_bytes = static_cast<std::intptr_t>(sizeof(PackedArc<W>));
  const std::intptr_t apart = reinterpret_cast<std::intptr_t>(light.arcs.get()) -
                              reinterpret_cast<std::intptr_t>(graph.arcs.get());
  const std::intptr_t padding = (arc_bytes - (apart % arc_bytes)) % arc_bytes;
  const auto first = static_cast<ArcIndex>((apart + padding) / arc_bytes);

  const Vertex vertices = graph.vertex_count;
  const ArcIndex* starts = graph.offsets.get();
  PackedArc<W>* arcs = graph.arcs.get();
  ArcIndex* offsets = light.offsets.get();
  for_each_on_device(count, stream, [=] __device__(ArcIndex index) {
    const Vertex tail = tail_of_arc(offsets, vertices, index);
    arcs[first + index] = arcs[starts[tail] + (index - offsets[tail])];
  });
  for_each_on_device(graph.offset_count(), stream,
                     [=] __device__(std::size_t vertex) { offsets[vertex] += first; });
  synchronize(stream);
}

}  // namespace

template <Weight W>
LightRows<W> copy_light_rows(const DeviceCsr<W>& graph, Vertex rows_not_empty,
                             std::span<const double> sample, std::size_t room,
                             const DeviceContext& device) {
  const auto bytes_with = [&](ArcIndex arcs) {
    return footprint(graph.offset_count() * sizeof(ArcIndex)) +
           footprint((arcs + 1) * sizeof(PackedArc<W>));
  };
  // Each row also keeps its first heavy arc.
  const double spare = static_cast<double>(room) - static_cast<double>(bytes_with(rows_not_empty));
  double share = spare / static_cast<double>(graph.arc_count * sizeof(PackedArc<W>));
  for (; const std::optional weight = choose_heavy_from(sample, share); share /= 2) {
    // A double rounds the largest 64-bit weights up, beyond their type.
    constexpr W largest = std::numeric_limits<W>::max();
    LightRows<W> light{device.allocator->allocate<ArcIndex>(graph.offset_count(), Place::device),
                       nullptr,
                       *weight < static_cast<double>(largest) ? static_cast<W>(*weight) : largest};
    const ArcIndex count = measure(graph, light.heavy_from, light.offsets.get(), device);
    if (bytes_with(count) <= room) {
      light.arcs = device.allocator->allocate<PackedArc<W>>(count + 1, Place::device);
      fill(light, count, graph, device.stream);
      return light;
    }
  }
  return {};
}

#define GPUSSSP_INSTANTIATE(W)                                                                \
  template LightRows<W> copy_light_rows(const DeviceCsr<W>&, Vertex, std::span<const double>, \
                                        std::size_t, const DeviceContext&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
