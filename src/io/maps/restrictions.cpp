// From a relation's ways and nodes to the arcs that it speaks of.

#include <algorithm>
#include <optional>
#include <set>

#include "io/maps/map_turns.hpp"

namespace gpusssp::detail::io {
namespace {

using Row = std::vector<Side>;

class Tracer {
 public:
  Tracer(const Streets& streets, const Sides& sides) : streets_(streets), sides_(sides) {}

  /// The arcs from one way over the relation's `via` to another, if there is exactly one such row.
  [[nodiscard]] std::optional<Row> trace(const Extract::Relation& relation, OsmId from,
                                         OsmId to) const {
    const std::set via(relation.via_ways.begin(), relation.via_ways.end());
    std::vector<Row> rows;
    for (const Side side : sides_of(from)) {
      const OsmId node = streets_.node_ids[sides_.heads[side]];
      if (via.empty() && relation.via_nodes != std::vector{node}) {
        continue;
      }
      Row row{side};
      if (follow(via, to, row)) {
        for (const Side last : onward(row.back(), {to}, via.empty())) {
          rows.emplace_back(row).push_back(last);
        }
      }
    }
    return rows.size() == 1 ? std::optional(rows.front()) : std::nullopt;
  }

 private:
  [[nodiscard]] OsmId way_of(Side side) const { return streets_.ways[side / 2]->id; }

  [[nodiscard]] Row sides_of(OsmId way) const {
    Row sides;
    for (const auto& edge : std::ranges::equal_range(streets_.ways, way, {}, &Extract::Way::id)) {
      for (const bool is_backward : {false, true}) {
        if (const Side side = side_at(&edge - streets_.ways.data(), is_backward);
            sides_.has(side)) {
          sides.push_back(side);
        }
      }
    }
    return sides;
  }

  /// The arcs of these ways that may come after `side`.
  [[nodiscard]] Row onward(Side side, const std::set<OsmId>& ways, bool may_turn_back) const {
    Row found;
    for (const Side next : sides_.leaving[sides_.heads[side]]) {
      if (ways.contains(way_of(next)) && (may_turn_back || next != (side ^ 1))) {
        found.push_back(next);
      }
    }
    return found;
  }

  /// Extends the row over all the `via` ways, in whatever order they are listed, until `to` leaves.
  [[nodiscard]] bool follow(const std::set<OsmId>& via, OsmId to, Row& row) const {
    for (std::set ahead = via; !ahead.empty() || onward(row.back(), {to}, via.empty()).empty();) {
      Row next = onward(row.back(), ahead, false);
      if (next.empty() && row.size() > 1) {
        next = onward(row.back(), {way_of(row.back())}, false);
      }
      if (next.size() != 1 || std::ranges::count(row, next.front()) > 0) {
        return false;
      }
      row.push_back(next.front());
      ahead.erase(way_of(row.back()));
    }
    return true;
  }

  const Streets& streets_;
  const Sides& sides_;
};

}  // namespace

std::vector<Restriction> find_restrictions(std::span<const Extract::Relation> relations,
                                           const Streets& streets, const Sides& sides,
                                           MapFacts& facts) {
  const Tracer tracer(streets, sides);
  std::vector<Restriction> restrictions;
  for (const Extract::Relation& relation : relations) {
    const std::size_t before = restrictions.size();
    const bool is_only = relation.rule == Rule::only;
    // `no_entry` has several ways from, and `no_exit` several to.
    for (const OsmId from : relation.from) {
      for (const OsmId to : relation.to) {
        // An `only_*` leaves no choice at any junction along its ways.
        for (Row row = tracer.trace(relation, from, to).value_or(Row()); row.size() > 1;
             row.resize(is_only ? row.size() - 1 : 0)) {
          restrictions.push_back({row, is_only});
        }
      }
    }
    ++(restrictions.size() > before ? facts.restrictions : facts.left_out.broken_restrictions);
  }
  return restrictions;
}

}  // namespace gpusssp::detail::io
