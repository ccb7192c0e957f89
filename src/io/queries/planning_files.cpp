// Demand, vertex values and coordinates: as tables, as TNTP trip tables and as DIMACS `.co` files.

#include <gpusssp/planning_files.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string_view>
#include <utility>

#include "io/formats/formats.hpp"
#include "io/queries/query_table.hpp"
#include "io/tables/column_names.hpp"
#include "io/text/dimacs_lines.hpp"
#include "io/text/weights.hpp"

namespace gpusssp {
namespace detail::io {
namespace {

template <class Read>
auto read_text(const std::filesystem::path& path, const Read& read) {
  return read_file(path, [&](Input& input) {
    const ReadOptions defaults;
    TextInput text(input, defaults);
    return read(text);
  });
}

QueryTable read_rows(TextInput& text, const QueryShape& shape, const VertexIds& ids,
                     const QueryFileOptions& options) {
  QueryTable table = read_query_table(text, shape, ids, options);
  if (table.vertices.empty()) {
    throw InputError(concat("the file has no row with ", shape.row));
  }
  return table;
}

/// Both formats count from 1, which is what a TNTP network's labels do.
Vertex numbered_vertex(std::string_view id, std::string_view what, const VertexIds& ids) {
  Fields fields(id);
  const Vertex vertex = ids.labels() != nullptr ? ids.index_of(fields.required(what))
                                                : fields.vertex(what, ids.vertex_count());
  fields.expect_end();
  return vertex;
}

bool is_trip_table(Lines preview) {
  while (const std::optional line = preview.next()) {
    if (const std::string_view row = trim(*line); !row.empty() && !row.starts_with('~')) {
      return row.starts_with('<') && row.find('>') != std::string_view::npos;
    }
  }
  return false;
}

/// `<KEY> value` lines, then `Origin N` lines, each followed by `destination : amount;` entries.
class TripTable {
 public:
  explicit TripTable(const VertexIds& ids) : ids_(ids) {}

  void parse(std::string_view line) {
    line = trim(line);
    if (line.empty() || line.starts_with('~')) {
      return;
    }
    if (const std::size_t close = line.find('>');
        line.starts_with('<') && close != std::string_view::npos) {
      const std::string key = plain_name(line.substr(0, close));
      if (key == "totalodflow") {
        declared_total_ = parse_number(trim(line.substr(close + 1)), "total");
      } else if (key == "numberoflinks") {
        throw InputError(
            "this is a TNTP network; the demand is in the file that ends in _trips.tntp");
      }
    } else if (constexpr std::string_view word = "origin";
               lower_case(line.substr(0, word.size())) == word) {
      origin_ = numbered_vertex(line.substr(word.size()), "origin", ids_);
    } else {
      while (!line.empty()) {
        const std::size_t end = std::min(line.find(';'), line.size());
        add_entry(line.substr(0, end));
        line = trim(line.substr(std::min(end + 1, line.size())));
      }
    }
  }

  [[nodiscard]] QueryFile<Trip> finish() && {
    if (file_.entries.empty()) {
      throw InputError("the trip table lists no trips");
    }
    // Published tables round their totals, so a difference need not mean a file that was cut off.
    if (declared_total_ && std::abs(total_ - *declared_total_) > 1e-5 * *declared_total_) {
      file_.notices.push_back(
          concat("the trips add up to ", total_, ", but the header says ", *declared_total_));
    }
    return std::move(file_);
  }

 private:
  void add_entry(std::string_view entry) {
    const std::size_t colon = entry.find(':');
    if (origin_ == no_vertex || colon == std::string_view::npos) {
      throw InputError(concat("expected ",
                              origin_ == no_vertex ? "'Origin N'" : "'destination : amount;'",
                              ", but found ", quote(entry)));
    }
    const double amount = parse_number(trim(entry.substr(colon + 1)), "amount");
    if (amount < 0) {
      throw InputError(concat("the amount in ", quote(entry), " is negative"));
    }
    file_.entries.push_back(
        {origin_, numbered_vertex(entry.substr(0, colon), "destination", ids_), amount});
    total_ += amount;
  }

  const VertexIds& ids_;
  QueryFile<Trip> file_{{}, true};
  Vertex origin_ = no_vertex;
  std::optional<double> declared_total_;
  double total_ = 0;
};

void set_place(std::vector<Place>& places, Vertex vertex, Place place, const VertexIds& ids) {
  if (std::abs(place.longitude) > 180 || std::abs(place.latitude) > 90) {
    throw InputError(concat("vertex ", quote(ids.id_of(vertex)), " lies at ", place.longitude, ", ",
                            place.latitude, ", which is no longitude and latitude in degrees"));
  }
  const Place known = std::exchange(places[vertex], place);
  if (!std::isnan(known.longitude) &&
      (known.longitude != place.longitude || known.latitude != place.latitude)) {
    throw InputError(concat("vertex ", quote(ids.id_of(vertex)), " is given two different places"));
  }
}

void parse_place(Fields& fields, double per_degree, const VertexIds& ids,
                 std::vector<Place>& places) {
  const auto degrees = [&](std::string_view what) {
    return parse_number(fields.required(what), what) / per_degree;
  };
  const Vertex vertex = numbered_vertex(fields.required("vertex"), "vertex", ids);
  set_place(places, vertex, {degrees("longitude"), degrees("latitude")}, ids);
  fields.expect_end();
}

/// `v id x y`, in millionths of a degree.
void read_dimacs_places(TextInput& text, const VertexIds& ids, std::vector<Place>& places) {
  std::uint64_t declared = 0;
  std::uint64_t found = 0;
  read_problem_line(text, "p aux sp co",
                    [&](Fields& fields) { declared = fields.count("number of vertices"); });
  text.read_until([&](std::string_view line) {
    if (Fields fields(line); !is_dimacs_comment(fields)) {
      expect_record(fields, 'v');
      parse_place(fields, 1e6, ids, places);
      ++found;
    }
    return false;
  });
  check_count(found, declared, "vertices");
}

/// A header `Node X Y ;`, and rows that end in a semicolon as well.
bool is_tntp_nodes(Lines preview) {
  Fields header(preview.next().value_or(""));
  return std::ranges::all_of(std::array{"node", "x", "y", ";"},
                             [&](const char* word) { return lower_case(header.next()) == word; });
}

void read_tntp_places(TextInput& text, const VertexIds& ids, std::vector<Place>& places) {
  text.read_until([](std::string_view /*header*/) { return true; });
  text.read_until([&](std::string_view line) {
    line = trim(line);
    if (Fields fields(line.substr(0, line.size() - (line.ends_with(';') ? 1 : 0)));
        !fields.at_end()) {
      parse_place(fields, 1, ids, places);
    }
    return false;
  });
}

}  // namespace
}  // namespace detail::io

namespace io = detail::io;

QueryFile<Trip> read_demand(const std::filesystem::path& path, const VertexIds& ids,
                            const QueryFileOptions& options) {
  return io::read_text(path, [&](io::TextInput& text) {
    if (io::is_trip_table(text.preview())) {
      io::TripTable table(ids);
      text.read_until([&](std::string_view line) {
        table.parse(line);
        return false;
      });
      return std::move(table).finish();
    }
    const io::QueryTable table = io::read_rows(text,
                                               {2,
                                                {{"amount", "demand", "trips", "flow", "volume"}},
                                                "an origin, a destination and an amount"},
                                               ids, options);
    QueryFile<Trip> file{{}, false, table.notices};
    for (std::size_t row = 0; row < table.numbers.size(); ++row) {
      file.entries.push_back(
          {table.vertices[2 * row], table.vertices[(2 * row) + 1], table.numbers[row]});
    }
    return file;
  });
}

QueryFile<double> read_vertex_values(const std::filesystem::path& path, const VertexIds& ids,
                                     const QueryFileOptions& options) {
  return io::read_text(path, [&](io::TextInput& text) {
    const io::QueryTable table =
        io::read_rows(text, {1, {{"value"}}, "a vertex and a value", true}, ids, options);
    QueryFile<double> file{std::vector<double>(ids.vertex_count()), false, table.notices};
    for (std::size_t row = 0; row < table.vertices.size(); ++row) {
      file.entries[table.vertices[row]] += table.numbers[row];
    }
    return file;
  });
}

QueryFile<Place> read_coordinates(const std::filesystem::path& path, const VertexIds& ids,
                                  const QueryFileOptions& options) {
  return io::read_text(path, [&](io::TextInput& text) {
    QueryFile<Place> file{std::vector<Place>(ids.vertex_count())};
    file.is_dimacs =
        io::problem_kind(text.preview()) == "aux" || io::format_extension(path) == ".co";
    if (file.is_dimacs) {
      io::read_dimacs_places(text, ids, file.entries);
      return file;
    }
    if (io::is_tntp_nodes(text.preview())) {
      file.is_dimacs = true;
      io::read_tntp_places(text, ids, file.entries);
      return file;
    }
    const io::QueryShape shape{
        1,
        {{"longitude", "lon", "lng", "long", "x", "xcoord"}, {"latitude", "lat", "y", "ycoord"}},
        "a vertex, a longitude and a latitude",
        true};
    const io::QueryTable table = io::read_rows(text, shape, ids, options);
    for (std::size_t row = 0; row < table.vertices.size(); ++row) {
      io::set_place(file.entries, table.vertices[row],
                    {table.numbers[2 * row], table.numbers[(2 * row) + 1]}, ids);
    }
    file.notices = table.notices;
    return file;
  });
}

}  // namespace gpusssp
