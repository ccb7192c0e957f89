#include <chrono>
#include <cstdint>
#include <limits>
#include <numeric>
#include <thread>
#include <vector>

#include <cuda_runtime_api.h>
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <gpusssp/gpusssp.hpp>

#include "embedding/device_buffer.hpp"
#include "support/require_gpu.hpp"

namespace gpusssp {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::MessageMatches;
using test::DeviceBuffer;

/// Sets `array` on `stream`, late enough that work on any other stream would miss it.
template <class T>
void copy_late(const DeviceBuffer<T>& array, const DeviceBuffer<T>& values, cudaStream_t stream) {
  const auto delay = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(300)); };
  REQUIRE(cudaLaunchHostFunc(stream, delay, nullptr) == cudaSuccess);
  REQUIRE(cudaMemcpyAsync(array.data(), values.data(), values.span().size_bytes(),
                          cudaMemcpyDefault, stream) == cudaSuccess);
}

TEMPLATE_TEST_CASE("device arrays go in and out on the caller's stream", "[embedding][gpu]",
                   std::uint32_t, std::uint64_t, float, double) {
  using W = TestType;
  test::require_gpu();
  const auto graph = generate_graph<W>(GraphKind::uniform,
                                       {.vertex_count = 3000, .edge_factor = 3, .directed = true});
  std::vector<Vertex> sources(40);
  std::iota(sources.begin(), sources.end(), 0);
  std::vector<Distance<W>> expected(sources.size() * graph.vertex_count());
  Solver(graph, {.backend = Backend::cpu}).solve_each_into(sources, {expected});

  const DeviceBuffer<ArcIndex> offsets(graph.offsets());
  const DeviceBuffer<Vertex> heads(graph.heads());
  const DeviceBuffer<W> true_weights(graph.weights());
  const DeviceBuffer<W> weights(std::vector<W>(graph.arc_count(), 1));
  const DeviceBuffer<Distance<W>> distances(expected.size());
  const DeviceBuffer<Distance<W>> zeros(std::vector<Distance<W>>(expected.size(), 0));
  const DeviceBuffer<Vertex> predecessors(graph.vertex_count());
  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  {
    copy_late(weights, true_weights, stream);
    Solver solver(DeviceGraphView<W>{offsets.span(), heads.span(), weights.span()},
                  {.stream = stream});
    copy_late(distances, zeros, stream);
    solver.solve_each_into(sources, {distances.span()});
    REQUIRE(cudaStreamQuery(stream) == cudaSuccess);
    CHECK(distances.download() == expected);

    std::vector<Distance<W>> on_host(graph.vertex_count());
    Tree<W> tree = solver.solve_into(7, {on_host, predecessors.span()});
    tree.distances = on_host;
    tree.predecessors = predecessors.download();
    CHECK_FALSE(check_optimality(graph, tree));
  }
  CHECK(cudaStreamDestroy(stream) == cudaSuccess);
}

Distance<float> solve_on_device(const std::vector<ArcIndex>& offsets,
                                const std::vector<Vertex>& heads,
                                const std::vector<float>& weights) {
  const DeviceBuffer<ArcIndex> device_offsets(offsets);
  const DeviceBuffer<Vertex> device_heads(heads);
  const DeviceBuffer<float> device_weights(weights);
  const DeviceGraphView<float> graph{device_offsets.span(), device_heads.span(),
                                     device_weights.span()};
  return Solver(graph).solve(0).summary.max_distance;
}

TEST_CASE("bad device arrays are refused by name", "[embedding][gpu]") {
  test::require_gpu();
  const auto refused = [](const char* fault, const std::vector<ArcIndex>& offsets,
                          const std::vector<Vertex>& heads, const std::vector<float>& weights) {
    CHECK_THROWS_MATCHES(solve_on_device(offsets, heads, weights), InputError,
                         MessageMatches(ContainsSubstring(fault)));
  };
  refused("offsets[0]", {1, 1, 2}, {1, 0}, {1, 1});
  refused("offsets[2]", {0, 9, 2}, {1, 0}, {1, 1});
  refused("offsets[2]", {0, 1, 3}, {1, 0}, {1, 1});
  refused("heads[1]", {0, 1, 2}, {1, 2}, {1, 1});
  refused("weights[1]", {0, 1, 2}, {1, 0}, {1, -1});
  refused("weights[0]", {0, 1, 2}, {1, 0}, {std::numeric_limits<float>::quiet_NaN(), 1});
  refused("weights[0]", {0, 1, 2}, {1, 0}, {unreached<float>, 1});

  const std::vector<ArcIndex> on_host{0, 0};
  CHECK_THROWS_MATCHES(Solver(DeviceGraphView<float>{on_host, {}, {}}), InputError,
                       MessageMatches(ContainsSubstring("not in the memory of GPU 0")));

  CHECK(solve_on_device({0, 1, 2}, {1, 0}, {4, 1}) == 4);
  CHECK(solve_on_device({0, 0}, {}, {}) == 0);
}

}  // namespace
}  // namespace gpusssp
