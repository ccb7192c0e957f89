#pragma once

// A graph's arcs by their sides, closed ones included, for what speaks of arcs that meet.

#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include <gpusssp/graph.hpp>

#include "graph/build.hpp"

namespace gpusssp::detail {

/// The numbers below a count, grouped by a key and rising within each group.
class Grouping {
 public:
  Grouping() = default;
  /// A number whose key is `group_count` or more is in no group.
  template <class KeyOf>
  Grouping(std::size_t group_count, std::size_t count, const KeyOf& key_of)
      : offsets_(group_count + 2) {
    for (std::size_t number = 0; number < count; ++number) {
      if (const std::size_t key = key_of(number); key < group_count) {
        ++offsets_[key + 2];
      }
    }
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    numbers_.resize(offsets_.back());
    for (std::size_t number = 0; number < count; ++number) {
      if (const std::size_t key = key_of(number); key < group_count) {
        numbers_[offsets_[key + 1]++] = number;
      }
    }
  }

  [[nodiscard]] std::span<const std::size_t> operator[](std::size_t key) const {
    return std::span(numbers_).subspan(offsets_[key], offsets_[key + 1] - offsets_[key]);
  }

 private:
  std::vector<std::size_t> offsets_;
  std::vector<std::size_t> numbers_;
};

struct Sides {
  /// With `reverse`, each arc is turned round, and keeps its side.
  template <Weight W>
  explicit Sides(const Graph<W>& graph, bool reverse = false)
      : vertex_count(graph.vertex_count()), tails(2 * graph.edge_count(), no_vertex), heads(tails) {
    const auto add = [&](Vertex tail, Vertex head, Side side) {
      tails[side] = reverse ? head : tail;
      heads[side] = reverse ? tail : head;
    };
    const ArcOrderView order = graph.arc_order()->view();
    ArcIndex slot = 0;
    for_each_arc(graph, [&](const Arc<W>& arc) { add(arc.tail, arc.head, order.side_of(slot++)); });
    for (const ClosedArc& arc : graph.arc_order()->closed) {
      add(arc.tail, arc.head, arc.side);
    }
    leaving = Grouping(vertex_count, count(), [&](Side side) { return tails[side]; });
  }

  [[nodiscard]] std::size_t count() const { return tails.size(); }
  [[nodiscard]] bool has(Side side) const { return side < count() && tails[side] != no_vertex; }
  /// Of an edge, whichever ways it leads.
  [[nodiscard]] VertexPair ends_of(ArcIndex edge) const {
    const Side side = side_at(edge);
    return has(side) ? VertexPair{tails[side], heads[side]}
                     : VertexPair{heads[side + 1], tails[side + 1]};
  }

  Vertex vertex_count;
  /// `no_vertex` for a way that an edge does not lead.
  std::vector<Vertex> tails;
  std::vector<Vertex> heads;
  Grouping leaving;
};

}  // namespace gpusssp::detail
