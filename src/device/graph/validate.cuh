#pragma once

// Checking arrays that the caller has on the device.

#include <cstddef>
#include <string>
#include <type_traits>

#include <cuda/std/limits>

#include <gpusssp/error.hpp>

#include "device/kernel/launching.cuh"
#include "device/kernel/team.cuh"
#include "graph/csr_arrays.hpp"

namespace gpusssp::detail::gpu {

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
  const std::size_t vertices = graph.vertex_count();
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

}  // namespace gpusssp::detail::gpu
