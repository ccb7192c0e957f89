#include "device/network/device_zones.hpp"

#include "device/graph/tail_of_arc.cuh"
#include "device/graph/validate.cuh"
#include "device/kernel/launching.cuh"
#include "device/runtime/prefix_sums.hpp"
#include "support/instantiate.hpp"

namespace gpusssp::detail::gpu {
namespace {

/// Gives the tails of `from` to the twins of `tails`, and its heads to those of `heads`.
template <Weight W>
void move_arcs(const CsrArrays<W>& from, Twins tails, Twins heads, const OwnedCsr<W>& to,
               const DeviceContext& device) {
  const Vertex vertex_count = from.vertex_count();
  const ArcIndex* old_offsets = from.offsets.data();
  const Vertex* old_heads = from.heads.data();
  const W* old_weights = from.weights.data();
  ArcIndex* offsets = to.offsets.get();
  Vertex* new_heads = to.heads.get();
  W* weights = to.weights.get();
  const Vertex row_count = to.vertex_count;
  fill_bytes_async(offsets, 0, row_count, device.stream);
  for_each_on_device(vertex_count, device.stream, [=] __device__(std::size_t tail) {
    offsets[tails.of(static_cast<Vertex>(tail))] = old_offsets[tail + 1] - old_offsets[tail];
  });
  PrefixSums prefix_sums(device);
  prefix_sums(offsets, row_count);
  for_each_on_device(to.arc_count, device.stream, [=] __device__(ArcIndex arc) {
    const Vertex tail = tail_of_arc(old_offsets, vertex_count, arc);
    const ArcIndex slot = offsets[tails.of(tail)] + (arc - old_offsets[tail]);
    new_heads[slot] = heads.of(old_heads[arc]);
    weights[slot] = old_weights[arc];
  });
  synchronize(device.stream);
}

}  // namespace

template <Weight W>
OwnedCsr<W> DeviceZones::add_twins(const CsrArrays<W>& graph, bool reverse,
                                   const DeviceContext& device) const {
  const Twins twins = this->twins();
  // It is needed only for a moment, and must not take the room of what is made from it.
  const bool has_room = device.allocator->free_bytes() >
                        (256 * graph.offsets.size()) + (8 * sizeof(ArcIndex) * graph.heads.size());
  auto split = OwnedCsr<W>::allocate(twins.vertex_count + twins.count, graph.heads.size(), device,
                                     has_room ? Place::device_or_host : Place::host);
  OwnedCsr<W> uploaded;
  if (graph.on_device) {
    validate(graph, device);
  } else {
    uploaded = OwnedCsr<W>::copy_of(graph, device);
  }
  move_arcs(graph.on_device ? graph : uploaded.arrays(), reverse ? Twins{} : twins,
            reverse ? twins : Twins{}, split, device);
  return split;
}

void DeviceZones::hide_twins(Rows<Vertex> arrays, std::size_t count, cudaStream_t stream) const {
  const Twins twins = this->twins();
  const std::size_t size = twins.count == 0 ? 0 : count * twins.vertex_count;
  for_each_on_device(size, stream, [=] __device__(std::size_t index) {
    Vertex& named = arrays[index / twins.vertex_count][index % twins.vertex_count];
    if (twins.is_twin(named)) {
      named = twins.name_of(named);
    }
  });
}

#define GPUSSSP_INSTANTIATE(W)                                                                 \
  template OwnedCsr<W> DeviceZones::add_twins(const CsrArrays<W>&, bool, const DeviceContext&) \
      const;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
