#include "gpu/graph/device_graph.hpp"

#include <cmath>
#include <cstdint>
#include <utility>

#include "gpu/graph/csr.cuh"
#include "gpu/graph/graph_profile.hpp"

namespace gpusssp::detail::gpu {
namespace {

template <Weight W>
DeviceArray<PackedArc<W>> copy_leading_arcs(const DeviceCsr<W>& graph, unsigned slots,
                                            const DeviceContext& device) {
  const std::size_t count = std::size_t{graph.vertex_count} * slots;
  auto leading_arcs = device.allocator->allocate<PackedArc<W>>(count);
  PackedArc<W>* leading = leading_arcs.get();
  const CsrView<W> csr = graph.view();
  for_each_on_device(count, device.stream, [=] __device__(std::size_t index) {
    const std::size_t vertex = index / slots;
    const std::size_t slot = index % slots;
    const ArcIndex arc = csr.offsets[vertex] + slot;
    const ArcIndex end = csr.offsets[vertex + 1];
    if (arc >= end) {
      leading[index] = {no_vertex, 0};
    } else if (slot + 1 == slots && arc + 1 < end) {
      leading[index] = {static_cast<Vertex>(vertex), csr.arcs[arc].weight()};
    } else {
      leading[index] = csr.arcs[arc];
    }
  });
  return leading_arcs;
}

struct RowCounts {
  Vertex not_empty;
  Vertex beyond_few_slots;
};

/// It waits for the stream.
template <Weight W>
RowCounts count_rows(const DeviceCsr<W>& graph, const DeviceContext& device) {
  const auto counted = device.allocator->allocate<RowCounts>(1);
  RowCounts* rows = counted.get();
  fill_bytes_async(rows, 0, 1, device.stream);
  const ArcIndex* offsets = graph.offsets.get();
  for_each_on_device(graph.vertex_count, device.stream, [=] __device__(std::size_t vertex) {
    // The compiler makes each of these one atomic for a warp.
    const ArcIndex length = offsets[vertex + 1] - offsets[vertex];
    if (length > 0) {
      atomicAdd(&rows->not_empty, 1U);
    }
    if (length > few_slots) {
      atomicAdd(&rows->beyond_few_slots, 1U);
    }
  });
  return read_back(rows, device.stream);
}

template <Weight W>
GraphSample sample(const DeviceCsr<W>& graph, Vertex row_count, const DeviceContext& device) {
  const ArcIndex arcs = graph.arc_count;
  const auto count = smaller<ArcIndex>(arcs, 8192);
  const CsrView<W> csr = graph.view();

  const auto sampled = device.allocator->allocate<double>(count);
  double* weights = sampled.get();
  for_each_on_device(count, device.stream, [=] __device__(std::size_t i) {
    weights[i] = static_cast<double>(csr.arcs[evenly_spread(i, arcs)].weight());
  });

  std::vector<double> on_host(count);
  copy_async(on_host.data(), weights, count, device.stream);
  synchronize(device.stream);
  return {graph.vertex_count, arcs, row_count, std::move(on_host)};
}

}  // namespace

template <Weight W>
DeviceGraph<W>::DeviceGraph(DeviceCsr<W> graph, bool reverse, const Tuning& tuning,
                            std::size_t reserved_bytes, const DeviceContext& device)
    : out_(std::move(graph)) {
  if (reverse) {
    out_ = transpose(out_, device);
  }
  sort_rows(out_, device);
  const RowCounts rows = count_rows(out_, device);
  profile_ = profile_graph(sample(out_, rows.not_empty, device), tuning);

  const auto has_room_for = [&](std::size_t bytes) {
    constexpr std::size_t margin_bytes = std::size_t{64} << 20;
    return free_device_bytes() > bytes + reserved_bytes + margin_bytes;
  };
  if (has_room_for(leading_bytes(out_.vertex_count, many_slots))) {
    leading_slots_ = choose_leading_slots(out_.vertex_count, rows.beyond_few_slots, tuning);
  }
  leading_arcs_ = copy_leading_arcs(out_, leading_slots_, device);
  profile_.has_in_arcs =
      tuning.mechanisms.pulling && std::isfinite(profile_.light_weight) &&
      has_room_for(csr_bytes(out_.vertex_count, out_.arc_count, out_.positions != nullptr));
  if (profile_.has_in_arcs) {
    in_ = transpose(out_, device);
  }
}

template class DeviceGraph<std::uint32_t>;
template class DeviceGraph<std::uint64_t>;
template class DeviceGraph<float>;
template class DeviceGraph<double>;

}  // namespace gpusssp::detail::gpu
