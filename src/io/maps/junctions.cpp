// What each turn costs, and which streets are not for through traffic.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <utility>

#include "graph/components.hpp"
#include "io/maps/map_turns.hpp"

namespace gpusssp::detail::io {
namespace {

using profiles::Access;
using Turn = std::pair<Side, Side>;

/// A junction's own nodes often lie askew, so a street's direction is taken this far from it.
constexpr double heading_metres = 10;

double delay_at(const profiles::Delays& delays, double degrees) {
  const double position = degrees / 180 * static_cast<double>(delays.size() - 1);
  const std::size_t step = std::min(static_cast<std::size_t>(position), delays.size() - 2);
  return std::lerp(delays.at(step), delays.at(step + 1), position - static_cast<double>(step));
}

class Junctions {
 public:
  Junctions(const Streets& streets, const Sides& sides, Profile profile)
      : streets_(streets),
        sides_(sides),
        profile_(profile),
        column_(static_cast<std::size_t>(profile)),
        // All edges have both sides here, whichever ways they lead.
        around_(sides.vertex_count, sides.count(), [&](Side side) { return start_of(side); }),
        is_local_(sides.count()) {}

  Turns rule(std::vector<Restriction> restrictions) && {
    for (const auto& [row, is_only] : restrictions) {
      if (row.size() == 2) {
        (is_only ? demanded_ : banned_).emplace(row[0], row[1]);
      }
    }
    turns_.restrictions = std::move(restrictions);
    mark_destination_only();
    for (Vertex vertex = 0; vertex < sides_.vertex_count; ++vertex) {
      rule_vertex(vertex);
    }
    if (std::ranges::count(is_local_, true) > 0) {
      mark_enclaves();
    }
    for (Side side = 0; side < sides_.count(); ++side) {
      if (is_local_[side] && sides_.has(side)) {
        turns_.destination_only.push_back(side);
      }
    }
    return std::move(turns_);
  }

 private:
  [[nodiscard]] const Street& street_of(Side side) const { return streets_.ways[side / 2]->street; }

  [[nodiscard]] Vertex start_of(Side side) const {
    return (side % 2 == 0 ? streets_.edges.tails : streets_.edges.heads)[side / 2];
  }

  /// Anticlockwise from the east, in degrees, as the side leaves its vertex.
  [[nodiscard]] double heading_of(Side side) const {
    const Geometry& geometry = streets_.geometry;
    const std::span bends = geometry.bends_of(side / 2);
    Offset offset{};
    for (std::size_t step = 0;
         step <= bends.size() && std::hypot(offset.east, offset.north) < heading_metres; ++step) {
      offset = offset_between(geometry.vertices[start_of(side)],
                              step == bends.size()
                                  ? geometry.vertices[start_of(side ^ 1)]
                                  : bends[side % 2 == 0 ? step : bends.size() - 1 - step]);
    }
    return std::atan2(offset.north, offset.east) * 180 / std::numbers::pi;
  }

  void mark_destination_only() {
    for (Side side = 0; side < sides_.count(); ++side) {
      is_local_[side] = street_of(side).access.at(side % 2) == Access::destination;
    }
    // Through traffic on either stretch beside a private gate would have to pass it.
    for (const auto& [vertex, obstacle] : streets_.obstacles) {
      if (obstacle.access == Access::destination && around_[vertex].size() == 2) {
        for (const Side side : around_[vertex]) {
          is_local_[side] = is_local_[side ^ 1] = true;
        }
      }
    }
  }

  void rule_vertex(Vertex vertex) {
    const std::span around = around_[vertex];
    const auto found = streets_.obstacles.find(vertex);
    const Obstacle obstacle = found == streets_.obstacles.end() ? Obstacle() : found->second;
    const bool has_delays = around.size() > 2 && profile_ != Profile::foot;
    headings_.clear();
    for (const Side side : around) {
      headings_.push_back(has_delays ? heading_of(side) : 0);
    }
    for (std::size_t in = 0; in < around.size(); ++in) {
      const Side from = around[in] ^ 1;
      for (std::size_t out = 0; out < around.size() && sides_.has(from); ++out) {
        const Side to = around[out];
        if (in == out) {
          add(from, to,
              obstacle.access == Access::closed || may_turn_back(from)
                  ? profiles::u_turn_seconds.at(column_) + profiles::to_the_kerb.at(column_).back()
                  : profiles::any);
        } else if (obstacle.access == Access::closed) {
          add(from, to, profiles::any);
        } else {
          const double left = std::remainder(headings_[out] - headings_[in] - 180, 360);
          add(from, to, obstacle.seconds.at(from % 2) + (has_delays ? delay(from, to, left) : 0));
        }
      }
    }
  }

  /// A car does so only where no other two-way street goes on, or where a sign demands it.
  [[nodiscard]] bool may_turn_back(Side from) const {
    const auto goes_on = [&](Side side) {
      return side != (from ^ 1) && sides_.has(side) && sides_.has(side ^ 1) &&
             (is_local_[from] || !is_local_[side]);
    };
    return profile_ != Profile::car || std::ranges::none_of(around_[sides_.heads[from]], goes_on) ||
           demanded_.contains({from, from ^ 1});
  }

  [[nodiscard]] double delay(Side from, Side to, double degrees_left) const {
    const bool crosses = (degrees_left > 0) != street_of(from).drives_on_left &&
                         !street_of(from).is_roundabout && !street_of(to).is_roundabout;
    return delay_at((crosses ? profiles::across_traffic : profiles::to_the_kerb).at(column_),
                    std::abs(degrees_left));
  }

  void add(Side from, Side to, double seconds) {
    if (!sides_.has(to)) {
      return;
    }
    if (seconds > 0) {
      turns_.costs.push_back({from, to, seconds});
    }
    const auto demand = demanded_.lower_bound({from, 0});
    const bool is_free = demand == demanded_.end() || demand->first != from;
    if (std::isfinite(seconds) && !banned_.contains({from, to}) &&
        (is_free || demanded_.contains({from, to}))) {
      allowed_.emplace_back(static_cast<Vertex>(from), static_cast<Vertex>(to));
    }
  }

  /// A public street behind destination-only ones would be out of reach, so it joins them. Of each
  /// strong component, only the largest part that hangs together without such streets stays public.
  void mark_enclaves() {
    const auto count = static_cast<Vertex>(sides_.count());
    const std::vector wholes = strong_components(count, allowed_);
    std::erase_if(allowed_,
                  [&](auto turn) { return is_local_[turn.first] || is_local_[turn.second]; });
    const std::vector parts = strong_components(count, allowed_);
    std::vector<Vertex> sizes(count);
    std::vector<Vertex> largest(count, no_vertex);
    for (Side side = 0; side < count; ++side) {
      // A lone arc is no part to drive in.
      Vertex& best = largest[wholes[side]];
      best = ++sizes[parts[side]] > (best == no_vertex ? 1 : sizes[best]) ? parts[side] : best;
    }
    for (Side side = 0; side < count; ++side) {
      const Vertex main = largest[wholes[side]];
      if (main != no_vertex && parts[side] != main && parts[side ^ 1] != main) {
        is_local_[side] = true;
      }
    }
  }

  const Streets& streets_;
  const Sides& sides_;
  Profile profile_;
  std::size_t column_;
  Grouping around_;
  /// For each side, whether it is destination-only.
  std::vector<bool> is_local_;
  std::set<Turn> banned_;
  std::set<Turn> demanded_;
  std::vector<std::pair<Vertex, Vertex>> allowed_;
  std::vector<double> headings_;
  Turns turns_;
};

}  // namespace

Turns rule_junctions(std::vector<Restriction> restrictions, const Streets& streets,
                     const Sides& sides, Profile profile) {
  return Junctions(streets, sides, profile).rule(std::move(restrictions));
}

}  // namespace gpusssp::detail::io
