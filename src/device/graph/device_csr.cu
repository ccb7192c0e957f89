#include "device/graph/device_csr.hpp"

#include <cstring>
#include <utility>

#include "device/graph/pack_arcs.hpp"
#include "device/graph/row_sorter.cuh"
#include "device/graph/symmetry_check.cuh"
#include "device/graph/validate.cuh"
#include "device/runtime/prefix_sums.hpp"
#include "device/runtime/upload.hpp"
#include "support/instantiate.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {
namespace {

template <class T>
void move_to(Place place, DeviceArray<T>& array, std::size_t count, const DeviceContext& device) {
  if (place_of(array) != place) {
    DeviceArray<T> moved = device.allocator->allocate<T>(count, place);
    copy_async(moved.get(), array.get(), count, device.stream);
    synchronize(device.stream);
    array = std::move(moved);
  }
}

/// Says whether the graph is symmetric. `wait_for` is as in `RowSorter::sort`.
template <Weight W>
bool sort_and_compare(const DeviceCsr<W>& csr, const DeviceContext& device,
                      const std::function<void(ArcIndex)>& wait_for) {
  const SymmetryCheck<W> symmetry(csr, device);
  RowSorter<W>(csr, device).sort(wait_for, [&](ArcIndex first, ArcIndex end) {
    symmetry.follow(first, end);
  });
  return symmetry.finish();
}

/// The arcs are packed on their way into the buffers, and sorted while later ones travel.
template <Weight W>
void fill_from_host(SortedRows<W>& rows, const CsrArrays<W>& graph, const DeviceContext& device,
                    const std::function<void()>& meanwhile) {
  const auto copy_offsets = [&](std::size_t first, std::size_t count, void* to) {
    std::memcpy(to, &graph.offsets[first], count * sizeof(ArcIndex));
  };
  const auto copy_arcs = [&](std::size_t first, std::size_t count, void* to) {
    pack_arcs(graph, first, count, static_cast<PackedArc<W>*>(to));
  };
  const DeviceCsr<W>& csr = rows.csr;
  Upload upload({Upload::part(csr.offsets, csr.offset_count(), copy_offsets),
                 Upload::part(csr.arcs, csr.arc_count, copy_arcs)},
                *device.allocator);
  meanwhile();
  upload.wait_for(0, csr.offset_count());
  rows.is_symmetric = sort_and_compare(csr, device, [&](ArcIndex end) { upload.wait_for(1, end); });
  rows.upload_ms += upload.elapsed_ms();
}

template <Weight W>
void fill_from_device(SortedRows<W>& rows, const CsrArrays<W>& graph, const DeviceContext& device,
                      const std::function<void()>& meanwhile) {
  copy_async(rows.csr.offsets.get(), graph.offsets.data(), graph.offsets.size(), device.stream);
  const Vertex* heads = graph.heads.data();
  const W* weights = graph.weights.data();
  PackedArc<W>* arcs = rows.csr.arcs.get();
  for_each_on_device(rows.csr.arc_count, device.stream,
                     [=] __device__(ArcIndex arc) { arcs[arc] = {heads[arc], weights[arc]}; });
  meanwhile();
  rows = sort_rows(std::move(rows.csr), device);
}

}  // namespace

template <Weight W>
SortedRows<W> load_rows(const CsrArrays<W>& graph, bool reverse, CsrPlaces places,
                        const DeviceContext& device, const std::function<void()>& meanwhile) {
  if (graph.on_device) {
    validate(graph, device);
  }
  const Stopwatch stopwatch;
  // Each arc searches the offsets for its tail, so for now they take any room that there is.
  SortedRows<W> rows{DeviceCsr<W>::allocate(graph.vertex_count(), graph.heads.size(),
                                            {Place::device_or_host, places.arcs}, device)};
  if (graph.on_device) {
    fill_from_device(rows, graph, device, meanwhile);
  } else {
    rows.upload_ms = stopwatch.elapsed_ms();
    fill_from_host(rows, graph, device, meanwhile);
  }
  DeviceCsr<W>& csr = rows.csr;
  move_to(places.offsets, csr.offsets, csr.offset_count(), device);

  if (reverse && !rows.is_symmetric) {
    const Place beside = places.arcs == Place::host ? Place::host : Place::device_or_host;
    csr = transpose(csr, {Place::device_or_host, beside}, device);
    move_to(places.offsets, csr.offsets, csr.offset_count(), device);
    move_to(places.arcs, csr.arcs, csr.arc_count, device);
  }
  return rows;
}

template <Weight W>
SortedRows<W> sort_rows(DeviceCsr<W> csr, const DeviceContext& device) {
  const bool is_symmetric = sort_and_compare(csr, device, [](ArcIndex /*end*/) {});
  return {std::move(csr), is_symmetric};
}

template <Weight W>
DeviceCsr<W> transpose(const DeviceCsr<W>& graph, CsrPlaces places, const DeviceContext& device) {
  const Vertex vertices = graph.vertex_count;
  auto result = DeviceCsr<W>::allocate(vertices, graph.arc_count, places, device);
  const CsrView<W> from = graph.view();
  PackedArc<W>* arcs = result.arcs.get();
  // A row's end first counts its arcs, then goes to its start, and moves on as the row fills.
  ArcIndex* ends = result.offsets.get() + 1;
  fill_bytes_async(result.offsets.get(), 0, graph.offset_count(), device.stream);
  for_each_on_device(graph.arc_count, device.stream,
                     [=] __device__(ArcIndex arc) { fetch_add(ends[from.arcs[arc].head()], 1); });
  PrefixSums prefix_sums(device);
  prefix_sums(ends, vertices - 1);
  for_each_on_device(graph.arc_count, device.stream, [=] __device__(ArcIndex index) {
    const PackedArc<W> arc = from.arcs[index];
    arcs[fetch_add(ends[arc.head()], 1)] = {tail_of_arc(from.offsets, vertices, index),
                                            arc.weight()};
  });
  return sort_rows(std::move(result), device).csr;
}

#define GPUSSSP_INSTANTIATE(W)                                                                 \
  template SortedRows<W> load_rows(const CsrArrays<W>&, bool, CsrPlaces, const DeviceContext&, \
                                   const std::function<void()>&);                              \
  template SortedRows<W> sort_rows(DeviceCsr<W>, const DeviceContext&);                        \
  template DeviceCsr<W> transpose(const DeviceCsr<W>&, CsrPlaces, const DeviceContext&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
