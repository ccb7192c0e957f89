// With integer weights every search, on either backend, breaks ties by the rule of docs/engine.md.

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include <gpusssp/gpusssp.hpp>

#include "gpu/random_graphs.hpp"
#include "graph/build.hpp"
#include "support/backends.hpp"

namespace gpusssp::test {
namespace {

using W = std::uint32_t;

/// The rule, written out from the distances.
class TieRule {
 public:
  TieRule(const Graph<W>& graph, const SolverOptions& options, const Tree<W>& tree)
      : predecessors(graph.vertex_count(), no_vertex),
        zones_(options.no_through),
        distances_(tree.distances),
        levels_(graph.vertex_count(), unlinked) {
    for (const Vertex source : tree.sources) {
      levels_[source] = 0;
    }
    detail::for_each_arc(graph, [&](Arc<W> arc) {
      arc = options.reverse ? Arc<W>{arc.head, arc.tail, arc.weight} : arc;
      if (tree.reached(arc.tail) && distances_[arc.tail] + arc.weight == distances_[arc.head] &&
          levels_[arc.head] != 0 && (levels_[arc.tail] == 0 || !is_zone(arc.tail))) {
        tight_.push_back(arc);
      }
    });
    link(0, [](const Arc<W>& arc) { return arc.weight > 0; });
    while (link(depth + 1, [&](const Arc<W>& arc) { return levels_[arc.tail] == depth; })) {
      ++depth;
    }
  }

  [[nodiscard]] std::vector<Vertex> path_to(Vertex target) const {
    std::vector<Vertex> path;
    for (Vertex vertex = target; vertex != no_vertex && distances_[vertex] != unreached<W>;
         vertex = predecessors[vertex]) {
      path.insert(path.begin(), vertex);
    }
    return path;
  }

  std::vector<Vertex> predecessors;
  /// The most arcs of weight zero in a row.
  unsigned depth = 0;

 private:
  static constexpr unsigned unlinked = ~0U;

  [[nodiscard]] bool is_zone(Vertex vertex) const { return std::ranges::count(zones_, vertex) > 0; }

  template <class Takes>
  bool link(unsigned level, const Takes& takes) {
    std::map<Vertex, std::tuple<Distance<W>, bool, Vertex>> best;
    for (const Arc<W>& arc : tight_) {
      if (levels_[arc.head] == unlinked && takes(arc)) {
        const std::tuple offer(distances_[arc.tail], is_zone(arc.tail), arc.tail);
        auto& held = best.try_emplace(arc.head, offer).first->second;
        held = std::min(held, offer);
      }
    }
    for (const auto& [head, offer] : best) {
      levels_[head] = level;
      predecessors[head] = std::get<2>(offer);
    }
    return !best.empty();
  }

  std::vector<Vertex> zones_;
  std::vector<Distance<W>> distances_;
  std::vector<unsigned> levels_;
  std::vector<Arc<W>> tight_;
};

constexpr unsigned most_flat_levels = 32;

/// The same random shape with weights that tie often.
Graph<W> with_few_weights(RandomGraph<W>& random, W least) {
  const Graph<W> shape = random.graph();
  Edges<W> edges = shape.edges();
  std::ranges::generate(edges.weights, [&] { return least + static_cast<W>(random.below(4)); });
  return Graph<W>::from_edges(shape.vertex_count(), edges.view());
}

void check_paths(const Answer<W>& answer, const TieRule& rule, std::span<const Vertex> targets) {
  for (std::size_t row = 0; row < targets.size() && rule.depth <= most_flat_levels; ++row) {
    const std::span path = answer.paths.vertices_of(row);
    REQUIRE(std::vector(path.begin(), path.end()) == rule.path_to(targets[row]));
  }
}

void check_ties(std::uint64_t seed, Backend backend, Vertex vertex_count) {
  RandomGraph<W> random(seed, vertex_count, static_cast<Shape>(seed % shape_count), Weights::small);
  const Graph<W> graph = with_few_weights(random, seed % 4 == 0 ? 0 : 1);
  const SolverOptions options{.backend = backend,
                              .reverse = random.below(2) == 0,
                              .hierarchy = seed % 5 < 3 ? Hierarchy::on : Hierarchy::off,
                              .keep_arcs = true,
                              .no_through = random.vertices(random.below(3) == 0 ? 6 : 0)};
  Solver solver(graph, options);
  SolverOptions on_cpu = options;
  on_cpu.backend = Backend::cpu;
  Solver plain(graph, on_cpu);
  const auto rule_for = [&](std::span<const Vertex> sources) {
    return TieRule(graph, options, plain.solve_nearest(sources));
  };
  // A fixed delta rules out local searches.
  SolveOptions<W> how;
  how.delta = random.below(2) == 0 ? std::nullopt : std::optional(5.0);

  const std::vector sources = random.vertices(9);
  const std::vector targets = random.vertices(random.below(2) == 0 ? 2 : 7);
  const TieRule nearest = rule_for(sources);
  if (nearest.depth > most_flat_levels) {
    return;
  }
  REQUIRE(solver.solve_nearest(sources, {.predecessors = true}).predecessors ==
          nearest.predecessors);
  check_paths(solver.ask_one({sources, targets, Pairing::nearest, false, true}, how), nearest,
              targets);
  REQUIRE(solver.route_nearest(sources, targets[0]).path == nearest.path_to(targets[0]));

  std::vector<double> lengths(graph.edge_count());
  std::ranges::generate(lengths, [&] { return 1 / static_cast<double>(1 + random.below(99)); });
  const std::vector<double> demand(sources.size() * targets.size(), 0.1);
  const Query query{.sources = sources,
                    .targets = targets,
                    .paths = true,
                    .arcs = true,
                    .sums = {lengths},
                    .demand = demand};
  std::vector<Answer<W>> expected;
  const Loads loads = plain.ask(query, [&](const Answer<W>& each) { expected.push_back(each); });
  bool is_shallow = true;
  auto next = expected.begin();
  const auto compare = [&](const Answer<W>& answer) {
    const TieRule rule = rule_for(answer.sources);
    is_shallow = is_shallow && rule.depth <= most_flat_levels;
    check_paths(answer, rule, targets);
    REQUIRE((!is_shallow || (answer.paths.arcs == next->paths.arcs && answer.sums == next->sums)));
    ++next;
  };
  const bool are_equal = solver.ask(query, compare, how).arcs == loads.arcs;
  REQUIRE((are_equal || !is_shallow));
}

}  // namespace

BACKEND_TEST_CASE("predecessors, paths, sums and loads follow one tie rule", "[ties]") {
  const std::uint64_t count = backend == Backend::gpu ? 270 : 36;
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    CAPTURE(seed);
    // Only the larger ones have more of a hierarchy than its core.
    check_ties(seed, backend, backend == Backend::gpu && seed % 2 == 1 ? 2600 : 120);
  }
}

TEST_CASE("small graphs take every way to a forest", "[ties][gpu][sanitize]") {
  require_gpu();
  for (const std::uint64_t seed : {5, 14, 23, 32, 68}) {
    check_ties(seed, Backend::gpu, 64);
  }
}

}  // namespace gpusssp::test
