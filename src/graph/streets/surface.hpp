#pragma once

// Streets and places become points in space: on the globe, or in the plane at height zero. So the
// poles and the date line are nothing special, and one R-tree serves both.

#include <algorithm>
#include <cmath>
#include <numbers>

#include <gpusssp/geometry.hpp>

namespace gpusssp::detail {

inline constexpr double earth_radius = 6'371'008.8;
inline constexpr double radian = 180 / std::numbers::pi;

struct Point {
  double x, y, z;

  Point operator+(Point other) const { return {x + other.x, y + other.y, z + other.z}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y, z - other.z}; }
  Point operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  [[nodiscard]] double dot(Point other) const {
    return (x * other.x) + (y * other.y) + (z * other.z);
  }
  [[nodiscard]] double length() const { return std::sqrt(dot(*this)); }
};

[[nodiscard]] inline bool is_known(Place place) {
  return std::isfinite(place.longitude) && std::isfinite(place.latitude);
}

/// Some maps count longitudes from 0 to 360.
[[nodiscard]] inline bool fits_the_globe(Place place) {
  return place.longitude >= -180 && place.longitude <= 360 && std::abs(place.latitude) <= 90;
}

struct Surface {
  bool is_plane;

  [[nodiscard]] static Surface of(const Geometry& geometry) {
    return {geometry.is_projected || std::ranges::any_of(geometry.vertices, [](Place place) {
              return is_known(place) && !fits_the_globe(place);
            })};
  }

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
    if (std::isnan(share) || share <= 0 || share >= 1) {
      return share >= 1 ? to : from;
    }
    const Point nearest = from + (along * share);
    return is_plane ? nearest : nearest * (earth_radius / nearest.length());
  }
};

}  // namespace gpusssp::detail
