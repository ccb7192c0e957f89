#pragma once

// The GPU engine, with a tuning of the test's choice, beside Boost.Graph's Dijkstra.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include <gpusssp/graph.hpp>

#include "graph/build.hpp"
#include "query/arithmetic.hpp"
#include "search/dijkstra/dijkstra.hpp"
#include "search/searcher.hpp"

#define GPUSSSP_WEIGHT_TYPES std::uint32_t, std::uint64_t, float, double

namespace gpusssp::test {

using detail::Request;
using detail::Search;
using detail::gpu::Searcher;
using detail::gpu::Tuning;

/// Buffers so small, and thresholds so low, that tiny graphs spill, sink, merge and rebuild.
inline Tuning cramped(std::uint32_t blocks) {
  Tuning tuning;
  tuning.blocks = blocks;
  tuning.hop_cycles = 0;
  tuning.crowded_hop_cycles = 0;
  tuning.free_rework = 0.01F;
  tuning.window_rank = 0.01F;
  tuning.crowded_work = 0.1F;
  tuning.crowded_turnover = 0.05F;
  tuning.sink_size = 0;
  tuning.sink_windows = 0;
  tuning.sink_scans = 0.02F;
  tuning.unmerged_levels = 2;
  tuning.heap_slack = 0;
  tuning.warp_arcs = 16;
  tuning.long_row_slack = 1;
  return tuning;
}

template <Weight W>
std::unique_ptr<Searcher<W>> make_searcher(
    const Graph<W>& graph, const Tuning& tuning = {}, bool reverse = false,
    Hierarchy hierarchy = Hierarchy::off, std::optional<std::size_t> device_memory = std::nullopt) {
  detail::gpu::SearcherOptions options;
  options.tuning = tuning;
  options.reverse = reverse;
  options.hierarchy = hierarchy;
  options.device_memory = device_memory;
  return std::make_unique<Searcher<W>>(
      detail::CsrArrays<W>{graph.offsets(), graph.heads(), graph.weights()}, options);
}

template <Weight W>
std::vector<Answer<W>> run(Searcher<W>& searcher, std::span<const Search> searches,
                           const Request<W>& request) {
  std::vector<Answer<W>> answers;
  searcher.run(searches, request,
               [&](Answer<W>&& answer) { answers.push_back(std::move(answer)); });
  return answers;
}

template <Weight W>
Tree<W> boost_tree(const detail::cpu::BoostNetwork<W>& network, std::span<const Vertex> sources,
                   std::optional<Distance<W>> cutoff) {
  Request<W> request;
  request.cutoff = cutoff;
  detail::cpu::Dijkstra<W> dijkstra(network.vertex_count());
  const auto& tree = dijkstra.run(network, {sources, {}}, request);
  return {{sources.begin(), sources.end()}, tree.distances, {}, {}, tree.summary(), {}};
}

template <Weight W>
Request<W> whole_tree() {
  Request<W> request;
  request.distances = true;
  request.predecessors = true;
  return request;
}

/// Checks whatever it is asked to run against Boost.
template <Weight W>
class CheckedEngine {
 public:
  explicit CheckedEngine(Graph<W> graph, const Tuning& tuning = {}, bool reverse = false,
                         Hierarchy hierarchy = Hierarchy::off,
                         std::optional<std::size_t> device_memory = std::nullopt)
      : graph_(std::move(graph)),
        reverse_(reverse),
        gpu_(make_searcher(graph_, tuning, reverse, hierarchy, device_memory)),
        boost_({graph_.offsets(), graph_.heads(), graph_.weights()}, reverse) {}

  // NOLINTBEGIN(modernize-use-nodiscard): most tests want the checks alone.
  std::vector<Answer<W>> check(std::span<const Search> searches, const Request<W>& request) const {
    auto answers = run(*gpu_, searches, request);
    REQUIRE(answers.size() == searches.size());
    for (std::size_t i = 0; i < searches.size(); ++i) {
      CAPTURE(i);
      const Tree<W> expected = reference(searches[i].sources, request.cutoff);
      if (searches[i].targets.empty()) {
        check_tree(answers[i], expected, request);
      } else {
        check_targets(answers[i], expected, searches[i].targets, request.path);
      }
    }
    return answers;
  }

  Answer<W> check(Vertex source, const Request<W>& request = whole_tree<W>()) const {
    const Search search{{&source, 1}, {}};
    return check({&search, 1}, request).front();
  }
  // NOLINTEND(modernize-use-nodiscard)

  [[nodiscard]] Searcher<W>& gpu() const { return *gpu_; }
  [[nodiscard]] HierarchyInfo hierarchy() const { return gpu_->hierarchy(); }

  [[nodiscard]] Tree<W> reference(std::span<const Vertex> sources,
                                  std::optional<Distance<W>> cutoff = std::nullopt) const {
    return boost_tree(boost_, sources, cutoff);
  }

 private:
  template <class Holds>
  [[nodiscard]] Vertex first_vertex_failing(Holds holds) const {
    for (Vertex v = 0; v < graph_.vertex_count(); ++v) {
      if (!holds(v)) {
        return v;
      }
    }
    return no_vertex;
  }

  static bool is_source(const Tree<W>& tree, Vertex vertex) {
    return std::ranges::find(tree.sources, vertex) != tree.sources.end();
  }

  /// The first vertex with a predecessor from which no tight arc leads to it.
  [[nodiscard]] Vertex first_loose_link(const std::vector<Distance<W>>& distances,
                                        const std::vector<Vertex>& predecessors) const {
    std::vector<bool> tight(distances.size());
    detail::for_each_arc(graph_, [&](const Arc<W>& arc) {
      const auto [tail, head] =
          reverse_ ? std::pair(arc.head, arc.tail) : std::pair(arc.tail, arc.head);
      if (predecessors[head] == tail && distances[head] != unreached<W> &&
          detail::extend<W>(distances[tail], arc.weight) == distances[head]) {
        tight[head] = true;
      }
    });
    return first_vertex_failing([&](Vertex v) { return predecessors[v] == no_vertex || tight[v]; });
  }

  /// Where each vertex's chain ends, by doubling. On a cycle that is a vertex with a predecessor.
  static std::vector<Vertex> roots_of(std::vector<Vertex> ancestors) {
    for (Vertex v = 0; v < ancestors.size(); ++v) {
      ancestors[v] = ancestors[v] == no_vertex ? v : ancestors[v];
    }
    for (std::size_t depth = 1; depth < ancestors.size(); depth *= 2) {
      for (Vertex& ancestor : ancestors) {
        ancestor = ancestors[ancestor];
      }
    }
    return ancestors;
  }

  void check_predecessors(const Tree<W>& tree, const Tree<W>& expected) const {
    REQUIRE(first_loose_link(expected.distances, tree.predecessors) == no_vertex);
    const std::vector<Vertex> roots = roots_of(tree.predecessors);
    const Vertex uprooted = first_vertex_failing([&](Vertex v) {
      const Vertex root = expected.reached(v) ? roots[v] : no_vertex;
      return (root == no_vertex || is_source(expected, root)) &&
             (!is_source(expected, v) || tree.predecessors[v] == no_vertex) &&
             (tree.nearest_sources.empty() || tree.nearest_sources[v] == root);
    });
    REQUIRE(uprooted == no_vertex);
  }

  void check_tree(const Tree<W>& tree, const Tree<W>& expected, const Request<W>& request) const {
    const std::size_t n = graph_.vertex_count();
    REQUIRE(tree.distances.size() == (request.distances ? n : 0));
    REQUIRE(tree.predecessors.size() == (request.predecessors ? n : 0));
    REQUIRE(tree.nearest_sources.size() == (request.nearest_sources ? n : 0));
    if (request.distances) {
      const Vertex wrong = first_vertex_failing(
          [&](Vertex v) { return tree.distances[v] == expected.distances[v]; });
      REQUIRE(wrong == no_vertex);
    }
    if (request.predecessors) {
      check_predecessors(tree, expected);
    }
    REQUIRE(tree.summary.reached == expected.summary.reached);
    REQUIRE(tree.summary.max_distance == expected.summary.max_distance);
    if constexpr (std::is_integral_v<W>) {
      REQUIRE(tree.summary.checksum == expected.summary.checksum);
    } else {
      REQUIRE_THAT(tree.summary.checksum,
                   Catch::Matchers::WithinRel(expected.summary.checksum, 1e-9));
    }
  }

  void check_targets(const Answer<W>& answer, const Tree<W>& expected,
                     std::span<const Vertex> targets, bool with_path) const {
    std::vector<Distance<W>> distances;
    for (const Vertex target : targets) {
      distances.push_back(expected.distances[target]);
    }
    REQUIRE(answer.distances == distances);

    const std::vector<Vertex>& path = answer.paths.vertices;
    REQUIRE(path.empty() == !(with_path && expected.reached(targets[0])));
    if (!path.empty()) {
      REQUIRE(is_source(expected, path.front()));
      REQUIRE(path.back() == targets[0]);
      std::vector<Vertex> predecessors(graph_.vertex_count(), no_vertex);
      for (std::size_t i = 1; i < path.size(); ++i) {
        predecessors[path[i]] = path[i - 1];
      }
      REQUIRE(first_loose_link(expected.distances, predecessors) == no_vertex);
    }
  }

  Graph<W> graph_;
  bool reverse_;
  std::unique_ptr<Searcher<W>> gpu_;
  detail::cpu::BoostNetwork<W> boost_;
};

}  // namespace gpusssp::test
