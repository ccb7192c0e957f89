// Needs 40 GB of host memory, so it runs only when asked for: embedding_tests [oversize]

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <utility>

#include <catch2/catch_test_macros.hpp>

#include <gpusssp/solver.hpp>
#include <gpusssp/verify.hpp>

#include "embedding/device_buffer.hpp"
#include "graph/build.hpp"
#include "support/parallel.hpp"
#include "support/require_gpu.hpp"

namespace gpusssp {
namespace {

using W = std::uint32_t;

/// Few vertices, as the optimality check follows the tree on one core.
constexpr unsigned vertex_bits = 22;
constexpr Vertex vertex_count = Vertex{1} << vertex_bits;
constexpr Vertex degree = 513;
constexpr ArcIndex arc_count = ArcIndex{vertex_count} * degree;
static_assert(arc_count > ArcIndex{1} << 31);

/// Permutes the vertices in its own way for each `slot`, by a Feistel network; or undoes that.
constexpr Vertex shuffle(Vertex vertex, Vertex slot, bool undo) {
  constexpr Vertex low_half = (Vertex{1} << (vertex_bits / 2)) - 1;
  constexpr Vertex rounds = 4;
  for (Vertex step = 0; step < rounds; ++step) {
    const Vertex round = undo ? rounds - 1 - step : step;
    const Vertex kept = round % 2 == 0 ? low_half : ~low_half;
    const std::uint64_t key = (std::uint64_t{(slot * rounds) + round} << 32) | (vertex & kept);
    const std::uint64_t mixed = key * 0x9E3779B97F4A7C15U;
    const std::uint64_t hash = (mixed ^ (mixed >> 29)) * 0xBF58476D1CE4E5B9U;
    vertex ^= static_cast<Vertex>(hash >> (64 - vertex_bits)) & ~kept;
  }
  return vertex;
}

/// Each slot of the rows is a random perfect matching, with weights from 1 to 255.
Graph<W> random_regular_graph() {
  detail::CsrBuffers<W> csr(vertex_count, arc_count);
  csr.offsets[0] = 0;
  constexpr Vertex share = 1 << 12;
  detail::parallel_for(vertex_count / share, 0, [&](std::size_t index) {
    for (auto tail = static_cast<Vertex>(index * share); tail / share == index; ++tail) {
      const ArcIndex row = ArcIndex{tail} * degree;
      csr.offsets[tail + 1] = row + degree;
      for (Vertex slot = 0; slot < degree; ++slot) {
        const Vertex place = shuffle(tail, slot, false);
        csr.heads[row + slot] = shuffle(place ^ 1U, slot, true);
        csr.weights[row + slot] = 1 + (place / 2 % 255);
      }
    }
  });
  return std::move(csr).into_graph();
}

TEST_CASE("a graph of more than 2^31 arcs within 8 GiB", "[.oversize]") {
  test::require_gpu();
  constexpr std::size_t budget = std::size_t{8} << 30;
  const Graph<W> graph = random_regular_graph();
  const std::size_t free_before = test::free_device_memory();
  Solver solver(graph, {.backend = Backend::gpu, .device_memory = budget});
  const Tree<W> tree = solver.solve(vertex_count - 1, {.predecessors = true});
  const std::size_t taken = free_before - test::free_device_memory();
  std::cout << solver.memory_notice() << "\nupload " << solver.info().upload_ms
            << " ms, preparation " << solver.info().prepare_ms << " ms, tree "
            << tree.statistics.solve_ms << " ms; peak " << (solver.peak_device_bytes() >> 20)
            << " MiB, and by the driver's count now " << (taken >> 20) << " MiB\n"
            << std::flush;

  CHECK(solver.peak_device_bytes() <= budget);
  CHECK(taken <= budget);
  CHECK(taken > budget * 3 / 4);  // The light arcs have filled the room.
  CHECK(tree.summary.reached == vertex_count);
  CHECK_FALSE(check_optimality(graph, tree));
}

}  // namespace
}  // namespace gpusssp
