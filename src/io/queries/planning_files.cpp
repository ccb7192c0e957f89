// Demand, vertex values, coordinates and turns: as tables, TNTP trip tables and DIMACS `.co` files.

#include <gpusssp/planning_files.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>
#include <utility>

#include "io/formats/formats.hpp"
#include "io/queries/query_table.hpp"
#include "io/text/dimacs_lines.hpp"
#include "io/text/weights.hpp"

namespace gpusssp {
namespace detail::io {
namespace {

double checked_amount(double amount) {
  if (amount < 0) {
    throw InputError(concat("the amount ", amount, " is negative"));
  }
  return amount;
}

/// Both formats count from 1, which is what a TNTP network's labels do.
Vertex numbered_vertex(std::string_view id, std::string_view what, const VertexIds& ids) {
  Fields fields(id);
  const Vertex vertex = ids.labels() != nullptr ? ids.index_of(fields.required(what))
                                                : fields.vertex(what, ids.vertex_count());
  fields.expect_end();
  return vertex;
}

/// Another network's zones are as a rule nodes of this one too, so nothing else would show it.
void check_zones(std::optional<std::uint64_t> own, std::optional<std::uint64_t> of_network) {
  if (own && of_network && own != of_network) {
    throw InputError(concat("this trip table is for a network of ", *own,
                            " zones, but the graph has ", *of_network,
                            "; if the two do belong together, drop its <NUMBER OF ZONES>"));
  }
}

/// `<KEY> value` lines, then `Origin N` lines, each followed by `destination : amount;` entries.
std::vector<Trip> read_trip_table(TextInput& text, const VertexIds& ids,
                                  std::optional<std::uint64_t> network_zones) {
  std::vector<Trip> trips;
  Vertex origin = no_vertex;
  std::optional<double> declared;
  double total = 0;
  const auto add_entry = [&](std::string_view entry) {
    const std::size_t colon = entry.find(':');
    if (origin == no_vertex || colon == std::string_view::npos) {
      throw InputError(concat("expected 'Origin N', and then 'destination : amount;', but found ",
                              quote(entry)));
    }
    trips.push_back({origin, numbered_vertex(entry.substr(0, colon), "destination", ids),
                     checked_amount(parse_number(trim(entry.substr(colon + 1)), "amount"))});
    total += trips.back().amount;
  };
  text.read_until([&](std::string_view line) {
    line = trim(line);
    const std::string words = lower_case(line.substr(0, line.find('>')));
    if (words == "<total od flow") {
      declared = parse_number(trim(line.substr(line.find('>') + 1)), "total");
    } else if (words == "<number of zones") {
      check_zones(parse<std::uint64_t>(trim(line.substr(line.find('>') + 1))), network_zones);
    } else if (words == "<number of links") {
      throw InputError(
          "this is a TNTP network; the demand is in the file that ends in _trips.tntp");
    } else if (constexpr std::string_view word = "origin"; words.starts_with(word)) {
      origin = numbered_vertex(line.substr(word.size()), word, ids);
    } else if (line.find_first_of("<~") != 0) {
      for (std::size_t end = 0; !line.empty();
           line = trim(line.substr(std::min(end + 1, line.size())))) {
        end = std::min(line.find(';'), line.size());
        add_entry(line.substr(0, end));
      }
    }
    return false;
  });
  // Published tables round their totals to six digits.
  if (declared && std::abs(total - *declared) > std::max(0.5, 1e-4 * total)) {
    throw InputError(concat("the trips add up to ", total, ", but <TOTAL OD FLOW> says ", *declared,
                            "; if the file is not cut off, drop that line"));
  }
  if (trips.empty()) {
    throw InputError("the trip table lists no trips");
  }
  return trips;
}

void set_place(std::vector<Place>& places, Vertex vertex, Place place, const VertexIds& ids) {
  const Place known = std::exchange(places[vertex], place);
  if (!std::isnan(known.longitude) &&
      (known.longitude != place.longitude || known.latitude != place.latitude)) {
    throw InputError(concat("vertex ", quote(ids.id_of(vertex)), " is given two different places"));
  }
}

}  // namespace
}  // namespace detail::io

namespace io = detail::io;

QueryFile<Trip> read_demand(const std::filesystem::path& path, const VertexIds& ids,
                            const QueryFileOptions& options) {
  return io::read_query_file(path, options, [&](io::TextInput& text) {
    if (const std::string_view line = io::first_line(text.preview(), "~");
        line.starts_with('<') && line.find('>') != std::string_view::npos) {
      return QueryFile<Trip>{io::read_trip_table(text, ids, options.tntp_zones), true};
    }
    const io::Shape shape{.roles = {{"ORIGIN"}, {"DESTINATION"}, {"AMOUNT", io::fit_as_amount}},
                          .vertex_roles = 2,
                          .row = "an origin, a destination and an amount",
                          .ids = &ids};
    QueryFile<Trip> file;
    file.notices = io::read_query_table(text, path, shape, options, [&](auto ends, auto numbers) {
      file.entries.push_back({ends[0], ends[1], io::checked_amount(numbers[0])});
    });
    return file;
  });
}

QueryFile<double> read_vertex_values(const std::filesystem::path& path, const VertexIds& ids,
                                     const QueryFileOptions& options,
                                     std::span<const Place> coordinates) {
  if (!coordinates.empty() && coordinates.size() != ids.vertex_count()) {
    throw InputError("the coordinates belong to another graph");
  }
  io::Shape shape{.roles = {{"VERTEX"}, {"VALUE", io::fit_as_value}},
                  .vertex_roles = 1,
                  .row = "a vertex and a value",
                  .ids = &ids,
                  .coordinates = coordinates};
  shape.roles.resize(std::max(options.columns.size(), shape.roles.size()), shape.roles.back());
  QueryFile<double> file{std::vector<double>((shape.roles.size() - 1) * ids.vertex_count())};
  file.notices = io::read_query_file(path, options, [&](io::TextInput& text) {
    return io::read_query_table(text, path, shape, options, [&](auto vertices, auto numbers) {
      for (std::size_t column = 0; column < numbers.size(); ++column) {
        file.entries[(column * ids.vertex_count()) + vertices[0]] += numbers[column];
      }
    });
  });
  return file;
}

QueryFile<Place> read_coordinates(const std::filesystem::path& path, const VertexIds& ids,
                                  const QueryFileOptions& options) {
  return io::read_query_file(path, options, [&](io::TextInput& text) {
    QueryFile<Place> file{std::vector<Place>(ids.vertex_count()), true};
    const std::string extension = io::format_extension(path);
    if (io::problem_kind(text.preview()) == "aux" || extension == ".co") {
      io::read_dimacs_records(text, "p aux sp co", 'v', "vertices", [&](io::Fields& fields) {
        const auto degrees = [&](std::string_view what) {
          return io::parse_number(fields.required(what), what) / 1e6;
        };
        const Vertex vertex = io::numbered_vertex(fields.required("vertex"), "vertex", ids);
        io::set_place(file.entries, vertex, {degrees("longitude"), degrees("latitude")}, ids);
      });
      return file;
    }
    // TNTP counts from 1. Its header is `Node X Y ;`.
    const std::string_view header = io::first_line(text.preview());
    file.is_dimacs = extension == ".tntp" || header.ends_with("\t;") || header.ends_with(" ;");
    const bool has_labels = ids.labels() != nullptr;
    const VertexIds from_one(ids.vertex_count(), IdBase::one);
    const io::Shape shape{
        .roles = {{"VERTEX"}, {"X", io::fit_as_longitude}, {"Y", io::fit_as_latitude}},
        .vertex_roles = 1,
        .row = "a vertex, a longitude and a latitude",
        .ids = file.is_dimacs && !has_labels ? &from_one : &ids};
    const auto take_row = [&](auto vertices, auto numbers) {
      io::set_place(file.entries, vertices[0], {numbers[0], numbers[1]}, ids);
    };
    // A table of nodes may have some that no link touches.
    file.notices = io::read_query_table(text, path, shape, options, take_row, has_labels);
    return file;
  });
}

QueryFile<VertexTurn> read_turns(const std::filesystem::path& path, const VertexIds& ids,
                                 const QueryFileOptions& options) {
  const io::Shape shape = io::turn_shape(&ids);
  QueryFile<VertexTurn> file;
  file.notices = io::read_query_file(path, options, [&](io::TextInput& text) {
    return io::read_query_table(text, path, shape, options, [&](auto vertices, auto numbers) {
      if (numbers[0] < 0) {
        throw InputError(
            detail::concat("the cost ", numbers[0], " is negative; a ban is written inf"));
      }
      file.entries.push_back({vertices[0], vertices[1], vertices[2], numbers[0]});
    });
  });
  return file;
}

}  // namespace gpusssp
