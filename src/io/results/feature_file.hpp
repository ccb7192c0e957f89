#pragma once

// GeoJSON (RFC 7946): one collection, with a feature on each line.

#include <cmath>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <gpusssp/error.hpp>
#include <gpusssp/results.hpp>

#include "io/bytes/output_file.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {

class FeatureFile {
 public:
  /// `ids` and the layout's places must outlive it.
  FeatureFile(const std::filesystem::path& path, const VertexIds& ids, const ResultLayout& layout)
      : ids_(ids), places_(layout.places), file_(path, layout.stop) {
    if (places_.size() != ids.vertex_count()) {
      throw InputError("GeoJSON needs the coordinates of the graph's vertices");
    }
    file_.write(R"({"type":"FeatureCollection","features":[)");
  }

  /// `properties` are the members of a JSON object.
  void add_point(Vertex vertex, std::string_view properties) {
    add(concat(R"({"type":"Point","coordinates":)", position_of(vertex), '}'), properties);
  }

  /// Without vertices, the feature has no geometry.
  void add_line(std::span<const Vertex> vertices, std::string_view properties) {
    if (vertices.empty()) {
      add("null", properties);
      return;
    }
    // A line needs two positions, so that of a single vertex comes twice.
    std::string line =
        concat(R"({"type":"LineString","coordinates":[)", position_of(vertices.front()));
    for (const Vertex vertex : vertices.subspan(vertices.size() == 1 ? 0 : 1)) {
      append(line, ',', position_of(vertex));
    }
    add(line + "]}", properties);
  }

  void commit() {
    file_.write("\n]}\n");
    file_.commit();
  }

 private:
  [[nodiscard]] std::string position_of(Vertex vertex) const {
    const Place place = places_[vertex];
    if (!std::isfinite(place.longitude + place.latitude)) {
      throw InputError(concat("there are no coordinates for vertex ", quote(ids_.id_of(vertex))));
    }
    return concat('[', place.longitude, ',', place.latitude, ']');
  }

  void add(std::string_view geometry, std::string_view properties) {
    file_.write(concat(std::exchange(is_first_, false) ? "\n" : ",\n",
                       R"({"type":"Feature","geometry":)", geometry, R"(,"properties":{)",
                       properties, "}}"));
  }

  const VertexIds& ids_;
  std::span<const Place> places_;
  OutputFile file_;
  bool is_first_ = true;
};

}  // namespace gpusssp::detail::io
