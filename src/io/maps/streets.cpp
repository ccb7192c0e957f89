#include "io/maps/streets.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

namespace gpusssp::detail::io {
namespace {

using Node = Extract::Node;
using profiles::Access;

bool is_missing(const Place& place) {
  return std::isnan(place.longitude);
}

/// Calls `visit(nodes)` for each run of two or more nodes that the file has.
void for_each_run(const Extract& extract, const Extract::Way& way, const auto& visit) {
  for (std::size_t begin = way.begin, end = begin; begin < way.end; begin = ++end) {
    while (end < way.end && !is_missing(extract.places[extract.way_nodes[end]])) {
      ++end;
    }
    if (end - begin > 1) {
      visit(std::span(extract.way_nodes).subspan(begin, end - begin));
    }
  }
}

/// Calls `visit(nodes)` for each part of a run that leads from one vertex to the next.
void for_each_edge(const Extract& extract, const Extract::Way& way,
                   const std::vector<bool>& is_vertex, const auto& visit) {
  for_each_run(extract, way, [&](std::span<const Node> run) {
    for (std::size_t begin = 0, last = 1; last < run.size(); ++last) {
      if (is_vertex[run[last]]) {
        visit(run.subspan(begin, last + 1 - begin));
        begin = last;
      }
    }
  });
}

std::vector<bool> find_vertices(const Extract& extract) {
  std::vector<bool> is_vertex(extract.node_ids.size());
  std::vector<bool> is_used(is_vertex.size());
  for (const Extract::Way& way : extract.ways) {
    for_each_run(extract, way, [&](std::span<const Node> run) {
      for (const Node node : run) {
        is_vertex[node] = is_used[node];
        is_used[node] = true;
      }
      is_vertex[run.front()] = is_vertex[run.back()] = true;
    });
  }
  for (const auto& [node, obstacle] : extract.obstacles) {
    is_vertex[node] = is_used[node];
  }
  for (const Extract::Relation& restriction : extract.restrictions) {
    for (const OsmId id : restriction.via_nodes) {
      for (const OsmId& found : std::ranges::equal_range(extract.node_ids, id)) {
        const std::size_t node = &found - extract.node_ids.data();
        is_vertex[node] = is_used[node];
      }
    }
  }
  // A path's vertices would not tell which way round a loop it goes.
  for (const Extract::Way& way : extract.ways) {
    for_each_edge(extract, way, is_vertex, [&](std::span<const Node> nodes) {
      if (nodes.front() == nodes.back()) {
        is_vertex[nodes[nodes.size() / 2]] = true;
      }
    });
  }
  return is_vertex;
}

void add_edge(Streets& streets, const Extract& extract, const Extract::Way& way,
              std::span<const Node> nodes) {
  Geometry& geometry = streets.geometry;
  double metres = 0;
  for (std::size_t index = 1; index < nodes.size(); ++index) {
    const Place place = extract.places[nodes[index]];
    const auto [east, north] = offset_between(extract.places[nodes[index - 1]], place);
    metres += std::sqrt((east * east) + (north * north));
    if (index + 1 < nodes.size()) {
      geometry.bends.push_back(place);
    }
  }
  geometry.bend_offsets.push_back(geometry.bends.size());
  if (!way.street.takes_places) {
    geometry.no_stopping.push_back(streets.ways.size());
  }
  const auto [forward, backward] = way.street.access;
  const Ways one_way = forward == Access::closed ? Ways::backward : Ways::forward;
  streets.edges.ways.push_back(std::min(forward, backward) == Access::closed ? one_way
                                                                             : Ways::both);
  streets.metres.push_back(metres);
  streets.ways.push_back(&way);
}

/// For the edges of one way, whose lengths these are.
void add_seconds(std::vector<double>& seconds, const Street& street,
                 std::span<const double> lengths) {
  const double whole = std::accumulate(lengths.begin(), lengths.end(), 0.0);
  for (const double metres : lengths) {
    for (const std::size_t side : {0, 1}) {
      if (street.access.at(side) == Access::closed) {
        seconds.push_back(profiles::any);
      } else {
        seconds.push_back(street.duration > 0 && whole > 0 ? street.duration * metres / whole
                                                           : 3.6 * metres / street.speed.at(side));
      }
    }
  }
}

}  // namespace

Offset offset_between(Place from, Place to) {
  constexpr double radians = std::numbers::pi / 180;
  constexpr double equator_radius = 6'378'137;
  constexpr double eccentricity_squared = 6.69437999014e-3;
  const double cosine = std::cos(radians * (from.latitude + to.latitude) / 2);
  const double bulge = 1 / (1 - (eccentricity_squared * (1 - (cosine * cosine))));
  const double degree = radians * equator_radius * std::sqrt(bulge);
  return {std::remainder(to.longitude - from.longitude, 360) * degree * cosine,
          (to.latitude - from.latitude) * degree * bulge * (1 - eccentricity_squared)};
}

Streets::Streets(const Extract& extract, LeftOut& left_out) {
  left_out.missing_nodes = std::ranges::count_if(extract.places, is_missing);
  const std::vector is_vertex = find_vertices(extract);
  std::vector<Vertex> vertex_of(is_vertex.size(), no_vertex);
  for (std::size_t node = 0; node < is_vertex.size(); ++node) {
    if (is_vertex[node]) {
      vertex_of[node] = static_cast<Vertex>(node_ids.size());
      node_ids.push_back(extract.node_ids[node]);
      geometry.vertices.push_back(extract.places[node]);
    }
  }
  for (const auto& [node, obstacle] : extract.obstacles) {
    if (is_vertex[node]) {
      obstacles.emplace(vertex_of[node], obstacle);
    }
  }
  for (const Extract::Way& way : extract.ways) {
    const std::size_t first = metres.size();
    for_each_edge(extract, way, is_vertex, [&](std::span<const Node> nodes) {
      edges.tails.push_back(vertex_of[nodes.front()]);
      edges.heads.push_back(vertex_of[nodes.back()]);
      add_edge(*this, extract, way, nodes);
    });
    add_seconds(edges.weights, way.street, std::span(metres).subspan(first));
  }
}

}  // namespace gpusssp::detail::io
