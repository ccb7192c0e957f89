// When the engine builds a hierarchy by itself. The work is far from every threshold, so these do
// not depend on the GPU's speed.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <stop_token>
#include <thread>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <gpusssp/error.hpp>

#include "gpu/engines.hpp"
#include "gpu/random_graphs.hpp"
#include "support/require_gpu.hpp"

namespace gpusssp::test {
namespace {

using W = std::uint32_t;

template <Weight T>
HierarchyInfo after_many_trees(const Graph<T>& graph, Hierarchy mode) {
  const auto searcher = make_searcher(graph, {}, false, mode);
  const Vertex source = 0;
  const std::vector<Search> searches(20'000, {{&source, 1}, {}});
  // The GPU may be shared, and a build then run out of time at first.
  for (int attempt = 0; attempt < (mode == Hierarchy::off ? 1 : 5) && !searcher->hierarchy().in_use;
       ++attempt) {
    searcher->run(searches, {}, [](const Answer<T>&) {});
  }
  return searcher->hierarchy();
}

TEST_CASE("Many searches get a hierarchy, unless it is off", "[gpu][dispatch]") {
  require_gpu();
  const auto graph = RandomGraph<W>(1, 10'000, Shape::grid, Weights::small).graph();
  CHECK(after_many_trees(graph, Hierarchy::automatic).in_use);
  CHECK(after_many_trees(graph, Hierarchy::off).build_ms == 0);

  const HierarchyInfo tenths = after_many_trees(
      RandomGraph<double>(1, 10'000, Shape::grid, Weights::small).graph(), Hierarchy::automatic);
  CHECK(tenths.in_use);
  CHECK(tenths.rounds_reals);
}

TEST_CASE("A search that crawls starts again on a hierarchy", "[gpu][dispatch]") {
  require_gpu();
  const auto weights = GENERATE(Weights::small, Weights::all_zero);
  const CheckedEngine engine(RandomGraph<W>(1, 500'000, Shape::path, weights).graph(), {}, false,
                             Hierarchy::automatic);
  // The GPU may be shared, and a build then run out of time at first.
  for (int attempt = 0; attempt < 4 && !engine.hierarchy().in_use; ++attempt) {
    engine.check(200'000);
  }
  CHECK(engine.hierarchy().in_use);
}

TEST_CASE("A dense random graph gets no hierarchy", "[gpu][dispatch]") {
  require_gpu();
  const CheckedEngine engine(RandomGraph<W>(1, 100'000, Shape::dense, Weights::all_equal).graph(),
                             {}, false, Hierarchy::on);
  engine.check(1);
  CHECK(engine.hierarchy().build_ms > 0);
  CHECK_FALSE(engine.hierarchy().in_use);
}

TEST_CASE("A stop request ends a build, and a later call builds again", "[gpu][dispatch][stop]") {
  require_gpu();
  const CheckedEngine engine(RandomGraph<W>(1, 1'000'000, Shape::grid, Weights::small).graph(), {},
                             false, Hierarchy::on);
  std::stop_source stop;
  Request<W> request;
  request.stop = stop.get_token();
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
    stop.request_stop();
  });
  CHECK_THROWS_AS(engine.check(0, request), Interrupted);
  CHECK_FALSE(engine.hierarchy().in_use);
  engine.check(0);
  CHECK(engine.hierarchy().in_use);
}

}  // namespace
}  // namespace gpusssp::test
