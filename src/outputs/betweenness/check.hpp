#pragma once

// However its ties are shared, each pair sends its weight along paths as long as its distance. So
// betweenness must balance as loads do, and a vertex's must be what arrives there less what stays.

#include <vector>

#include "outputs/betweenness/sources.hpp"
#include "outputs/loads/check.hpp"

namespace gpusssp::detail {

/// `staying` gets what ends at each vertex.
template <Weight W, class DistancesFrom>
[[nodiscard]] FlowBalance balance_pairs(const Evidence<W>& evidence,
                                        const DistancesFrom& distances_from,
                                        std::vector<double>& staying) {
  const PathCounting& counting = evidence.query.counting;
  const Vertex vertex_count = evidence.reference.graph().vertex_count();
  const std::vector targets = brandes::weigh_targets(counting, vertex_count);
  const double factor = brandes::sampling_factor(evidence.query, vertex_count);
  const std::vector<LooseSum> zeros(vertex_count);
  FlowBalance balance{zeros, zeros};
  for (const Vertex source : brandes::choose_sources(evidence.query, vertex_count)) {
    const std::vector distances = distances_from(source);
    const double weight = counting.source_weights.empty() ? 1 : counting.source_weights[source];
    for (Vertex target = 0; target < vertex_count; ++target) {
      if (target != source && distances[target] != unreached<W>) {
        const double amount = factor * weight * (targets.empty() ? 1 : targets[target]);
        balance.add(source, target, amount);
        balance.cost.add(amount * static_cast<double>(distances[target]));
        staying[target] += amount;
      }
    }
  }
  balance.cost.add(-evidence.loads.turn_cost);
  return balance;
}

/// `distances_from(source)` gives the true ones.
template <Weight W, class DistancesFrom>
[[nodiscard]] Finding check_betweenness_by(const Evidence<W>& evidence,
                                           const DistancesFrom& distances_from) {
  const Graph<W>& graph = evidence.reference.graph();
  const ArcOrderView order = graph.arc_order()->view();
  const Loads& given = evidence.loads;
  const std::vector<double>& arcs = order.is_two_way ? given.each_way : given.arcs;
  require(arcs.size() == order.side_count() && given.vertices.size() == graph.vertex_count(),
          "checking betweenness needs that of each arc and each vertex");
  std::vector<double> staying(graph.vertex_count());
  if (Finding finding = check_balance(evidence, balance_pairs(evidence, distances_from, staying))) {
    return finding;
  }
  std::vector<LooseSum> passing(graph.vertex_count());
  ArcIndex slot = 0;
  for_each_arc(graph, [&](const Arc<W>& arc) {
    passing[evidence.reference.as_searched(arc.tail, arc.head).second].add(
        arcs[order.index_of(slot++, arcs.size())]);
  });
  for (Vertex vertex = 0; vertex < graph.vertex_count(); ++vertex) {
    passing[vertex].add(-staying[vertex]);
    if (!passing[vertex].is_near(given.vertices[vertex])) {
      return Difference{vertex, concat("its betweenness is ", given.vertices[vertex],
                                       ", but its arcs give ", passing[vertex].value)};
    }
  }
  return std::nullopt;
}

template <Weight W>
[[nodiscard]] Finding check_betweenness(const Evidence<W>& evidence) {
  return check_betweenness_by(evidence, [&](Vertex source) {
    return evidence.reference.distances_from(source, false, evidence.options);
  });
}

}  // namespace gpusssp::detail
