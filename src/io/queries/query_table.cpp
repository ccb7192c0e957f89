#include "io/queries/query_table.hpp"

#include <map>
#include <optional>

#include "io/tables/table_reader.hpp"
#include "io/text/formula_guard.hpp"
#include "io/text/weights.hpp"

namespace gpusssp::detail::io {
namespace {

namespace fs = std::filesystem;
using Row = std::span<const std::string_view>;

void for_each_row(TextInput& text, const TableSample& sample, const TableReader& reader,
                  const std::function<void(Row)>& take) {
  CellSplitter splitter(sample.dialect);
  text.read_until([&](std::string_view row) {
    if (const Row cells = reader.cells_of(row, splitter); !cells.empty()) {
      take(cells);
    }
    return false;
  });
}

/// GMNS numbers its zones apart from its nodes, and its `node.csv` says which node is in which.
class Zones {
 public:
  Zones(const fs::path& query_file, const QueryFileOptions& options) {
    const fs::path beside = query_file.parent_path() / "node.csv";
    const fs::path path =
        options.node_file && fs::exists(*options.node_file) ? *options.node_file : beside;
    if (fs::exists(path)) {
      read_query_file(path, {.encoding = options.encoding}, [&](TextInput& text) { read(text); });
    }
    if (nodes_.empty() && options.node_file) {
      throw InputError(
          "zones are not the nodes of a GMNS network, and no node.csv with a zone_id says where "
          "they are; put one beside it, or give nodes, as under o_node_id and d_node_id");
    }
  }

  /// Without a table of nodes, a zone is a vertex.
  [[nodiscard]] std::string_view node_of(std::string_view zone) const {
    if (nodes_.empty()) {
      return zone;
    }
    const auto found = nodes_.find(whole_number(zone).value_or(std::string(zone)));
    const Cells* const nodes =
        found == nodes_.end() ? nullptr : &found->second.at(found->second[1].empty() ? 0 : 1);
    if (nodes == nullptr || nodes->size() > 1) {
      throw InputError(concat("node.csv gives the zone ", quote(zone), ' ',
                              nodes == nullptr ? 0 : nodes->size(), " nodes, and not one; give ",
                              "nodes, as under o_node_id and d_node_id"));
    }
    return nodes->front();
  }

 private:
  void read(TextInput& text) {
    const Shape shape{{{"NODE"}, {"ZONE"}}, 1, "a node and its zone"};
    const TableSample sample = sample_table(text, shape, text.options());
    if (sample.rows.empty()) {
      return;
    }
    const ReadOptions options{.header = true};
    const TableReader reader(sample, shape, options);
    const Columns& columns = reader.columns();
    if (!columns.has("zone_id") || !columns.has("node_id")) {
      return;
    }
    const std::size_t node = columns.find("node_id");
    const std::size_t zone = columns.find("zone_id");
    const std::size_t type = columns.has("node_type") ? columns.find("node_type") : node;
    std::vector<Message> notices;
    reader.start(text, 0, notices);
    for_each_row(text, sample, reader, [&](Row cells) {
      if (!cells[zone].empty()) {
        nodes_[whole_number(cells[zone]).value_or(std::string(cells[zone]))]
            .at(lower_case(cells[type]) == "centroid" ? 1 : 0)
            .emplace_back(cells[node]);
      }
    });
  }

  /// Each zone's other nodes, and its centroids, which outrank them.
  std::map<std::string, std::array<Cells, 2>> nodes_;
};

}  // namespace

std::vector<std::string> read_query_table(TextInput& text, const fs::path& path, const Shape& shape,
                                          const QueryFileOptions& options, const TakeRow& take_row,
                                          bool skips_strangers) {
  const TableSample sample = sample_table(text, shape, text.options());
  const std::string none = concat("the file has no row with ", shape.row, " of this graph");
  if (sample.rows.empty()) {
    throw InputError(none);
  }
  const TableReader reader(sample, shape, text.options());
  const Columns& columns = reader.columns();
  const std::uint64_t first_line = sample.rows.front().line;
  const std::vector chosen =
      at_line(first_line, [&] { return choose_columns(columns, shape, options.columns); });
  std::vector<NumberStyle> styles;
  std::vector<bool> holds_zones;
  std::optional<Zones> zones;
  for (const std::size_t column : chosen) {
    styles.emplace_back(columns, column, sample.dialect.delimiter, options.decimal_mark);
    holds_zones.push_back(holds_zones.size() < shape.vertex_roles &&
                          has_word(columns.names[column], "zone zoneid"));
    if (holds_zones.back() && !zones) {
      zones.emplace(path, options);
    }
  }
  std::vector<Message> notices;
  reader.start(text, 0, notices);

  std::vector<Vertex> vertices(shape.vertex_roles);
  std::vector<double> numbers(chosen.size() - vertices.size());
  std::string spare;
  bool has_rows = false;
  for_each_row(text, sample, reader, [&](Row cells) {
    for (std::size_t role = 0; role < vertices.size(); ++role) {
      const std::string_view cell = without_formula_guard(cells[chosen[role]]);
      if (skips_strangers && is_utf8(cell) && !shape.is_vertex(cells[chosen[role]])) {
        return;
      }
      try {
        vertices[role] = shape.ids->index_of(holds_zones[role] ? zones->node_of(cell) : cell);
      } catch (const InputError& cause) {
        const bool may_be_header = text.line_number() == first_line && !is_number(cell);
        throw InputError(message(cause.message(),
                                 may_be_header ? message(". If this is a header, name its column "
                                                         "with ",
                                                         Option::query_columns)
                                               : Message()));
      }
    }
    for (std::size_t role = vertices.size(); role < chosen.size(); ++role) {
      numbers[role - vertices.size()] = parse_number(styles[role].plain(cells[chosen[role]], spare),
                                                     lower_case(shape.roles[role].name));
    }
    take_row(vertices, numbers);
    has_rows = true;
  });
  if (!has_rows) {
    throw InputError(none);
  }
  return notices.empty() ? Cells() : Cells{notices.front().text(options.wording)};
}

}  // namespace gpusssp::detail::io
