// How the engine treats the device and the thread that calls it.

#include <chrono>
#include <cstdint>
#include <stop_token>
#include <thread>
#include <vector>

#include <cuda.h>
#include <dlfcn.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <gpusssp/error.hpp>

#include "gpu/engines.hpp"
#include "gpu/random_graphs.hpp"
#include "gpu/random_queries.hpp"
#include "support/require_gpu.hpp"

namespace gpusssp::test {
namespace {

using W = std::uint32_t;

// The engine throws only if a kernel says that it stopped, so this fails without the poll.
TEST_CASE("A stop request ends a running search and leaves the engine usable", "[gpu][stop]") {
  require_gpu();
  const CheckedEngine engine(RandomGraph<W>(1, 3'000'000, Shape::path, Weights::small).graph());
  std::stop_source stop;
  Request<W> request;
  request.stop = stop.get_token();
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    stop.request_stop();
  });
  CHECK_THROWS_AS(engine.check(0, request), Interrupted);

  Request<W> nearby = whole_tree<W>();
  nearby.cutoff = 10'000;
  CHECK(engine.check(500, nearby).summary.reached > 1);
}

TEST_CASE("Searches that are paused for a watchdog lose nothing", "[gpu][pause]") {
  require_gpu();
  const bool batched = GENERATE(false, true);
  Tuning tuning = cramped(3);
  tuning.batching = batched ? Tuning::Batching::always : Tuning::Batching::never;
  tuning.launch_ms = 1e-6;
  for (std::uint64_t seed = 0; seed < std::uint64_t{shape_count} * weights_count; ++seed) {
    CAPTURE(batched, seed);
    RandomGraph<W> random(seed, 300);
    check_queries(CheckedEngine(random.graph(), tuning), random, static_cast<Ask>(seed % ask_count),
                  seed % 2 == 0, batched ? 8 : 1);
  }

  // Each pause costs a round, which rebuilds the heap.
  const auto path = RandomGraph<W>(1, 300, Shape::path, Weights::small).graph();
  Request<W> request = whole_tree<W>();
  request.delta = 0.5;
  const auto paused = CheckedEngine(path, tuning).check(0, request).statistics.rounds;
  tuning.launch_ms = 0;
  CHECK(paused > CheckedEngine(path, tuning).check(0, request).statistics.rounds);
}

TEST_CASE("A thread that had no CUDA context has none afterwards, nor in a callback",
          "[gpu][device]") {
  require_gpu();
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  REQUIRE(driver != nullptr);
  const auto get_current =
      reinterpret_cast<decltype(&cuCtxGetCurrent)>(dlsym(driver, "cuCtxGetCurrent"));
  std::vector<CUcontext> seen;
  const auto look = [&] { get_current(&seen.emplace_back()); };
  std::jthread([&] {
    auto searcher = make_searcher(RandomGraph<W>(1, 100, Shape::grid, Weights::small).graph());
    look();
    const Vertex source = 0;
    const Search search{{&source, 1}, {}};
    searcher->run({&search, 1}, whole_tree<W>(), [&](const Answer<W>&) { look(); });
    look();
    searcher.reset();
    look();
  }).join();
  CHECK(seen == std::vector<CUcontext>(4, nullptr));
}

TEST_CASE("A matrix with many targets keeps to a bounded buffer", "[gpu][device]") {
  require_gpu();
  RandomGraph<W> random(1, 64, Shape::grid, Weights::small);
  Tuning tuning;
  tuning.blocks = 2;
  tuning.batching = Tuning::Batching::always;
  const auto searcher = make_searcher(random.graph(), tuning);
  const Vertex source = 0;
  const std::vector<Vertex> targets = random.vertices(1 << 21);
  const std::vector<Search> searches(32, {{&source, 1}, targets});
  searcher->run(searches, {}, [](const Answer<W>&) {});
  CHECK(searcher->peak_device_bytes() < searches.size() * targets.size() * 8 / 4);
}

}  // namespace
}  // namespace gpusssp::test
