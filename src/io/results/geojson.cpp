// GeoJSON (RFC 7946): one collection, with a feature on each line. A row's columns are its
// properties.

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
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
  Features(Shapes shapes, AppendJsonId append_id, bool reverse)
      : shapes_(std::move(shapes)), append_id_(std::move(append_id)), reverse_(reverse) {
    const std::vector<Place>& places = shapes_.geometry().vertices;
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
      text += R"({"type":"Point","coordinates":)";
      append_position(text, point_of(vertex_at(columns[0], row)));
      text += '}';
      return;
    }
    const std::vector line = line_of(columns, row);
    if (line.empty()) {
      text += "null";
      return;
    }
    // A line needs two positions, so that of a single vertex comes twice.
    text += R"({"type":"LineString","coordinates":[)";
    append_position(text, line.front());
    for (const Place point : std::span(line).subspan(line.size() == 1 ? 0 : 1)) {
      append_position(text += ',', point);
    }
    text += "]}";
  }

  [[nodiscard]] std::vector<Place> line_of(std::span<const Column> columns, std::size_t row) const {
    std::vector<Vertex> path;
    std::vector<ArcIndex> arcs;
    const auto take = [row]<class T>(const Column& column, std::vector<T>& taken) {
      const auto values = std::get<std::span<const T>>(column.values);
      const T single = column.is_list() ? 0 : column.at(values, row);
      std::ranges::remove_copy_if(
          column.is_list() ? column.list_at(values, row) : std::span(&single, 1),
          std::back_inserter(taken), is_none<T>);
    };
    for (const Column& column : columns) {
      column.meaning == Meaning::arc ? take(column, arcs) : take(column, path);
    }
    std::ranges::for_each(path, std::bind_front(&Features::point_of, this));  // each must have one
    if (reverse_) {
      std::ranges::reverse(path);
      std::ranges::reverse(arcs);
    }
    return shapes_.line_of(path, arcs);
  }

  static void append_position(std::string& text, Place point) {
    append(text, '[', point.longitude, ',', point.latitude, ']');
  }

  [[nodiscard]] Place point_of(Vertex vertex) const {
    const Place point = shapes_.point_of(vertex);
    if (std::isnan(point.longitude + point.latitude)) {
      throw InputError(concat("there are no coordinates for vertex ", id_of(vertex)));
    }
    return point;
  }

  [[nodiscard]] std::string id_of(Vertex vertex) const {
    std::string id;
    append_id_(id, vertex);
    return id;
  }

  Shapes shapes_;
  AppendJsonId append_id_;
  bool reverse_;
};

class GeoJsonFile final : public TableFile {
 public:
  GeoJsonFile(const std::filesystem::path& path, const VertexIds& ids, const ResultLayout& layout,
              const Shapes& shapes)
      : features_(shapes.with_places(layout.landings), json_ids(ids), layout.reverse),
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
                      const ResultLayout& layout, const Shapes& shapes) {
  if (shapes.geometry().vertices.size() != ids.vertex_count()) {
    throw InputError("GeoJSON needs the coordinates of the graph's vertices");
  }
  return std::make_unique<GeoJsonFile>(path, ids, layout, shapes);
}

}  // namespace detail::io

std::string to_geojson(std::span<const Table> tables, const Shapes& shapes,
                       const AppendJsonId& append_id) {
  namespace io = detail::io;
  const io::Features features(shapes, append_id, false);
  std::string text(io::collection_start);
  std::size_t count = 0;
  for (const Table& table : tables) {
    io::check_lengths(table);
    features.append_rows(text, table, std::exchange(count, count + table.row_count));
  }
  return text += io::collection_end;
}

}  // namespace gpusssp
