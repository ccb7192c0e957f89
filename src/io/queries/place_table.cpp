#include "io/queries/place_table.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>
#include <vector>

#include "io/tables/table_reader.hpp"
#include "io/text/formula_guard.hpp"

namespace gpusssp::detail::io {
namespace {

/// Ids are the user's own, so no cell is known to be one.
Shape place_shape(const VertexIds& none) {
  return {.roles = {{"LON", fit_as_longitude}, {"LAT", fit_as_latitude}},
          .vertex_roles = 0,
          .row = "a longitude and a latitude",
          .ids = &none};
}

Fit fit_as_place_id(std::string_view name) {
  const std::string whole = plain_name(name);
  if (whole == "id") {
    return Fit::surely;
  }
  if (has_word(name, "id") || fit_as_vertex(name) == Fit::surely) {
    return Fit::likely;
  }
  const bool is_name = has_word(name, "name label code key") && !has_word(name, "post postal zip");
  return is_name || fit_as_vertex(name) == Fit::likely ? Fit::perhaps : Fit::unknown;
}

struct PlaceColumns {
  std::optional<std::size_t> id;
  std::array<std::size_t, 2> coordinates;
};

PlaceColumns choose_place_columns(const Columns& columns, std::span<const std::string> given) {
  const Cells by_position{"1", "2", "3"};
  if (given.empty() && filled_width(columns.names) == 0 && columns.names.size() == 3) {
    given = by_position;
  }
  if (given.size() == 3) {
    return {given[0].empty() ? std::nullopt : std::optional(columns.find(given[0])),
            {columns.find(given[1]), columns.find(given[2])}};
  }
  if (given.size() == 1 || given.size() > 3) {
    throw InputError(
        message(Option::place_columns, " takes the columns of an id, a longitude and a latitude"));
  }
  PlaceColumns chosen{find_place_ids(columns.names),
                      given.empty() ? find_coordinates(columns)
                                    : std::array{columns.find(given[0]), columns.find(given[1])}};
  // Numbers behind the coordinates are more likely amounts than ids.
  for (std::size_t column = 0; !chosen.id && column < columns.names.size(); ++column) {
    const bool is_index = column == 0 && columns.names[0].empty() && columns.names.size() > 3;
    if (std::ranges::count(chosen.coordinates, column) == 0 && !is_index &&
        (column < chosen.coordinates[0] || !columns.holds_numbers(column))) {
      chosen.id = column;
    }
  }
  return chosen;
}

/// One that says `vertex`, `node` or `osmid`, and whose first cells the graph has.
std::optional<std::size_t> find_vertices(const Columns& columns, const VertexIds& ids) {
  const auto is_stranger = [&](const std::string& cell) {
    return !ids.find(without_formula_guard(cell));
  };
  for (std::size_t column = 0; column < columns.names.size(); ++column) {
    if (is_among(plain_name(columns.names[column]), "vertex vertexid node nodeid osmid") &&
        !columns.any_cell(column, is_stranger)) {
      return column;
    }
  }
  return std::nullopt;
}

/// Files round coordinates, and this is a tenth of a metre in degrees.
bool coincide(Place one, Place other) {
  return std::abs(one.longitude - other.longitude) + std::abs(one.latitude - other.latitude) < 2e-6;
}

/// Loosely enough for coordinates with three decimals.
bool lie_apart(Place one, Place other) {
  return std::abs(one.longitude - other.longitude) + std::abs(one.latitude - other.latitude) > 1e-3;
}

/// Those with decimals and five digits or more, also within cells such as `POINT (8.5417 47.3769)`.
std::vector<double> precise_numbers(const Cells& row) {
  std::vector<double> numbers;
  for (std::string cell : row) {
    if (cell.find('.') == std::string::npos) {
      std::ranges::replace(cell, ',', '.');
    }
    for (std::size_t begin = 0, end = 0; begin < cell.size(); begin = end + 1) {
      end = std::min(cell.find_first_not_of("-.0123456789", begin), cell.size());
      const std::string_view text = std::string_view(cell).substr(begin, end - begin);
      const std::optional number = parse<double>(text);
      if (number && text.size() > 5 && text.find('.') != std::string_view::npos) {
        numbers.push_back(*number);
      }
    }
  }
  return numbers;
}

/// The box around a graph's vertices.
class Extent {
 public:
  explicit Extent(std::span<const Place> places) {
    for (const Place place : places) {
      low_ = {std::fmin(low_.longitude, place.longitude), std::fmin(low_.latitude, place.latitude)};
      high_ = {std::fmax(high_.longitude, place.longitude),
               std::fmax(high_.latitude, place.latitude)};
    }
  }

  /// Two numbers of the row, side by side and in either order, that lie inside.
  [[nodiscard]] std::optional<Place> find_in(const Cells& row) const {
    const std::vector numbers = precise_numbers(row);
    for (std::size_t index = 1; index < numbers.size(); ++index) {
      for (const Place place :
           {Place{numbers[index - 1], numbers[index]}, Place{numbers[index], numbers[index - 1]}}) {
        if (low_.longitude <= place.longitude && place.longitude <= high_.longitude &&
            low_.latitude <= place.latitude && place.latitude <= high_.latitude) {
          return place;
        }
      }
    }
    return std::nullopt;
  }

 private:
  Place low_;
  Place high_;
};

}  // namespace

void refuse_places(const Columns& columns, const Shape& shape) {
  if ((shape.coordinates.empty() && !shape.has_unchecked_places) ||
      find_vertices(columns, *shape.ids)) {
    return;
  }
  const auto is_running_number = [&](const std::string& cell) {
    return whole_number(cell) && parse<double>(cell) <= shape.ids->vertex_count();
  };
  if (shape.has_unchecked_places &&
      columns.any_cell(find_place_ids(columns.names).value_or(0), is_running_number)) {
    throw InputError(
        message("these rows have coordinates, so their ids may not be the graph's; if they are, "
                "name their column with ",
                Option::query_columns));
  }
  const Extent extent(shape.coordinates);
  const std::size_t places = std::ranges::count_if(columns.rows, [&](const Cells& row) {
    const std::optional place = extent.find_in(row);
    return place && std::ranges::none_of(row, [&](const std::string& cell) {
             const std::optional vertex = shape.ids->find(without_formula_guard(cell));
             return vertex && !lie_apart(shape.coordinates[*vertex], *place);
           });
  });
  if (2 * places <= columns.rows.size()) {
    return;
  }
  throw InputError(message(
      "by their coordinates these rows are places, ",
      shape.roles.size() > 1
          ? message("but values belong to vertices; make the places the targets of a matrix")
          : message("but no header says lon and lat; give each a column, and name these with ",
                    Option::place_columns),
      "; or if the rows are vertices, head their column 'vertex'"));
}

bool heads_coordinates(Lines preview) {
  constexpr int most_lines = 50;
  for (int count = 0; count < most_lines && !preview.at_end(); ++count) {
    const std::string_view line = preview.take();
    const bool is_delimited = line.find_first_of(",;\t|") != std::string_view::npos;
    std::array<int, 3> counts{};  // of longitudes, latitudes and numbers
    for (std::size_t begin = 0, end = 0; begin < line.size(); begin = end + 1) {
      end = std::min(line.find_first_of(is_delimited ? ",;\t|" : " ", begin), line.size());
      const std::string_view cell = trim(line.substr(begin, end - begin));
      const bool is_longitude = fit_as_longitude(cell) > Fit::unknown;
      counts[0] += is_longitude ? 1 : 0;
      counts[1] += !is_longitude && fit_as_latitude(cell) > Fit::unknown ? 1 : 0;
      counts[2] += is_numeric(cell) ? 1 : 0;
    }
    if (counts[0] > 0 && counts[1] > 0 && counts[2] == 0) {
      // Labels such as "Long Lane North" have no numbers below them.
      return !preview.at_end() && (is_delimited || preview.take().find('.') != std::string::npos);
    }
  }
  return false;
}

std::array<std::size_t, 2> find_coordinates(const Columns& columns) {
  const VertexIds none(0);
  const std::vector chosen = choose_columns(columns, place_shape(none), {});
  return {chosen[0], chosen[1]};
}

std::optional<std::size_t> find_place_ids(std::span<const std::string> names) {
  const auto best = std::ranges::max_element(names, {}, fit_as_place_id);
  return best != names.end() && fit_as_place_id(*best) > Fit::unknown
             ? std::optional<std::size_t>(best - names.begin())
             : std::nullopt;
}

QueryFile<VertexOrPlace> read_place_table(TextInput& text, const QueryFileOptions& options,
                                          const VertexIds& ids,
                                          std::span<const Place> coordinates) {
  const VertexIds none(0);
  const Shape shape = place_shape(none);
  const TableReader reader(text, shape);
  const Columns& columns = reader.columns();
  const PlaceColumns chosen = at_line(
      reader.first_row().line, [&] { return choose_place_columns(columns, options.columns); });
  const std::optional vertex_column = find_vertices(columns, ids);
  const auto style_of = [&](std::size_t column) {
    return NumberStyle(columns, column, reader.sample().dialect.delimiter, options.decimal_mark);
  };
  const std::array styles{style_of(chosen.coordinates[0]), style_of(chosen.coordinates[1])};

  std::vector<VertexOrPlace> places;
  std::vector<VertexOrPlace> vertices;
  std::unordered_map<std::string, Place> known;
  std::string spare;
  reader.for_each_row([&](std::span<const std::string_view> cells) {
    if (vertex_column) {
      vertices.emplace_back(ids.index_of(without_formula_guard(cells[*vertex_column])));
      return;
    }
    const std::string id =
        chosen.id ? canonical(without_formula_guard(cells[*chosen.id])) : concat(places.size() + 1);
    if (id.empty() || !is_utf8(id)) {
      throw InputError(
          message("the place's id is ", id.empty() ? "empty" : quote(id), encoding_advice(id)));
    }
    const auto number = [&](std::size_t axis, const char* what) {
      return parse_number(styles.at(axis).plain(cells[chosen.coordinates.at(axis)], spare),
                          concat(what, " of place ", quote(id)));
    };
    const Place place{number(0, "longitude"), number(1, "latitude")};
    if (known.try_emplace(id, place).first->second != place) {
      throw InputError(message("two different places have the id ", quote(id), "; ",
                               Option::place_columns, " chooses another column"));
    }
    places.emplace_back(NamedPlace{id, place});
    if (const std::optional vertex = chosen.id ? ids.find(id) : std::nullopt;
        vertex && coincide(coordinates[*vertex], place)) {
      vertices.emplace_back(*vertex);
    }
  });
  return {std::move(vertices.size() >= places.size() ? vertices : places), false, reader.notices()};
}

}  // namespace gpusssp::detail::io
