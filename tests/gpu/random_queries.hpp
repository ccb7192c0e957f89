#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "gpu/engines.hpp"
#include "gpu/random_graphs.hpp"

namespace gpusssp::test {

enum class Ask : std::uint8_t { totals, tree, nearest, route, matrix };
inline constexpr int ask_count = 5;

/// Runs `count` random searches of one kind.
template <Weight W>
void check_queries(const CheckedEngine<W>& engine, RandomGraph<W>& random, Ask ask, bool cutoff,
                   std::size_t count) {
  std::vector<std::vector<Vertex>> sources(count);
  std::vector<std::vector<Vertex>> targets(count);
  std::vector<Search> searches;
  for (std::size_t i = 0; i < count; ++i) {
    sources[i] = random.vertices(random.below(2) == 0 ? 1 : 2 + random.below(40));
    targets[i] = random.vertices(ask == Ask::matrix ? 1 + random.below(5) : 0);
    targets[i].resize(ask == Ask::route ? 1 : targets[i].size(), random.vertex());
    searches.push_back({sources[i], targets[ask == Ask::matrix ? i / 2 : i]});
  }
  Request<W> request = ask == Ask::tree || ask == Ask::nearest ? whole_tree<W>() : Request<W>{};
  request.nearest_sources = ask == Ask::nearest;
  request.path = ask == Ask::route;
  if (cutoff) {
    // Exactly some vertex's distance, since the cutoff is inclusive.
    request.cutoff = engine.reference(sources[0]).distances[random.vertex()];
  }
  engine.check(searches, request);
}

}  // namespace gpusssp::test
