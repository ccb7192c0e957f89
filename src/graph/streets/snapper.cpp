// Streets and places become points in space: on the globe, or in the plane at height zero. So the
// poles and the date line are nothing special, and one R-tree serves both.

#include <gpusssp/places.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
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
#include "support/instantiate.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace detail {
namespace {

namespace rtree = boost::geometry::index;

constexpr double earth_radius = 6'371'008.8;
constexpr double radian = 180 / std::numbers::pi;

struct Point {
  double x, y, z;

  Point operator+(Point other) const { return {x + other.x, y + other.y, z + other.z}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y, z - other.z}; }
  Point operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  [[nodiscard]] double dot(Point other) const { return x * other.x + y * other.y + z * other.z; }
  [[nodiscard]] double length() const { return std::sqrt(dot(*this)); }
};

using Corner = boost::geometry::model::point<double, 3, boost::geometry::cs::cartesian>;
using Box = boost::geometry::model::box<Corner>;
using Street = std::pair<Box, ArcIndex>;

Box box_around(Point low, Point high, double margin) {
  return {{low.x - margin, low.y - margin, low.z - margin},
          {high.x + margin, high.y + margin, high.z + margin}};
}

bool is_known(Place place) {
  return std::isfinite(place.longitude) && std::isfinite(place.latitude);
}

/// Some maps count longitudes from 0 to 360.
bool fits_the_globe(Place place) {
  return place.longitude >= -180 && place.longitude <= 360 && std::abs(place.latitude) <= 90;
}

struct Surface {
  bool is_plane;

  [[nodiscard]] Point point_of(Place place) const {
    if (is_plane) {
      return {place.longitude, place.latitude, 0};
    }
    const double longitude = place.longitude / radian;
    const double latitude = place.latitude / radian;
    const double from_axis = std::cos(latitude);
    return Point{from_axis * std::cos(longitude), from_axis * std::sin(longitude),
                 std::sin(latitude)} *
           earth_radius;
  }
  [[nodiscard]] Place place_of(Point point) const {
    return is_plane ? Place{point.x, point.y}
                    : Place{std::atan2(point.y, point.x) * radian,
                            std::atan2(point.z, std::hypot(point.x, point.y)) * radian};
  }
  [[nodiscard]] double distance(Point one, Point other) const {
    const double chord = (one - other).length();
    return is_plane ? chord
                    : 2 * earth_radius * std::asin(std::min(1.0, chord / (2 * earth_radius)));
  }
  /// At most how far the surface rises above a straight line of this length.
  [[nodiscard]] double bulge(double chord) const {
    return is_plane ? 0 : chord * chord / (4 * earth_radius);
  }

  /// Of the shortest line on the surface between two points.
  [[nodiscard]] Point nearest_between(Point from, Point to, Point point) const {
    const Point along = to - from;
    // On the globe, the line is where the plane through its ends and the centre cuts the surface.
    const Point middle = (from + to) * 0.5;
    const double height = point.dot(middle);
    if (!is_plane && height <= 0) {
      return point.dot(along) > 0 ? to : from;
    }
    const Point seen = is_plane ? point : point * (middle.dot(middle) / height);
    const double share = (seen - from).dot(along) / along.dot(along);
    if (!(share > 0 && share < 1)) {
      return share >= 1 ? to : from;
    }
    const Point nearest = from + (along * share);
    return is_plane ? nearest : nearest * (earth_radius / nearest.length());
  }
};

}  // namespace

class StreetIndex {
 public:
  StreetIndex(std::shared_ptr<const Geometry> geometry, const Sides& sides,
              std::vector<bool> is_usable)
      : geometry_(std::move(geometry)),
        surface_{geometry_->is_projected || std::ranges::any_of(geometry_->vertices, [](Place at) {
                   return is_known(at) && !fits_the_globe(at);
                 })} {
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

std::string why_not_landed(const StreetIndex& streets, Place place, double max_metres) {
  if (!is_known(place)) {
    return "has no coordinates";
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
    return concat(where, fault, "; with its two coordinates swapped it would fit, as ",
                  streets.is_plane() ? "x" : "the longitude", " comes first");
  }
  const bool may_be_degrees = streets.is_plane() && fits_the_globe(place);
  return concat(
      where, fault,
      may_be_degrees ? "; the graph's coordinates are projected, and a place's must be too" : "");
}

}  // namespace
}  // namespace detail

template <Weight W>
Snapper::Snapper(const Graph<W>& graph) {
  if (!graph.geometry()) {
    throw InputError("places need a graph with coordinates");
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
        throw InputError(concat("place ", ids.empty() ? concat(index) : detail::quote(ids[index]),
                                ' ', detail::why_not_landed(*streets_, places[index], max_metres)));
      }
      landings[index] = *landing;
    }
  });
  return landings;
}

#define GPUSSSP_INSTANTIATE(W) template Snapper::Snapper(const Graph<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
