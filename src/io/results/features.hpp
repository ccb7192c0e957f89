#pragma once

// GeoJSON (RFC 7946): one collection, with a feature on each line.

#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <gpusssp/error.hpp>
#include <gpusssp/results.hpp>

#include "support/text.hpp"

namespace gpusssp::detail::io {

inline constexpr std::string_view collection_start = R"({"type":"FeatureCollection","features":[)";
inline constexpr std::string_view collection_end = "\n]}\n";

/// `index` counts the collection's features, and `properties` are the members of a JSON object.
inline void append_feature(std::string& text, std::size_t index, std::string_view geometry,
                           std::string_view properties) {
  append(text, index == 0 ? "\n" : ",\n", R"({"type":"Feature","geometry":)", geometry,
         R"(,"properties":{)", properties, "}}");
}

class Geometries {
 public:
  /// Both must outlive it.
  Geometries(const VertexIds& ids, std::span<const Place> places) : ids_(ids), places_(places) {
    if (places_.size() != ids.vertex_count()) {
      throw InputError("GeoJSON needs the coordinates of the graph's vertices");
    }
  }

  [[nodiscard]] std::string point(Vertex vertex) const {
    return concat(R"({"type":"Point","coordinates":)", position_of(vertex), '}');
  }

  /// Without vertices, there is no geometry.
  [[nodiscard]] std::string line(std::span<const Vertex> vertices) const {
    if (vertices.empty()) {
      return "null";
    }
    // A line needs two positions, so that of a single vertex comes twice.
    std::string text =
        concat(R"({"type":"LineString","coordinates":[)", position_of(vertices.front()));
    for (const Vertex vertex : vertices.subspan(vertices.size() == 1 ? 0 : 1)) {
      append(text, ',', position_of(vertex));
    }
    return text + "]}";
  }

 private:
  [[nodiscard]] std::string position_of(Vertex vertex) const {
    const Place place = places_[vertex];
    if (!std::isfinite(place.longitude + place.latitude)) {
      throw InputError(concat("there are no coordinates for vertex ", quote(ids_.id_of(vertex))));
    }
    return concat('[', place.longitude, ',', place.latitude, ']');
  }

  const VertexIds& ids_;
  std::span<const Place> places_;
};

}  // namespace gpusssp::detail::io
