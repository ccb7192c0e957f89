// GeoJSON (RFC 7946): one collection, with a feature on each line. A row's columns are its
// properties.

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>

#include "io/results/json.hpp"
#include "io/results/table_file.hpp"
#include "io/results/text_rows.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace detail::io {
namespace {

constexpr std::string_view collection_start = R"({"type":"FeatureCollection","features":[)";
constexpr std::string_view collection_end = "\n]}\n";

class Features {
 public:
  /// With `reverse`, lines are turned round to run the way of their arcs.
  Features(std::span<const Place> places, AppendJsonId append_id, bool reverse)
      : places_(places), append_id_(std::move(append_id)), reverse_(reverse) {
    // Even one that is not drawn shows that the others are no degrees either.
    for (Vertex vertex = 0; vertex < places.size(); ++vertex) {
      if (const auto [x, y] = places[vertex]; std::abs(x) > 180 || std::abs(y) > 90) {
        throw InputError(concat("vertex ", id_of(vertex), " lies at ", x, ", ", y,
                                ", which is no longitude and latitude in degrees"));
      }
    }
  }

  void append_rows(std::string& text, const Table& table, std::size_t features_before) const {
    std::vector<std::string> names;
    names.reserve(table.columns.size());
    for (const Column& column : table.columns) {
      names.push_back(concat(names.empty() ? "" : ",", json_string(column.heading), ':'));
    }
    for (std::size_t row = 0; row < table.row_count; ++row) {
      text += features_before + row == 0 ? "\n" : ",\n";
      text += R"({"type":"Feature","geometry":)";
      append_geometry(text, table.geometry, row);
      text += R"(,"properties":{)";
      for (std::size_t index = 0; index < names.size(); ++index) {
        text += names[index];
        append_json(text, table.columns[index], row, append_id_);
      }
      text += "}}";
    }
  }

 private:
  void append_geometry(std::string& text, std::span<const Column> columns, std::size_t row) const {
    if (columns.size() == 1 && !columns.front().is_list()) {
      append(text, R"({"type":"Point","coordinates":)", position_of(vertex_at(columns[0], row)),
             '}');
      return;
    }
    std::vector<Vertex> line;
    for (const Column& column : columns) {
      if (column.is_list()) {
        const auto list = column.list_at(std::get<std::span<const Vertex>>(column.values), row);
        line.insert(line.end(), list.begin(), list.end());
      } else if (const Vertex vertex = vertex_at(column, row); vertex != no_vertex) {
        line.push_back(vertex);
      }
    }
    if (line.empty()) {
      text += "null";
      return;
    }
    if (reverse_) {
      std::ranges::reverse(line);
    }
    // A line needs two positions, so that of a single vertex comes twice.
    append(text, R"({"type":"LineString","coordinates":[)", position_of(line.front()));
    for (const Vertex vertex : std::span(line).subspan(line.size() == 1 ? 0 : 1)) {
      append(text, ',', position_of(vertex));
    }
    text += "]}";
  }

  [[nodiscard]] std::string position_of(Vertex vertex) const {
    if (vertex >= places_.size() ||
        std::isnan(places_[vertex].longitude + places_[vertex].latitude)) {
      throw InputError(concat("there are no coordinates for vertex ", id_of(vertex)));
    }
    return concat('[', places_[vertex].longitude, ',', places_[vertex].latitude, ']');
  }

  [[nodiscard]] std::string id_of(Vertex vertex) const {
    std::string id;
    append_id_(id, vertex);
    return id;
  }

  std::span<const Place> places_;
  AppendJsonId append_id_;
  bool reverse_;
};

class GeoJsonFile final : public TableFile {
 public:
  GeoJsonFile(const std::filesystem::path& path, const VertexIds& ids, const ResultLayout& layout)
      : features_(layout.places, json_ids(ids), layout.reverse),
        rows_(path, layout, std::bind_front(&Features::append_rows, &features_)) {}

  void start(const Table& first) override {
    if (first.geometry.empty()) {
      throw InputError(
          "these results have no place on a map, which needs a vertex or a path in each row");
    }
    rows_.write(collection_start);
  }

  /// A row without a path stays, as a feature with no geometry. A vertex that is not reached goes.
  void add(const Table& table) override {
    rows_.add(table, table.reached_only || !table.geometry.front().is_list());
  }

  void commit() override {
    rows_.write(collection_end);
    rows_.commit();
  }

 private:
  Features features_;
  TextRows rows_;
};

}  // namespace

OpenFile open_geojson(const std::filesystem::path& path, const VertexIds& ids,
                      const ResultLayout& layout) {
  if (layout.places.size() != ids.vertex_count()) {
    throw InputError("GeoJSON needs the coordinates of the graph's vertices");
  }
  return std::make_unique<GeoJsonFile>(path, ids, layout);
}

}  // namespace detail::io

std::string to_geojson(std::span<const Table> tables, std::span<const Place> places,
                       const AppendJsonId& append_id) {
  namespace io = detail::io;
  const io::Features features(places, append_id, false);
  std::string text(io::collection_start);
  std::size_t count = 0;
  for (const Table& table : tables) {
    io::check_lengths(table);
    features.append_rows(text, table, std::exchange(count, count + table.row_count));
  }
  return text += io::collection_end;
}

}  // namespace gpusssp
