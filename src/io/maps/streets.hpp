#pragma once

// A map's ways, cut into edges. Only the nodes at which something happens become vertices: ends,
// junctions, obstacles and the `via` of a restriction. The others are bends.

#include <cstdint>
#include <unordered_map>
#include <vector>

#include <gpusssp/edges.hpp>
#include <gpusssp/geometry.hpp>

#include "io/maps/extract.hpp"

namespace gpusssp::detail::io {

struct Offset {
  double east;
  double north;
};

/// In metres on the WGS 84 ellipsoid, for places as near to each other as a street's nodes.
[[nodiscard]] Offset offset_between(Place from, Place to);

struct Streets {
  /// Counts the missing nodes.
  Streets(const Extract& extract, LeftOut& left_out);

  /// One for each vertex, rising.
  std::vector<OsmId> node_ids;
  std::unordered_map<Vertex, Obstacle> obstacles;
  /// In the order of their ways' ids, and each in its way's direction. None is a loop.
  Edges<double> edges;
  std::vector<double> metres;
  /// For each edge, a way of the extract.
  std::vector<const Extract::Way*> ways;
  Geometry geometry{.bend_offsets = {0}};
};

}  // namespace gpusssp::detail::io
