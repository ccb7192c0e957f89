#include "gpu/graph/device_graph.hpp"

#include <cmath>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include <cuda/std/limits>

#include <gpusssp/error.hpp>

#include "gpu/graph/csr.cuh"
#include "gpu/graph/graph_profile.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {
namespace {

template <class T>
DeviceArray<T> upload(std::span<const T> from, const DeviceContext& device) {
  DeviceArray<T> array = device.allocator->allocate<T>(from.size());
  copy_async(array.get(), from.data(), from.size(), device.stream);
  return array;
}

/// Throws InputError naming the first index below `count` at which `is_wrong` holds.
template <class IsWrong>
void reject(const char* array, const char* fault, std::size_t count, const DeviceContext& device,
            IsWrong is_wrong) {
  const auto found = upload<std::size_t>({&count, 1}, device);
  std::size_t* first = found.get();
  for_each_on_device(count, device.stream, [=] __device__(std::size_t index) {
    if (is_wrong(index)) {
      fetch_min(*first, index);
    }
  });
  if (const std::size_t index = read_back(first, device.stream); index < count) {
    throw InputError(std::string(array) + "[" + std::to_string(index) + "] " + fault);
  }
}

template <Weight W>
void validate(const CsrArrays<W>& graph, const DeviceContext& device) {
  const std::size_t vertices = graph.offsets.size() - 1;
  const std::size_t arcs = graph.heads.size();
  const ArcIndex* offsets = graph.offsets.data();
  const Vertex* heads = graph.heads.data();
  reject("offsets", "is wrong: offsets must rise from 0 to the number of arcs", vertices + 1,
         device, [=] __device__(std::size_t i) {
           return (i == 0 ? offsets[i] != 0 : offsets[i] < offsets[i - 1]) ||
                  (i == vertices && offsets[i] != arcs);
         });
  reject("heads", "is not a vertex of the graph", arcs, device,
         [=] __device__(std::size_t i) { return heads[i] >= vertices; });
  if constexpr (std::is_floating_point_v<W>) {
    const W* weights = graph.weights.data();
    reject("weights", "is negative or not finite", arcs, device, [=] __device__(std::size_t i) {
      return !(weights[i] >= 0 && weights[i] <= cuda::std::numeric_limits<W>::max());
    });
  }
}

template <Weight W>
DeviceCsr<W> pack(const CsrArrays<W>& graph, const DeviceContext& device, double& upload_ms) {
  const Stopwatch stopwatch;
  const auto vertices = static_cast<Vertex>(graph.offsets.size() - 1);
  DeviceCsr<W> packed = allocate_csr<W>(vertices, graph.heads.size(), device);
  copy_async(packed.offsets.get(), graph.offsets.data(), graph.offsets.size(), device.stream);

  const auto uploaded_heads = graph.on_device ? nullptr : upload(graph.heads, device);
  const auto uploaded_weights = graph.on_device ? nullptr : upload(graph.weights, device);
  synchronize(device.stream);
  upload_ms = graph.on_device ? 0 : stopwatch.elapsed_ms();

  const Vertex* heads = graph.on_device ? graph.heads.data() : uploaded_heads.get();
  const W* weights = graph.on_device ? graph.weights.data() : uploaded_weights.get();
  PackedArc<W>* arcs = packed.arcs.get();
  for_each_on_device(packed.arc_count, device.stream,
                     [=] __device__(ArcIndex arc) { arcs[arc] = {heads[arc], weights[arc]}; });
  synchronize(device.stream);
  return packed;
}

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

/// How many rows have more than `length` arcs. It waits for the stream.
template <Weight W>
Vertex count_rows_beyond(ArcIndex length, const DeviceCsr<W>& graph, const DeviceContext& device) {
  const Vertex zero = 0;
  const auto counted = upload<Vertex>({&zero, 1}, device);
  Vertex* rows = counted.get();
  const ArcIndex* offsets = graph.offsets.get();
  for_each_on_device(graph.vertex_count, device.stream, [=] __device__(std::size_t vertex) {
    if (offsets[vertex + 1] - offsets[vertex] > length) {
      atomicAdd(rows, 1U);  // The compiler makes this one atomic for each warp.
    }
  });
  return read_back(rows, device.stream);
}

template <Weight W>
GraphSample sample(const DeviceCsr<W>& graph, const DeviceContext& device) {
  const ArcIndex arcs = graph.arc_count;
  const auto count = smaller<ArcIndex>(arcs, 8192);
  const CsrView<W> csr = graph.view();

  const auto sampled = device.allocator->allocate<double>(count);
  double* weights = sampled.get();
  for_each_on_device(count, device.stream, [=] __device__(std::size_t i) {
    // Steps of the golden ratio never fall in with the lengths of the rows.
    const std::uint64_t fraction = (i * 0x9E3779B97F4A7C15U) >> 40;
    weights[i] = static_cast<double>(csr.arcs[(fraction * arcs) >> 24].weight());
  });

  std::vector<double> on_host(count);
  copy_async(on_host.data(), weights, count, device.stream);
  const Vertex row_count = count_rows_beyond(0, graph, device);
  return {graph.vertex_count, arcs, row_count, std::move(on_host)};
}

}  // namespace

template <Weight W>
DeviceGraph<W>::DeviceGraph(const CsrArrays<W>& graph, const EngineOptions& options,
                            std::size_t reserved_bytes, const DeviceContext& device) {
  const std::size_t csr_bytes =
      graph.offsets.size_bytes() + (graph.heads.size() * sizeof(PackedArc<W>));
  const std::size_t leading_bytes = graph.offsets.size() * few_slots * sizeof(PackedArc<W>);
  // The arcs are there twice while they are packed or turned round.
  const bool twice = !graph.on_device || options.reverse;
  require_device_bytes(csr_bytes + larger(twice ? csr_bytes : 0, leading_bytes + reserved_bytes));

  if (graph.on_device) {
    validate(graph, device);
  }
  out_ = pack(graph, device, upload_ms_);
  if (options.reverse) {
    out_ = transpose(out_, device);
  }
  sort_rows(out_, device);
  profile_ = profile_graph(sample(out_, device), options.tuning);

  const auto has_room_for = [&](std::size_t bytes) {
    constexpr std::size_t margin_bytes = std::size_t{64} << 20;
    return free_device_bytes() > bytes + reserved_bytes + margin_bytes;
  };
  if (has_room_for(leading_bytes * many_slots / few_slots)) {
    leading_slots_ = choose_leading_slots(
        out_.vertex_count, count_rows_beyond(few_slots, out_, device), options.tuning);
  }
  leading_arcs_ = copy_leading_arcs(out_, leading_slots_, device);
  profile_.has_in_arcs = options.tuning.mechanisms.pulling &&
                         std::isfinite(profile_.light_weight) && has_room_for(csr_bytes);
  if (profile_.has_in_arcs) {
    in_ = transpose(out_, device);
  }
}

template class DeviceGraph<std::uint32_t>;
template class DeviceGraph<std::uint64_t>;
template class DeviceGraph<float>;
template class DeviceGraph<double>;

}  // namespace gpusssp::detail::gpu
