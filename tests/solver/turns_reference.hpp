#pragma once

// Random towns with every kind of turn rule and place, and a search through them that knows nothing
// of states: it remembers the last arcs of each path, and reads all the rules at each step.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <map>
#include <random>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include <gpusssp/graph.hpp>

namespace gpusssp::test {

inline constexpr double no_way = std::numeric_limits<double>::infinity();

/// All weights are multiples of 8 and all fractions eighths, so every sum is exact in every type.
struct Town {
  /// The kinds of rules that it has are the lowest bits of the seed.
  explicit Town(unsigned seed) : random(seed), vertex_count(3 + below(8)) {
    for (unsigned count = vertex_count + below(10); count > 0; --count) {
      add_street();
    }
    for (unsigned count = (seed & 1U) * below(30); count > 0; --count) {
      const std::vector row = walk(2);
      if (row.size() == 2) {
        turns.costs.push_back({row[0], row[1], below(4) == 0 ? no_way : below(40)});
      }
    }
    for (unsigned count = (seed & 2U) * below(6); count > 0; --count) {
      if (std::vector row = walk(2 + below(3)); row.size() > 1) {
        turns.restrictions.push_back({std::move(row), below(3) == 0});
      }
    }
    for (unsigned count = (seed & 4U) * below(3); count > 0; --count) {
      turns.destination_only.push_back(walk(1).front());
    }
    zone_count = (seed & 8U) == 0 ? 0 : below(3);
    for (unsigned count = 8; count > 0; --count) {
      const bool is_neighbour = !places.empty() && below(2) == 0;
      places.push_back({is_neighbour ? places.back().edge : below(tails.size()), below(9) / 8.0});
    }
    reweigh();
  }

  unsigned below(std::size_t bound) { return static_cast<unsigned>(random() % bound); }

  void reweigh() {
    weights.resize(2 * tails.size());
    lengths.resize(weights.size());
    std::ranges::generate(weights, [&] { return below(12) == 0 ? no_way : 8.0 * below(6); });
    std::ranges::generate(lengths, [&] { return 8.0 * below(100); });
  }

  template <Weight W>
  [[nodiscard]] Edges<W> edges() const {
    Edges<W> edges{tails, heads, {}, ways, {}};
    for (const double weight : weights) {
      edges.weights.push_back(static_cast<W>(weight == no_way ? 0 : weight));
      edges.infinite.push_back(weight == no_way ? 1 : 0);
    }
    return edges;
  }

  template <Weight W>
  [[nodiscard]] Graph<W> graph() const {
    Geometry geometry{std::vector<Place>(vertex_count), {0}};
    for (std::size_t edge = 0; edge < tails.size(); ++edge) {
      const auto x = static_cast<double>(originals[edge]);
      geometry.bends.push_back({x, originals[edge] == edge ? 0.0 : 1.0});
      geometry.bends.push_back({x, originals[edge] == edge ? 1.0 : 0.0});
      geometry.bend_offsets.push_back(geometry.bends.size());
    }
    return Graph<W>::from_edges(vertex_count, edges<W>().view())
        .with_zones(zone_count)
        .with_turns(turns)
        .with_geometry(std::move(geometry));
  }

  [[nodiscard]] bool has(Side side) const {
    return ways[side / 2] != (side % 2 == 0 ? Ways::backward : Ways::forward);
  }
  [[nodiscard]] Vertex tail_of(Side side) const {
    return (side % 2 == 0 ? tails : heads)[side / 2];
  }
  [[nodiscard]] Vertex head_of(Side side) const { return tail_of(side ^ 1U); }

  /// Of a vertex, or of a place that is at one.
  [[nodiscard]] Vertex vertex_at(Vertex id) const {
    if (id < vertex_count) {
      return id;
    }
    const Landing& place = places[id - vertex_count];
    const Vertex end = (place.fraction == 0 ? tails : heads)[place.edge];
    return place.fraction == 0 || place.fraction == 1 ? end : no_vertex;
  }

  /// How far along the side a source or target lies, or NaN if not on it.
  [[nodiscard]] double fraction_on(Side side, Vertex id, bool is_target) const {
    if (vertex_at(id) != no_vertex) {
      return vertex_at(id) == (is_target ? head_of(side) : tail_of(side))
                 ? static_cast<double>(is_target)
                 : NAN;
    }
    const Landing& place = places[id - vertex_count];
    const bool is_against = (side % 2 != 0) != (side / 2 != place.edge);
    if (originals[side / 2] != originals[place.edge]) {
      return NAN;
    }
    return is_against ? 1 - place.fraction : place.fraction;
  }

  [[nodiscard]] bool coincide(Vertex one, Vertex other) const {
    if (vertex_at(one) != no_vertex || vertex_at(other) != no_vertex) {
      return vertex_at(one) == vertex_at(other);
    }
    const Side side = 2 * places[one - vertex_count].edge;
    return fraction_on(side, one, false) == fraction_on(side, other, true);
  }

  /// What the rules keep in mind of a path.
  struct Past {
    std::vector<Side> sides{};
    /// 0 before the first arc for through traffic, 1 on those, and 2 after them.
    int phase = 0;

    friend auto operator<=>(const Past&, const Past&) = default;
  };

  /// Goes on by the side, and gives what the turn costs.
  [[nodiscard]] double turn(Past& past, Side side) const {
    const bool is_local = std::ranges::count(turns.destination_only, side) > 0;
    if (!has(side) || weights[side] == no_way || (past.phase == 2 && !is_local) ||
        (!past.sides.empty() &&
         (head_of(past.sides.back()) != tail_of(side) || tail_of(side) < zone_count))) {
      return no_way;
    }
    double cost = 0;
    for (const TurnCost& rule : turns.costs) {
      cost +=
          !past.sides.empty() && rule.from == past.sides.back() && rule.to == side ? rule.cost : 0;
    }
    std::map<std::size_t, bool> is_allowed;
    for (const auto& [row, is_only] : turns.restrictions) {
      if (row.size() <= past.sides.size() + 1 &&
          std::equal(row.rbegin() + 1, row.rend(), past.sides.rbegin())) {
        cost += !is_only && row.back() == side ? no_way : 0;
        if (is_only) {
          is_allowed[row.size()] |= row.back() == side;
        }
      }
    }
    past.sides.push_back(side);
    past.sides.erase(past.sides.begin(),
                     past.sides.end() - std::min<std::ptrdiff_t>(3, std::ssize(past.sides)));
    past.phase = is_local ? 2 * std::min(past.phase, 1) : 1;
    return std::ranges::all_of(is_allowed, [](auto rule) { return rule.second; }) ? cost : no_way;
  }

  /// To each vertex, and then to each place.
  [[nodiscard]] std::vector<double> distances_from(Vertex source) const {
    std::vector<double> distances(vertex_count + places.size());
    for (Vertex id = 0; id < distances.size(); ++id) {
      distances[id] = coincide(source, id) ? 0 : no_way;
    }
    std::set<std::pair<double, Past>> queue{{0, {}}};
    std::set<Past> done;
    while (!queue.empty()) {
      const auto [distance, past] = queue.extract(queue.begin()).value();
      for (Side side = done.insert(past).second ? 0 : weights.size(); side < weights.size();
           ++side) {
        Past next = past;
        const double from = past.sides.empty() ? fraction_on(side, source, false) : 0;
        const double entered = distance + turn(next, side);
        if (std::isnan(from) || entered == no_way) {
          continue;
        }
        for (Vertex id = 0; id < distances.size(); ++id) {
          if (const double to = fraction_on(side, id, true); to >= from) {
            distances[id] = std::min(distances[id], entered + ((to - from) * weights[side]));
          }
        }
        queue.emplace(entered + ((1 - from) * weights[side]), next);
      }
    }
    return distances;
  }

  struct Trip {
    double weight = 0;
    double length = 0;
    double turn_cost = 0;
  };

  /// Along these edges, in each way in which they can be taken.
  [[nodiscard]] std::vector<Trip> trips(Vertex source, Vertex target,
                                        std::span<const ArcIndex> path) const {
    std::vector<std::pair<Past, Trip>> begun(path.empty() && !coincide(source, target) ? 0 : 1);
    for (std::size_t step = 0; step < path.size(); ++step) {
      for (const auto& [past, trip] : std::exchange(begun, {})) {
        for (const Side side : {2 * path[step], (2 * path[step]) + 1}) {
          Past next = past;
          const double cost = turn(next, side);
          const double share = (step + 1 == path.size() ? fraction_on(side, target, true) : 1) -
                               (step == 0 ? fraction_on(side, source, false) : 0);
          if (cost != no_way && share >= 0) {
            begun.emplace_back(next,
                               Trip{trip.weight + cost + (share * weights[side]),
                                    trip.length + (share * lengths[side]), trip.turn_cost + cost});
          }
        }
      }
    }
    std::vector<Trip> whole(begun.size());
    std::ranges::transform(begun, whole.begin(), &std::pair<Past, Trip>::second);
    return whole;
  }

  std::mt19937 random;
  Vertex vertex_count;
  Vertex zone_count = 0;
  std::vector<Vertex> tails;
  std::vector<Vertex> heads;
  std::vector<Ways> ways;
  /// Each edge, or the one whose way back it is.
  std::vector<std::size_t> originals;
  /// For each side.
  std::vector<double> weights;
  std::vector<double> lengths;
  Turns turns;
  std::vector<Landing> places;

 private:
  void add_street() {
    const Vertex tail = below(vertex_count);
    const Vertex head = below(vertex_count);
    const unsigned kind = below(5);
    originals.push_back(tails.size());
    tails.push_back(tail);
    heads.push_back(head);
    ways.push_back(kind < 2 ? Ways::both : static_cast<Ways>(1 + (kind % 2)));
    if (kind == 4) {
      originals.push_back(originals.back());
      tails.push_back(head);
      heads.push_back(tail);
      ways.push_back(Ways::forward);
    }
  }

  /// It may end early, but has at least one side.
  std::vector<Side> walk(std::size_t length) {
    std::vector<Side> row;
    for (int tries = 0; row.empty() || (row.size() < length && tries < 200); ++tries) {
      const Side side = below(2 * tails.size());
      if (has(side) && (row.empty() || head_of(row.back()) == tail_of(side))) {
        row.push_back(side);
      }
    }
    return row;
  }
};

}  // namespace gpusssp::test
