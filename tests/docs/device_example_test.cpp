#include <cstddef>
#include <vector>

#include <cuda_runtime_api.h>
#include <catch2/catch_test_macros.hpp>

#include <gpusssp/gpusssp.hpp>

#include "embedding/device_buffer.hpp"
#include "support/require_gpu.hpp"

namespace gpusssp::test {

TEST_CASE("the docs' graph in device memory", "[docs][gpu]") {
  require_gpu();
  const std::size_t n = 3;
  const std::size_t m = 2;
  const DeviceBuffer<ArcIndex> offset_buffer(std::vector<ArcIndex>{0, 1, 2, 2});
  const DeviceBuffer<Vertex> head_buffer(std::vector<Vertex>{1, 2});
  const DeviceBuffer<float> weight_buffer(std::vector<float>{1.5, 2});
  const DeviceBuffer<float> distance_buffer(n);
  const DeviceBuffer<Vertex> predecessor_buffer(n);
  const ArcIndex* offsets = offset_buffer.data();
  const Vertex* heads = head_buffer.data();
  const float* weights = weight_buffer.data();
  float* distances = distance_buffer.data();
  Vertex* predecessors = predecessor_buffer.data();
  cudaStream_t stream = nullptr;
#include "examples/library_8.inc"
  CHECK(distance_buffer.download() == std::vector<float>{0, 1.5, 3.5});
  CHECK(predecessor_buffer.download() == std::vector<Vertex>{no_vertex, 0, 1});
}

}  // namespace gpusssp::test
