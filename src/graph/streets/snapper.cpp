#include <gpusssp/places.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#define BOOST_ALLOW_DEPRECATED_HEADERS  // Boost.Geometry 1.74 includes some
#include <boost/geometry/algorithms/comparable_distance.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>

#include <gpusssp/error.hpp>

#include "graph/streets/fragments.hpp"
#include "graph/streets/surface.hpp"
#include "support/instantiate.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"

namespace gpusssp {
namespace detail {
namespace {

namespace rtree = boost::geometry::index;

using Corner = boost::geometry::model::point<double, 3, boost::geometry::cs::cartesian>;
using Box = boost::geometry::model::box<Corner>;
using Street = std::pair<Box, ArcIndex>;

Box box_around(Point low, Point high, double margin) {
  return {{low.x - margin, low.y - margin, low.z - margin},
          {high.x + margin, high.y + margin, high.z + margin}};
}

}  // namespace

class StreetIndex {
 public:
  StreetIndex(std::shared_ptr<const Geometry> geometry, const Sides& sides,
              std::vector<bool> is_usable)
      : geometry_(std::move(geometry)), surface_(Surface::of(*geometry_)) {
    for (const ArcIndex edge : geometry_->no_stopping) {
      is_usable[edge] = false;
    }
    std::vector<Street> streets;
    for (ArcIndex edge = 0; edge < is_usable.size(); ++edge) {
      ends_.push_back(sides.ends_of(edge));
      if (is_usable[edge] && std::ranges::all_of(shape_of(edge), is_known)) {
        streets.emplace_back(Box(), edge);
      }
    }
    if (streets.empty()) {
      throw InputError("the graph has no open arc with coordinates for a place to land on");
    }
    parallel_slices(streets.size(), 0, [&](std::size_t begin, std::size_t end) {
      for (auto& [box, edge] : std::span(streets).subspan(begin, end - begin)) {
        box = box_of(edge);
      }
    });
    tree_ = {streets.begin(), streets.end()};
  }

  [[nodiscard]] bool is_plane() const { return surface_.is_plane; }

  /// Nothing for coordinates that name no point.
  [[nodiscard]] std::optional<Landing> land(Place place) const {
    if (!is_known(place) || (!is_plane() && !fits_the_globe(place))) {
      return std::nullopt;
    }
    // The street with the nearest box bounds how far away the nearest street's box can be.
    const Point point = surface_.point_of(place);
    std::vector<Street> streets;
    tree_.query(rtree::nearest(Corner(point.x, point.y, point.z), 1), std::back_inserter(streets));
    Landing best = land_on(streets.at(0).second, point);
    tree_.query(rtree::intersects(box_around(point, point, best.metres)),
                std::back_inserter(streets));
    for (const Street& street : std::span(streets).subspan(1)) {
      const Landing other = land_on(street.second, point);
      best = std::tie(other.metres, other.edge) < std::tie(best.metres, best.edge) ? other : best;
    }
    return best;
  }

 private:
  [[nodiscard]] std::vector<Place> shape_of(ArcIndex edge) const {
    const std::span bends = geometry_->bends_of(edge);
    std::vector<Place> shape(bends.size() + 2, geometry_->vertices[ends_[edge].source]);
    *std::ranges::copy(bends, shape.begin() + 1).out = geometry_->vertices[ends_[edge].target];
    return shape;
  }

  [[nodiscard]] Box box_of(ArcIndex edge) const {
    const std::vector shape = shape_of(edge);
    Point low = surface_.point_of(shape.front());
    Point high = low;
    for (const Place place : std::span(shape).subspan(1)) {
      const auto [x, y, z] = surface_.point_of(place);
      low = {std::min(low.x, x), std::min(low.y, y), std::min(low.z, z)};
      high = {std::max(high.x, x), std::max(high.y, y), std::max(high.z, z)};
    }
    return box_around(low, high, surface_.bulge((high - low).length()));
  }

  [[nodiscard]] Landing land_on(ArcIndex edge, Point point) const {
    const std::vector shape = shape_of(edge);
    Point from = surface_.point_of(shape.front());
    Point best = from;
    double length = 0;
    double before = 0;
    for (const Place place : std::span(shape).subspan(1)) {
      const Point to = surface_.point_of(place);
      const Point nearest = surface_.nearest_between(from, to, point);
      if ((nearest - point).length() < (best - point).length()) {
        best = nearest;
        before = length + surface_.distance(from, nearest);
      }
      length += surface_.distance(from, to);
      from = to;
    }
    // Rounding must not move a place at a junction into one of its streets.
    const double noise = 1e-13 * point.length();
    const double metres = surface_.distance(best, point);
    if (before <= noise || length - before <= noise) {
      return before <= noise ? Landing{edge, 0, shape.front(), metres}
                             : Landing{edge, 1, shape.back(), metres};
    }
    return {edge, before / length, surface_.place_of(best), metres};
  }

  std::shared_ptr<const Geometry> geometry_;
  Surface surface_;
  std::vector<VertexPair> ends_;
  rtree::rtree<Street, rtree::linear<16>> tree_;
};

namespace {

Message why_not_landed(const StreetIndex& streets, Place place, double max_metres) {
  if (!is_known(place)) {
    return message("has no coordinates");
  }
  const std::string where = concat("at (", place.longitude, ", ", place.latitude, ") ");
  const std::optional landing = streets.land(place);
  const std::string fault =
      landing ? concat("is ", std::llround(std::min(landing->metres, 1e18)),
                       streets.is_plane() ? "" : " m", " from the nearest street, and at most ",
                       max_metres, " is allowed")
              : "is no longitude and latitude in degrees";
  const std::optional swapped = streets.land({place.latitude, place.longitude});
  if (swapped && swapped->metres <= max_metres) {
    return message(where, fault, "; with its two coordinates swapped it would fit, as ",
                   streets.is_plane() ? "x" : "the longitude", " comes first");
  }
  if (streets.is_plane() && fits_the_globe(place)) {
    return message(where, fault,
                   "; the graph's coordinates are projected, and a place's must be too");
  }
  return landing ? message(where, fault, " by ", Option::max_snap) : message(where, fault);
}

}  // namespace
}  // namespace detail

template <Weight W>
Snapper::Snapper(const Graph<W>& graph) {
  if (!graph.geometry()) {
    throw InputError(
        detail::message("places need a graph with coordinates, from ", Option::coordinates));
  }
  std::vector<Vertex> zones(graph.zone_count());
  std::iota(zones.begin(), zones.end(), 0);
  const Turns none;
  const detail::Expansion expansion(detail::Sides(graph), graph.turns() ? *graph.turns() : none,
                                    zones, false);
  std::vector<bool> is_open(expansion.sides.count());
  const detail::ArcOrderView order = graph.arc_order()->view();
  for (ArcIndex slot = 0; slot < graph.arc_count(); ++slot) {
    is_open[order.side_of(slot)] = true;
  }
  streets_ = std::make_shared<const detail::StreetIndex>(graph.geometry(), expansion.sides,
                                                         connected_edges(expansion, is_open));
}

std::vector<Landing> Snapper::snap(std::span<const Place> places, std::span<const std::string> ids,
                                   double max_metres) const {
  using detail::concat;
  if (!ids.empty() && ids.size() != places.size()) {
    throw InputError(concat("there are ", ids.size(), " ids for ", places.size(), " places"));
  }
  if (std::isnan(max_metres) || max_metres < 0) {
    throw InputError(concat("the distance to a street must be zero or more, not ", max_metres));
  }
  std::vector<Landing> landings(places.size());
  constexpr std::size_t per_task = 256;
  detail::parallel_for((places.size() + per_task - 1) / per_task, 0, [&](std::size_t task) {
    const std::size_t end = std::min(places.size(), (task + 1) * per_task);
    for (std::size_t index = task * per_task; index < end; ++index) {
      const std::optional landing = streets_->land(places[index]);
      if (!landing || !(landing->metres <= max_metres)) {
        throw InputError(
            detail::message("place ", ids.empty() ? concat(index) : detail::quote(ids[index]), ' ',
                            detail::why_not_landed(*streets_, places[index], max_metres)));
      }
      landings[index] = *landing;
    }
  });
  return landings;
}

#define GPUSSSP_INSTANTIATE(W) template Snapper::Snapper(const Graph<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
