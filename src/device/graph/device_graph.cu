#include "device/graph/device_graph.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "device/graph/annexes.cuh"
#include "device/graph/graph_profile.hpp"
#include "device/graph/leading_arc.hpp"
#include "device/graph/memory_plan.hpp"
#include "device/graph/tail_of_arc.cuh"
#include "device/kernel/launching.cuh"

namespace gpusssp::detail::gpu {
namespace {

/// With room for those of any annexes.
template <Weight W>
DeviceArray<PackedArc<W>> copy_leading_arcs(const DeviceCsr<W>& graph, Vertex estimate_count,
                                            unsigned slots, const DeviceContext& device) {
  const std::size_t count = std::size_t{graph.vertex_count} * slots;
  auto leading_arcs = device.allocator->allocate<PackedArc<W>>(std::size_t{estimate_count} * slots);
  PackedArc<W>* leading = leading_arcs.get();
  const CsrView<W> csr = graph.view();
  for_each_on_device(count, device.stream, [=] __device__(std::size_t index) {
    leading[index] = leading_arc(csr, static_cast<Vertex>(index / slots),
                                 static_cast<unsigned>(index % slots), slots);
  });
  return leading_arcs;
}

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
    for (unsigned bound = 0; bound < RowCounts::bounds; ++bound) {
      if (length > few_slots << bound) {
        atomicAdd(&rows->longer_than[bound], 1U);
      }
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
DeviceGraph<W>::DeviceGraph(SortedRows<W> rows, std::size_t room_for_copies, const Tuning& tuning,
                            DeviceResources& device)
    : out_(std::move(rows.csr)) {
  const DeviceContext context = device.spilling_context();
  const RowCounts counts = count_rows(out_, context);
  GraphSample sampled = sample(out_, counts.not_empty, context);
  profile_ = profile_graph(sampled, tuning);
  profile_.is_symmetric = rows.is_symmetric;

  const auto needs = GraphNeeds::of<W>(out_.vertex_count, out_.arc_count);
  leading_slots_ = choose_leading_slots(profile_, counts, tuning);
  profile_.has_in_arcs =
      tuning.mechanisms.pulling && profile_.is_dense &&
      (rows.is_symmetric || transposed_copy_fits(needs, leading_slots_, room_for_copies));
  if (profile_.has_in_arcs && !rows.is_symmetric) {
    in_ = transpose(out_, {}, context);
  }
  const bool wants_light_rows = place_of(out_.arcs) == Place::host && profile_.is_dense;
  if (const unsigned most_slots = most_leading_slots(needs, room_for_copies); most_slots > 0) {
    leading_slots_ = wants_light_rows ? few_slots : std::min(leading_slots_, most_slots);
    const Vertex annexes = leading_slots_ == few_slots ? choose_annexes(profile_, counts) : 0;
    add_leading_arcs(annexes_fit(needs, annexes, room_for_copies) ? annexes : 0, device);
    room_for_copies -= needs.leading_arcs(leading_slots_);
  }
  if (wants_light_rows) {
    std::ranges::sort(sampled.weights);
    light_ = copy_light_rows(out_, counts.not_empty, sampled.weights, room_for_copies, context);
  }
}

template <Weight W>
void DeviceGraph<W>::add_leading_arcs(Vertex annexes, DeviceResources& device) {
  const auto first_annex = static_cast<Vertex>(padded_count(out_.vertex_count));
  estimate_count_ = annexes > 0 ? first_annex + annexes : out_.vertex_count;
  leading_arcs_ = copy_leading_arcs(out_, estimate_count_, leading_slots_, device.context());
  if (annexes > 0) {
    link_annexes(out_.view(), out_.vertex_count, first_annex, leading_arcs_.get(),
                 device.spilling_context());
  }
}

template class DeviceGraph<std::uint32_t>;
template class DeviceGraph<std::uint64_t>;
template class DeviceGraph<float>;
template class DeviceGraph<double>;

}  // namespace gpusssp::detail::gpu
