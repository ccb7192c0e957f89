#pragma once

// The short forms' results, as the answers that a verifier takes.

#include <optional>
#include <span>

#include <gpusssp/verify.hpp>

namespace gpusssp::test {

template <Weight W>
std::optional<Difference> verify_tree(Verifier<W>& verifier, const Tree<W>& tree,
                                      const SolveOptions<W>& options = {}) {
  Answer<W> answer;
  static_cast<Tree<W>&>(answer) = tree;
  answer.row_count = tree.distances.size();
  return verifier.check({.sources = tree.sources, .pairing = Pairing::nearest}, answer, options);
}

template <Weight W>
std::optional<Difference> verify_tree(const Graph<W>& graph, const Tree<W>& tree,
                                      const SolveOptions<W>& options = {}) {
  Verifier<W> verifier(graph);
  return verify_tree(verifier, tree, options);
}

template <Weight W>
std::optional<Difference> verify_route(Verifier<W>& verifier, std::span<const Vertex> sources,
                                       Vertex target, const Route<W>& route,
                                       const SolveOptions<W>& options = {}) {
  Answer<W> answer;
  answer.sources.assign(sources.begin(), sources.end());
  answer.row_count = 1;
  answer.distances = {route.distance};
  answer.paths = {{0, route.path.size()}, route.path, {}};
  return verifier.check(
      {.sources = sources, .targets = {&target, 1}, .pairing = Pairing::nearest, .paths = true},
      answer, options);
}

}  // namespace gpusssp::test
