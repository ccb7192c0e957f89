#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <gpusssp/graph.hpp>
#include <gpusssp/query.hpp>

#include "engine/weight_faults.hpp"
#include "graph/checks.hpp"

namespace gpusssp::detail::cpu {

/// The graph's arcs under their own numbers, with the weights in force.
template <Weight W>
struct KeptArcs {
  std::vector<ArcIndex> offsets;
  std::vector<Vertex> heads;
  std::vector<W> weights;
  std::vector<std::uint8_t> closed;

  explicit KeptArcs(const Graph<W>& graph)
      : offsets(graph.offsets().begin(), graph.offsets().end()),
        heads(graph.heads().begin(), graph.heads().end()),
        weights(graph.weights().begin(), graph.weights().end()),
        closed(graph.arc_count()) {}

  [[nodiscard]] bool is_open(ArcIndex arc) const {
    return closed[arc] == 0 && is_valid_weight(weights[arc]);
  }

  /// Throws InputError for a bad position or weight.
  [[nodiscard]] KeptArcs updated(const NewWeights<W>& update) const {
    KeptArcs next = *this;
    const std::size_t count = std::max(update.weights.size(), update.closed.size());
    for (ArcIndex arc = 0; arc < heads.size(); ++arc) {
      const ArcIndex position = update.positions.empty() ? arc : update.positions[arc];
      if (count != 0 && position >= count) {
        refuse_position(arc, count);
      }
      next.closed[arc] = update.closed.empty() ? 0 : update.closed[position];
      next.weights[arc] = update.weights.empty() ? weights[arc] : update.weights[position];
      if constexpr (std::is_floating_point_v<W>) {
        if (!(next.weights[arc] >= 0)) {
          refuse_weight(position);
        }
      }
    }
    return next;
  }

  /// Gives each settled vertex the arc from its predecessor: of parallel ones the lightest, and of
  /// those the first. `entering` has an element for each vertex.
  void find_entering(std::span<const Vertex> settled, std::span<const Vertex> predecessors,
                     bool reverse, std::span<ArcIndex> entering) const {
    for (const Vertex vertex : settled) {
      entering[vertex] = no_arc;
    }
    for (const Vertex tail : settled) {
      for (ArcIndex arc = offsets[tail]; arc < offsets[tail + 1]; ++arc) {
        const Vertex from = reverse ? heads[arc] : tail;
        const Vertex to = reverse ? tail : heads[arc];
        if (predecessors[to] == from && is_open(arc) &&
            (entering[to] == no_arc || weights[arc] < weights[entering[to]])) {
          entering[to] = arc;
        }
      }
    }
  }
};

}  // namespace gpusssp::detail::cpu
