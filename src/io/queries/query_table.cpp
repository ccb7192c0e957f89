#include "io/queries/query_table.hpp"

#include <limits>
#include <map>

#include "io/queries/place_table.hpp"
#include "io/tables/table_reader.hpp"
#include "io/text/formula_guard.hpp"
#include "io/text/weights.hpp"

namespace gpusssp::detail::io {
namespace {

namespace fs = std::filesystem;
using CellViews = std::span<const std::string_view>;

/// GMNS numbers its zones apart from its nodes. Each has its centroids, and then its other nodes.
using Zones = std::map<std::string, std::array<Cells, 2>>;

std::string zone_key(std::string_view cell) {
  return whole_number(cell).value_or(std::string(cell));
}

void read_zones(TextInput& text, Zones& zones) {
  const Shape shape{{{"NODE"}, {"ZONE"}}, 1, "a node and its zone"};
  const TableReader reader(text, shape);
  const Columns& columns = reader.columns();
  if (columns.has("zone_id") && columns.has("node_id")) {
    const std::size_t node = columns.find("node_id");
    const std::size_t zone = columns.find("zone_id");
    const std::size_t type = columns.has("node_type") ? columns.find("node_type") : node;
    reader.for_each_row([&](CellViews cells) {
      const std::size_t rank = lower_case(cells[type]) == "centroid" ? 0 : 1;
      zones[zone_key(cells[zone])].at(rank).emplace_back(cells[node]);
    });
    zones.erase("");
  }
}

/// Empty if nothing speaks of zones, which are then vertices.
Zones find_zones(const fs::path& query_file, const QueryFileOptions& options) {
  const bool is_at_hand = options.node_file && fs::exists(*options.node_file);
  const fs::path path = is_at_hand ? *options.node_file : query_file.parent_path() / "node.csv";
  Zones zones;
  if (fs::exists(path)) {
    read_query_file(path, {.encoding = options.encoding},
                    [&](TextInput& text) { read_zones(text, zones); });
  }
  if (zones.empty() && options.node_file) {
    throw InputError(
        "zones are not the nodes of a GMNS network, and no node.csv with a zone_id says where "
        "they are; put one beside it, or give nodes, as under o_node_id and d_node_id");
  }
  return zones;
}

std::string_view node_of(std::string_view zone, Zones& zones) {
  const auto& [centroids, others] = zones[zone_key(zone)];
  const Cells& nodes = centroids.empty() ? others : centroids;
  if (nodes.size() != 1) {
    throw InputError(concat("node.csv gives the zone ", quote(zone), ' ', nodes.size(),
                            " nodes, and not one; give nodes, as under o_node_id and d_node_id"));
  }
  return nodes.front();
}

}  // namespace

std::vector<std::string> read_query_table(TextInput& text, const fs::path& path, const Shape& shape,
                                          const QueryFileOptions& options, const TakeRow& take_row,
                                          bool skips_strangers) {
  const TableReader reader(text, shape);
  const Columns& columns = reader.columns();
  const std::uint64_t first_line = reader.first_row().line;
  const std::vector chosen = at_line(first_line, [&] {
    refuse_places(columns, shape);
    return choose_columns(columns, shape, options.columns);
  });
  std::vector<NumberStyle> styles;
  std::vector<Zones> zones;
  for (const std::size_t column : chosen) {
    styles.emplace_back(columns, column, reader.sample().dialect.delimiter, options.decimal_mark);
    const bool holds_zones =
        zones.size() < shape.vertex_roles && has_word(columns.names[column], "zone zoneid taz");
    zones.push_back(holds_zones ? find_zones(path, options) : Zones());
  }

  std::vector<Vertex> vertices(shape.vertex_roles);
  std::vector<double> numbers(chosen.size() - vertices.size());
  std::string spare;
  reader.for_each_row([&](CellViews cells) {
    for (std::size_t role = 0; role < vertices.size(); ++role) {
      const std::string_view cell = without_formula_guard(cells[chosen[role]]);
      const std::string_view id = zones[role].empty() ? cell : node_of(cell, zones[role]);
      if (skips_strangers && is_utf8(id) && !shape.ids->find(id)) {
        return;
      }
      if (text.line_number() == first_line && !is_number(id) && !shape.ids->find(id)) {
        throw InputError(message("the graph has no vertex ", quote(id), encoding_advice(id),
                                 "; if this is a header, name its column with ",
                                 Option::query_columns));
      }
      vertices[role] = shape.ids->index_of(id);
    }
    for (std::size_t role = vertices.size(); role < chosen.size(); ++role) {
      const Role& meant = shape.roles[role];
      const std::string_view cell = styles[role].plain(cells[chosen[role]], spare);
      constexpr double infinity = std::numeric_limits<double>::infinity();
      numbers[role - vertices.size()] = meant.takes_infinity && parse<double>(cell) == infinity
                                            ? infinity
                                            : parse_number(cell, lower_case(meant.name));
    }
    take_row(vertices, numbers);
  });
  return reader.notices();
}

}  // namespace gpusssp::detail::io
