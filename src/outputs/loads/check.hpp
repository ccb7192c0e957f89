#pragma once

// Flow must be conserved at each vertex, pass no zone, and cost what shortest paths do.

#include <type_traits>
#include <utility>
#include <vector>

#include "graph/build.hpp"
#include "outputs/output.hpp"
#include "support/text.hpp"
#include "verify/loose_sum.hpp"
#include "verify/reference.hpp"

namespace gpusssp::detail {

/// What the demand asks for, less what the loads do about it.
struct FlowBalance {
  /// Per vertex: what ends there less what starts there, and what starts there.
  std::vector<LooseSum> ending;
  std::vector<LooseSum> starting;
  LooseSum cost{};
  std::vector<std::size_t> unserved{};

  void add(Vertex from, Vertex to, double amount) {
    ending[to].add(amount);
    ending[from].add(-amount);
    starting[from].add(amount);
  }
};

template <Weight W>
[[nodiscard]] FlowBalance balance_demand(const Evidence<W>& evidence) {
  const Query& query = evidence.query;
  const std::vector<LooseSum> zeros(evidence.reference.graph().vertex_count());
  FlowBalance balance{zeros, zeros};
  for (std::size_t pair = 0; pair < query.demand.size(); ++pair) {
    const double amount = query.demand[pair];
    if (const Distance<W> distance = evidence.answer.distances[pair]; distance == unreached<W>) {
      balance.unserved.insert(balance.unserved.end(), amount > 0 ? 1 : 0, pair);
    } else if (query.sources[pair] != query.targets[pair]) {
      balance.add(query.sources[pair], query.targets[pair], amount);
      balance.cost.add(amount * static_cast<double>(distance));
    }
  }
  return balance;
}

/// Holds the loads to what `balance` asks for.
template <Weight W>
[[nodiscard]] Finding check_balance(const Evidence<W>& evidence, FlowBalance balance) {
  const Reference<W>& reference = evidence.reference;
  const Graph<W>& graph = reference.graph();
  const ArcOrderView order = graph.arc_order()->view();
  const std::vector<double>& loads =
      order.is_two_way ? evidence.loads.each_way : evidence.loads.arcs;
  require(loads.size() == order.side_count(), "checking loads needs one for each arc");

  double cost = 0;
  ArcIndex slot = 0;
  Finding finding;
  for_each_arc(graph, [&](const Arc<W>& arc) {
    const double load = loads[order.index_of(slot++, loads.size())];
    if (!(load >= 0)) {
      finding = {arc.tail, concat("an arc from it has the load ", load)};
    }
    const auto [from, to] = reference.as_searched(arc.tail, arc.head);
    balance.add(from, to, -load);
    cost += load * static_cast<double>(arc.weight);
  });
  for (Vertex vertex = 0; !finding && vertex < graph.vertex_count(); ++vertex) {
    if (!balance.ending[vertex].is_near(0)) {
      finding = {vertex, concat("flow is not conserved, by ", balance.ending[vertex].value)};
    }
  }
  for (const Vertex zone : reference.zones()) {
    if (!finding && !balance.starting[zone].is_near(0)) {
      finding = {zone, "no path may pass it, but flow does"};
    }
  }
  // A distance in `float` was rounded at each arc of its path.
  if (!finding && !balance.cost.is_near(cost, std::is_same_v<W, float> ? 1e-4 : 1e-8)) {
    finding = {no_vertex,
               concat("the loads cost ", cost, ", but shortest paths cost ", balance.cost.value)};
  }
  if (!finding && evidence.loads.unserved != balance.unserved) {
    finding = {no_vertex, "the unserved demand is not that which has no path"};
  }
  return finding;
}

template <Weight W>
[[nodiscard]] Finding check_loads(const Evidence<W>& evidence) {
  require(evidence.query.pairing == Pairing::pairs, "checking loads needs pairs with their demand");
  return check_balance(evidence, balance_demand(evidence));
}

}  // namespace gpusssp::detail
