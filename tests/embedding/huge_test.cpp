// Needs an 80 GB GPU, so it runs only when asked for: embedding_tests [huge]

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <cuda_runtime_api.h>
#include <catch2/catch_test_macros.hpp>

#include <gpusssp/solver.hpp>

#include "embedding/device_buffer.hpp"
#include "support/require_gpu.hpp"

namespace gpusssp {
namespace {

using test::DeviceBuffer;
using W = std::uint32_t;

constexpr Vertex vertex_count = Vertex{1} << 22;
constexpr std::size_t degree = 1025;
constexpr ArcIndex arc_count = ArcIndex{vertex_count} * degree;
static_assert(arc_count > ArcIndex{1} << 32);

/// Repeats `pattern` over all of `array`, doubling it on the device.
void tile(std::span<std::uint32_t> array, std::span<const std::uint32_t> pattern) {
  REQUIRE(cudaMemcpy(array.data(), pattern.data(), pattern.size_bytes(), cudaMemcpyDefault) ==
          cudaSuccess);
  for (std::size_t done = pattern.size(); done < array.size(); done *= 2) {
    const std::span copy = array.subspan(done, std::min(done, array.size() - done));
    REQUIRE(cudaMemcpy(copy.data(), array.data(), copy.size_bytes(), cudaMemcpyDefault) ==
            cudaSuccess);
  }
}

/// Gives the arc in place `slot` of each vertex's row the value `value_of(vertex)`.
void set_column(std::span<std::uint32_t> array, std::size_t slot, const auto& value_of) {
  std::vector<std::uint32_t> values(vertex_count);
  for (Vertex vertex = 0; vertex < vertex_count; ++vertex) {
    values[vertex] = value_of(vertex);
  }
  const DeviceBuffer<std::uint32_t> column(values);
  constexpr std::size_t size = sizeof(std::uint32_t);
  REQUIRE(cudaMemcpy2D(&array[slot], degree * size, column.data(), size, size, vertex_count,
                       cudaMemcpyDefault) == cudaSuccess);
}

// A binary heap upside down, so that the rows beyond arc 2^32 are the top of the tree.
constexpr Vertex root = vertex_count - 1;

constexpr Vertex child(Vertex vertex, Vertex side) {
  const Vertex rank = (2 * (root - vertex)) + 1 + side;
  return rank < vertex_count ? root - rank : root;
}

constexpr Vertex parent(Vertex vertex) {
  return root - ((root - vertex - 1) / 2);
}

constexpr W weight_into(Vertex vertex) {
  return 1 + (vertex % 97);
}

/// The tree's arcs end the rows. All others weigh more than its longest path.
Solver<W> solver_for_hidden_tree() {
  std::vector<ArcIndex> starts(vertex_count + 1);
  for (std::size_t vertex = 0; vertex < starts.size(); ++vertex) {
    starts[vertex] = vertex * degree;
  }
  std::vector<std::uint32_t> decoy_heads(1'000'003);
  std::vector<std::uint32_t> decoy_weights(decoy_heads.size());
  for (std::uint32_t i = 0; i < decoy_heads.size(); ++i) {
    decoy_heads[i] = (i * 2'654'435'761U) % vertex_count;
    decoy_weights[i] = 10'000 + (i % 5003);
  }
  const DeviceBuffer<ArcIndex> offsets(starts);
  const DeviceBuffer<Vertex> heads(arc_count);
  const DeviceBuffer<W> weights(arc_count);
  tile(heads.span(), decoy_heads);
  tile(weights.span(), decoy_weights);
  for (const Vertex side : {0U, 1U}) {
    const std::size_t slot = degree - 1 - side;
    set_column(heads.span(), slot, [&](Vertex tail) { return child(tail, side); });
    set_column(weights.span(), slot, [&](Vertex tail) { return weight_into(child(tail, side)); });
  }
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  return Solver(DeviceGraphView<W>{offsets.span(), heads.span(), weights.span()});
}

TEST_CASE("a graph of more than 2^32 arcs", "[.huge]") {
  test::require_gpu();
  const Tree<W> tree = solver_for_hidden_tree().solve(root, {.predecessors = true});
  CHECK(tree.summary.reached == vertex_count);
  CHECK(tree.distances[root] == 0);
  std::size_t wrong_distances = 0;
  std::size_t wrong_predecessors = 0;
  for (Vertex vertex = 0; vertex < root; ++vertex) {
    const Distance<W> expected = tree.distances[parent(vertex)] + weight_into(vertex);
    wrong_distances += tree.distances[vertex] == expected ? 0 : 1;
    wrong_predecessors += tree.predecessors[vertex] == parent(vertex) ? 0 : 1;
  }
  CHECK(wrong_distances == 0);
  CHECK(wrong_predecessors == 0);
}

}  // namespace
}  // namespace gpusssp
