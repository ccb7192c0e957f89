#include "gpu/graph/topology.hpp"

#include <cstdint>
#include <string>
#include <type_traits>

#include <cuda/std/limits>

#include <gpusssp/error.hpp>

#include "gpu/runtime/launching.cuh"
#include "gpu/runtime/team.cuh"
#include "support/instantiate.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {
namespace {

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

void validate(const TopologyArrays& graph, const DeviceContext& device) {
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
}

template <Weight W>
void validate(std::span<const W> given, const DeviceContext& device) {
  if constexpr (std::is_floating_point_v<W>) {
    const W* weights = given.data();
    reject("weights", "is negative or not finite", given.size(), device,
           [=] __device__(std::size_t i) {
             return !(weights[i] >= 0 && weights[i] <= cuda::std::numeric_limits<W>::max());
           });
  }
}

}  // namespace

Topology::Topology(const TopologyArrays& arrays, const DeviceContext& device)
    : device_(device),
      given_on_device_(arrays.on_device),
      offsets_(on_device(arrays.offsets, own_offsets_)),
      heads_(on_device(arrays.heads, own_heads_)),
      positions_(on_device(arrays.positions, own_positions_)) {
  if (given_on_device_) {
    validate(arrays, device_);
  }
}

template <class T>
std::span<const T> Topology::on_device(std::span<const T> array, DeviceArray<T>& copy) {
  if (given_on_device_ || array.empty()) {
    return array;
  }
  const Stopwatch stopwatch;
  copy = upload(array, device_);
  synchronize(device_.stream);
  upload_ms_ += stopwatch.elapsed_ms();
  return {copy.get(), array.size()};
}

template <Weight W>
DeviceCsr<W> Topology::with_weights(std::span<const W> weights, bool keep_positions) {
  if (given_on_device_) {
    validate(weights, device_);
  }
  auto csr = DeviceCsr<W>::allocate(static_cast<Vertex>(offsets_.size() - 1), heads_.size(),
                                    keep_positions, device_);
  copy_async(csr.offsets.get(), offsets_.data(), offsets_.size(), device_.stream);

  DeviceArray<W> own_weights;
  const W* weight = on_device(weights, own_weights).data();
  const Vertex* head = heads_.data();
  const ArcIndex* position = positions_.empty() ? nullptr : positions_.data();
  PackedArc<W>* arcs = csr.arcs.get();
  ArcIndex* kept = csr.positions.get();
  for_each_on_device(csr.arc_count, device_.stream, [=] __device__(ArcIndex arc) {
    arcs[arc] = {head[arc], weight[arc]};
    if (kept != nullptr) {
      kept[arc] = position == nullptr ? arc : position[arc];
    }
  });
  synchronize(device_.stream);
  return csr;
}

#define GPUSSSP_INSTANTIATE(W) \
  template DeviceCsr<W> Topology::with_weights(std::span<const W>, bool);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
