#pragma once

// CSR arrays in device memory, and the once-per-graph passes over them.

#include <cstddef>
#include <cstdint>
#include <vector>

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "gpu/graph/tail_of_arc.cuh"
#include "gpu/graph/topology.hpp"
#include "gpu/runtime/launching.cuh"
#include "gpu/runtime/team.cuh"

namespace gpusssp::detail::gpu {

/// Runs one of CUB's device-wide algorithms, which are first asked how much memory they need.
template <class Algorithm>
void run_with_scratch(const DeviceContext& device, Algorithm algorithm) {
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes), "preparing the graph");
  const auto scratch = device.allocator->allocate<std::byte>(bytes);
  check(algorithm(scratch.get(), bytes), "preparing the graph");
  synchronize(device.stream);
}

/// The same graph with every arc turned round. Its rows are in no particular order.
template <Weight W>
[[nodiscard]] DeviceCsr<W> transpose(const DeviceCsr<W>& graph, const DeviceContext& device) {
  const Vertex vertices = graph.vertex_count;
  const std::size_t offset_count = std::size_t{vertices} + 1;
  const ArcIndex* old_positions = graph.positions.get();
  auto result = DeviceCsr<W>::allocate(vertices, graph.arc_count, old_positions != nullptr, device);
  const CsrView<W> from = graph.view();
  ArcIndex* offsets = result.offsets.get();
  PackedArc<W>* arcs = result.arcs.get();
  ArcIndex* positions = result.positions.get();

  fill_bytes_async(offsets, 0, offset_count, device.stream);
  for_each_on_device(graph.arc_count, device.stream, [=] __device__(ArcIndex arc) {
    fetch_add(offsets[from.arcs[arc].head()], 1);
  });
  run_with_scratch(device, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, offsets, offsets, offset_count,
                                         device.stream);
  });
  // Rows fill from their ends, which leaves each offset at its row's beginning.
  for_each_on_device(graph.arc_count, device.stream, [=] __device__(ArcIndex arc) {
    const ArcIndex place = fetch_add(offsets[from.arcs[arc].head()], ~ArcIndex{0}) - 1;
    arcs[place] = {tail_of_arc(from.offsets, vertices, arc), from.arcs[arc].weight()};
    if (positions != nullptr) {
      positions[place] = old_positions[arc];
    }
  });
  synchronize(device.stream);
  return result;
}

/// Cuts the arcs between rows into a few slices, the first starting at 0 and the last ending at m.
template <Weight W>
[[nodiscard]] std::vector<ArcIndex> slice_arcs(const DeviceCsr<W>& graph,
                                               const DeviceContext& device) {
  const ArcIndex length =
      smaller(larger(graph.arc_count / 4, ArcIndex{1} << 20), ArcIndex{1} << 27);
  std::vector<ArcIndex> cuts((graph.arc_count + length - 1) / length);
  const auto found = device.allocator->allocate<ArcIndex>(cuts.size());
  const ArcIndex* offsets = graph.offsets.get();
  const Vertex vertices = graph.vertex_count;
  ArcIndex* cut = found.get();
  for_each_on_device(cuts.size(), device.stream, [=] __device__(std::size_t i) {
    cut[i] = offsets[tail_of_arc(offsets, vertices, i * length)];
  });
  copy_async(cuts.data(), cut, cuts.size(), device.stream);
  synchronize(device.stream);
  cuts.push_back(graph.arc_count);
  return cuts;
}

template <Weight W>
struct LooseArc {
  /// Its tail while it is sorted, and then its head.
  Vertex vertex;
  /// Where in its slice it was.
  std::uint32_t origin;
  W weight;
};

/// Arcs of weight zero also go by head, so that the tree's walks over them are the same every time.
template <Weight W>
struct ByTailThenWeight {
  const PackedArc<W>* slice;

  __device__ bool operator()(const LooseArc<W>& a, const LooseArc<W>& b) const {
    if (a.vertex != b.vertex) {
      return a.vertex < b.vertex;
    }
    return a.weight < b.weight ||
           (b.weight == 0 && a.weight == 0 && slice[a.origin].head() < slice[b.origin].head());
  }
};

/// Puts the positions of a slice into the order of its sorted arcs.
template <Weight W>
void reorder_positions(ArcIndex* positions, const LooseArc<W>* sorted, ArcIndex count,
                       const DeviceContext& device) {
  const auto copy = upload<ArcIndex>({positions, count}, device);
  const ArcIndex* before = copy.get();
  for_each_on_device(count, device.stream,
                     [=] __device__(ArcIndex i) { positions[i] = before[sorted[i].origin]; });
  synchronize(device.stream);
}

/// Sorts each row by weight. One sort over many rows costs the same for a star as for a road, and
/// going slice by slice keeps its memory to a fraction of the graph's.
template <Weight W>
void sort_rows(const DeviceCsr<W>& graph, const DeviceContext& device) {
  const std::vector<ArcIndex> cuts = slice_arcs(graph, device);
  const ArcIndex* offsets = graph.offsets.get();
  const Vertex vertices = graph.vertex_count;
  for (std::size_t slice = 0; slice + 1 < cuts.size(); ++slice) {
    const ArcIndex first = cuts[slice];
    const ArcIndex count = cuts[slice + 1] - first;
    if (count == 0) {
      continue;
    }
    const auto buffer = device.allocator->allocate<LooseArc<W>>(count);
    LooseArc<W>* loose = buffer.get();
    PackedArc<W>* arcs = graph.arcs.get() + first;
    for_each_on_device(count, device.stream, [=] __device__(ArcIndex i) {
      loose[i] = {tail_of_arc(offsets, vertices, first + i), static_cast<std::uint32_t>(i),
                  arcs[i].weight()};
    });
    run_with_scratch(device, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceMergeSort::SortKeys(scratch, bytes, loose, count, ByTailThenWeight<W>{arcs},
                                            device.stream);
    });
    for_each_on_device(count, device.stream, [=] __device__(ArcIndex i) {
      loose[i].vertex = arcs[loose[i].origin].head();
    });
    for_each_on_device(count, device.stream, [=] __device__(ArcIndex i) {
      arcs[i] = {loose[i].vertex, loose[i].weight};
    });
    if (graph.positions) {
      reorder_positions(graph.positions.get() + first, loose, count, device);
    }
    synchronize(device.stream);
  }
}

}  // namespace gpusssp::detail::gpu
