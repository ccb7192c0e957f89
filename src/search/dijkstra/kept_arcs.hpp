#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <gpusssp/query.hpp>

#include "graph/network.hpp"
#include "graph/weight_update.hpp"

namespace gpusssp::detail::cpu {

/// Every arc of the input, with the weights in force.
template <Weight W>
struct KeptArcs {
  std::vector<ArcIndex> offsets;
  std::vector<Vertex> heads;
  std::vector<W> weights;
  std::vector<std::uint8_t> closures;
  std::vector<Side> sides;
  /// It refers to `sides`.
  ArcOrderView order;

  explicit KeptArcs(const AllArcs<W>& arcs)
      : offsets(arcs.csr.offsets.begin(), arcs.csr.offsets.end()),
        heads(arcs.csr.heads.begin(), arcs.csr.heads.end()),
        weights(arcs.csr.weights.begin(), arcs.csr.weights.end()),
        closures(arcs.closures),
        order(arcs.order) {
    closures.resize(heads.size());
    if (order.sides != nullptr) {
      sides.assign(order.sides, order.sides + heads.size());
      order.sides = sides.data();
    }
  }
  KeptArcs(const KeptArcs&) = delete;
  KeptArcs& operator=(const KeptArcs&) = delete;

  /// The new weights hold once `take(arcs, closures)` has returned; if anything throws, the old do.
  template <class Take>
  void set_weights(const NewWeights<W>& given, const Take& take) {
    const WeightUpdate<W> update{{given.weights.data(), given.weights.size()},
                                 {given.closed.data(), given.closed.size()},
                                 {given.infinite.data(), given.infinite.size()}};
    std::vector next_weights = weights;
    std::vector next_closures = closures;
    for (ArcIndex arc = 0; arc < heads.size(); ++arc) {
      if (!update.apply(order, arc, next_weights[arc], next_closures[arc])) {
        refuse_weight(order.position_of(arc));
      }
    }
    take(CsrArrays<W>{offsets, heads, next_weights}, next_closures);
    weights = std::move(next_weights);
    closures = std::move(next_closures);
  }

  /// Gives each settled vertex the slot of the arc from its predecessor. `entering` has an element
  /// for each vertex.
  void find_entering(std::span<const Vertex> settled, std::span<const Vertex> predecessors,
                     bool reverse, std::span<ArcIndex> entering) const {
    for (const Vertex vertex : settled) {
      entering[vertex] = no_arc;
    }
    for (const Vertex tail : settled) {
      for (ArcIndex arc = offsets[tail]; arc < offsets[tail + 1]; ++arc) {
        const Vertex from = reverse ? heads[arc] : tail;
        const Vertex to = reverse ? tail : heads[arc];
        if (predecessors[to] == from && closures[arc] == 0 &&
            order.prefers(arc, entering[to], weights.data())) {
          entering[to] = arc;
        }
      }
    }
  }
};

}  // namespace gpusssp::detail::cpu
