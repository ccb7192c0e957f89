// These read the GPU's free memory, so they need it to themselves.

#include <malloc.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <gpusssp/gpusssp.hpp>

#include "embedding/device_buffer.hpp"
#include "support/require_gpu.hpp"

namespace gpusssp {
namespace {

using test::free_device_memory;
using W = std::uint32_t;
constexpr std::size_t mebibyte = std::size_t{1} << 20;

std::size_t host_heap_bytes() {
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

TEST_CASE("a GPU that others have filled takes the estimates or throws, and leaks nothing",
          "[embedding][gpu]") {
  test::require_gpu();
  const auto graph =
      generate_graph<W>(GraphKind::uniform, {.vertex_count = 1 << 19, .directed = true});
  const SolverOptions options{.backend = Backend::gpu, .reverse = true};
  // This also loads the kernels, which stay.
  const std::uint64_t expected = Solver(graph, options).solve(0).summary.checksum;
  const std::size_t free_before = free_device_memory();

  // More room each time, until nothing is left on the host.
  int failures = 0;
  int spills = 0;
  for (std::size_t room = 32 * mebibyte;; room += 16 * mebibyte) {
    REQUIRE(room < free_before);
    const test::DeviceBuffer<std::byte> ballast(free_before - room);
    const std::size_t free = free_device_memory();
    try {
      Solver solver(graph, options);
      CHECK(solver.solve(0).summary.checksum == expected);
      if (solver.memory_notice().empty()) {
        break;
      }
      ++spills;
    } catch (const OutOfDeviceMemory& error) {
      ++failures;
      CHECK_THAT(error.what(), Catch::Matchers::Matches(".* [0-9]+ MiB needed, [0-9]+ MiB free.*"));
      CHECK(free_device_memory() == free);
    }
  }
  CHECK(failures > 0);
  CHECK(spills > 0);
  CHECK(free_device_memory() >= free_before);  // It may end with more free: 2 MiB on an H100.
}

TEST_CASE("a hierarchy that does not fit is skipped", "[embedding][gpu]") {
  test::require_gpu();
  const auto graph = generate_graph<W>(GraphKind::road, {.vertex_count = 1 << 20});
  const SolverOptions options{.backend = Backend::gpu, .hierarchy = Hierarchy::on};
  const std::uint64_t expected = Solver(graph, options).solve(0).summary.checksum;

  // More room each time, so that the failure moves through the stages of the build.
  int skipped = 0;
  for (std::size_t room = 16 * mebibyte;; room += 48 * mebibyte) {
    Solver solver(graph, options);
    REQUIRE(room < free_device_memory());
    const test::DeviceBuffer<std::byte> ballast(free_device_memory() - room);
    CHECK(solver.solve(0).summary.checksum == expected);
    if (solver.hierarchy().in_use) {
      break;
    }
    ++skipped;
  }
  CHECK(skipped > 0);
}

TEST_CASE("memory stays flat over 10,000 solves", "[embedding][gpu]") {
  test::require_gpu();
  const auto graph = generate_graph<W>(GraphKind::road, {.vertex_count = 1000});
  const Hierarchy hierarchy = GENERATE(Hierarchy::off, Hierarchy::on);
  Solver solver(graph, {.backend = Backend::gpu, .hierarchy = hierarchy});
  const auto sum_over_all_sources = [&] {
    std::uint64_t sum = 0;
    for (Vertex source = 0; source < graph.vertex_count(); ++source) {
      sum += source % 2 == 0 ? solver.solve(source, {.predecessors = true}).summary.checksum
                             : solver.route(source, 0).distance;
    }
    return sum;
  };
  const std::uint64_t expected = sum_over_all_sources();
  const std::size_t device_free = free_device_memory();
  const std::size_t device_peak = solver.peak_device_bytes();
  const std::size_t host_used = host_heap_bytes();

  for (int pass = 0; pass < 10; ++pass) {
    REQUIRE(sum_over_all_sources() == expected);
  }
  CHECK(free_device_memory() == device_free);
  CHECK(solver.peak_device_bytes() == device_peak);
  CHECK(host_heap_bytes() < host_used + (10'000 * 16));  // less than one allocation a solve
}

}  // namespace
}  // namespace gpusssp
