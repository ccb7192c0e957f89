#pragma once

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "outputs/output.hpp"
#include "query/arithmetic.hpp"
#include "verify/reference.hpp"

namespace gpusssp::detail {

template <Weight W>
[[nodiscard]] Finding check_entering_arcs(const Evidence<W>& evidence) {
  const Answer<W>& tree = evidence.answer;
  Reference<W>& reference = evidence.reference;
  require(!tree.predecessors.empty(), "checking a tree's arcs needs its predecessors");
  for (Vertex vertex = 0; vertex < tree.row_count; ++vertex) {
    const Vertex from = tree.predecessors[vertex];
    const auto is_tight = [&](ArcIndex slot) {
      return slot != no_arc && reference.slack().agree(extend<W>(tree.distances[from],
                                                                 reference.graph().weights()[slot]),
                                                       tree.distances[vertex]);
    };
    if (from == no_vertex ? tree.arcs[vertex] != no_arc
                          : !is_tight(reference.slot_of(tree.arcs[vertex], from, vertex))) {
      return Difference{vertex,
                        "its arc is not one that leads to it from its predecessor at its distance"};
    }
  }
  return std::nullopt;
}

/// A pair's source, or a target's nearest, must attain the distance by itself.
template <Weight W>
[[nodiscard]] Finding check_each_source(const Evidence<W>& evidence) {
  const Answer<W>& answer = evidence.answer;
  std::map<Vertex, std::pair<std::vector<Vertex>, std::vector<Distance<W>>>> by_source;
  for (std::size_t row = 0; row < answer.row_count; ++row) {
    if (const std::span own = evidence.sources_of(row); own.data() != answer.sources.data()) {
      by_source[own.front()].first.push_back(evidence.query.targets[row]);
      by_source[own.front()].second.push_back(answer.distances[row]);
    }
  }
  for (const auto& [source, rows] : by_source) {
    if (evidence.query.pairing != Pairing::pairs &&
        std::ranges::count(answer.sources, source) == 0) {
      return Difference{rows.first.front(), "its nearest source is no source"};
    }
    if (Finding finding = evidence.reference.check_distances({&source, 1}, rows.first, rows.second,
                                                             evidence.options)) {
      finding->source = source;
      return finding;
    }
  }
  return std::nullopt;
}

template <Weight W>
[[nodiscard]] Finding check_tree(const Evidence<W>& evidence) {
  const Query& query = evidence.query;
  const Answer<W>& answer = evidence.answer;
  if (query.betweenness) {
    return std::nullopt;  // Its answer has no rows.
  }
  require(answer.distances.size() == answer.row_count, "checking an answer needs its distances");
  if (answer.ranks != 0) {
    return std::nullopt;  // They form no tree.
  }
  if (!evidence.has_targets()) {
    const Finding finding = evidence.reference.check_tree(answer, evidence.options);
    return finding || !query.arcs ? finding : check_entering_arcs(evidence);
  }
  require(answer.row_count == query.targets.size(), "checking needs a row for each target");
  const Finding finding = query.pairing == Pairing::pairs ? std::nullopt
                                                          : evidence.reference.check_distances(
                                                                answer.sources, query.targets,
                                                                answer.distances, evidence.options);
  return finding ? finding : check_each_source(evidence);
}

}  // namespace gpusssp::detail
