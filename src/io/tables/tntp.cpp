// TNTP, the format of transport research: `<KEY> value` lines, comments and a header after `~`, and
// a row for each link that ends in `;`. Nodes count from 1, and become labels.

#include <algorithm>
#include <array>
#include <utility>

#include "io/formats/formats.hpp"
#include "io/tables/arc_table.hpp"
#include "io/text/weights.hpp"
#include "support/memory.hpp"

namespace gpusssp::detail::io {
namespace {

constexpr std::array standard_names{"init_node",      "term_node", "capacity", "length",
                                    "free_flow_time", "b",         "power",    "speed",
                                    "toll",           "link_type"};

struct Metadata {
  std::uint64_t nodes = 0;
  std::optional<std::uint64_t> links;
  std::uint64_t first_through_node = 1;
};

/// Without the closing semicolon; empty for a comment.
std::string_view row_in(std::string_view line) {
  line = trim(line);
  return line.starts_with('~') ? ""
                               : trim(line.substr(0, line.size() - (line.ends_with(';') ? 1 : 0)));
}

/// Returns true at the end of the metadata.
bool read_metadata_line(std::string_view line, Metadata& metadata) {
  line = trim(line);
  const std::size_t close = line.find('>');
  if (row_in(line).empty()) {
    return false;
  }
  if (!line.starts_with('<') || close == std::string_view::npos) {
    throw InputError(
        concat("expected '<KEY> value' or '<END OF METADATA>', but found ", quote(line)));
  }
  const std::string key = plain_name(line.substr(0, close));
  Fields value(line.substr(close + 1));
  if (key == "numberofnodes") {
    metadata.nodes = value.vertex_count();
  } else if (key == "numberoflinks") {
    metadata.links = value.count("number of links");
  } else if (key == "firstthrunode") {
    metadata.first_through_node = value.count("first through node");
  } else if (key == "totalodflow") {
    throw InputError(
        "this is a TNTP trip table; the network is in the file that ends in _net.tntp");
  }
  return key == "endofmetadata";
}

/// Between blanks or, if `delimiter` is a tab, between tabs, where a cell can be empty.
Cells cells_in(std::string_view line, char delimiter) {
  CellSplitter splitter({delimiter});
  const std::span cells = splitter.split(row_in(line));
  return {cells.begin(), cells.end()};
}

/// Older headers have tabs between names such as "Free Flow Time", and some stop short.
std::optional<Cells> names_in(std::string_view comment, std::size_t width) {
  for (const char delimiter : {'\t', blanks}) {
    Cells names = cells_in(comment, delimiter);
    if (names.size() > width) {
      std::erase(names, "");
    }
    // A sentence such as "links from A to B" is no header.
    const std::optional ends = find_ends(names);
    if (ends && (delimiter == '\t' || names.size() == width ||
                 (names.size() < width && ends == std::array<std::size_t, 2>{0, 1}))) {
      return names;
    }
  }
  return std::nullopt;
}

Columns find_columns(Lines preview) {
  std::vector<std::string_view> comments;
  std::optional line = preview.next();
  for (; line && row_in(*line).empty(); line = preview.next()) {
    if (trim(*line).starts_with('~') && line->find('"') == std::string_view::npos) {
      comments.push_back(trim(*line).substr(1));
    }
  }
  std::size_t width = line ? cells_in(*line, blanks).size() : 0;
  if (width < 2) {
    throw InputError("the file lists no links");
  }
  Cells names(standard_names.begin(), standard_names.end());
  const std::size_t tabbed_width = cells_in(*line, '\t').size();
  for (const std::string_view comment : comments) {
    names = names_in(comment, std::max(width, tabbed_width)).value_or(names);
  }
  // A row that has as many tabs as the header has names may leave cells empty.
  names.resize(tabbed_width == names.size() ? std::max(width, tabbed_width) : width);
  return {names};
}

ArcLayout find_layout(const Columns& columns, ReadOptions options) {
  if (options.columns.empty() && !options.unweighted) {
    const auto usual = std::ranges::find_if(columns.names, [](const std::string& name) {
      return is_among(plain_name(name), "freeflowtime fftt ftime");
    });
    if (usual == columns.names.end()) {
      throw InputError(message("no column is named free_flow_time; choose the weight with ",
                               Remedy{Option::columns, "1,2,WEIGHT"}));
    }
    options.columns = {"", "", concat(usual - columns.names.begin() + 1)};
  }
  return choose_arc_layout(columns, arc_shape(options), options);
}

std::vector<TablePart> parse_links(TextInput& text, ArcTable& table, const ArcLayout& layout,
                                   std::size_t width, std::uint64_t links) {
  const auto parse_link = [&](TablePart& part, std::string_view line) {
    std::span cells = part.splitter.split(row_in(line));
    std::optional<CellSplitter> tabs;
    if (!cells.empty() && cells.size() < width && line.find('\t') != std::string_view::npos) {
      const std::string_view row = trim_front(line);
      cells = tabs.emplace(Dialect{'\t'}).split(row.substr(0, row.find(';')));
      cells = cells.first(std::min(cells.size(), std::max(width, filled_width(cells))));
    }
    if (cells.empty()) {
      return;
    }
    if (cells.size() != width) {
      throw InputError(
          concat("this row has ", cells.size(), " columns, but the first has ", width));
    }
    for (const std::size_t column : {layout.tail, layout.head}) {
      if (!whole_number(cells[column]) || cells[column].starts_with('-')) {
        throw InputError(concat("the node ", quote(cells[column]), " is not a whole number"));
      }
    }
    table.add_row(part, cells);
  };
  return text.parse_rest(TablePart(text.options(), {}), parse_link, Declared{links, "links"});
}

/// Nodes that no link touches are vertices too, unless the file does not number them 1 to n.
void add_isolated_nodes(ArcTable& table, std::uint64_t nodes) {
  if (table.largest_code() > nodes || nodes >= LabelTable::first_drawn_code) {
    return;
  }
  require_host_memory(
      static_cast<double>(nodes) * (sizeof(Arc<std::uint32_t>) + (2 * sizeof(ArcIndex))),
      concat("a network of ", nodes, " nodes"));
  ArcBatch all({});
  for (Vertex node = 1; node <= nodes; ++node) {
    all.add_unit(node, node);
  }
  table.add_vertices(std::move(all));
}

Vertex count_labels_below(const Labels& labels, std::uint64_t node) {
  Vertex count = 0;
  while (count < labels.size() && parse<std::uint64_t>(labels[count]) < node) {
    ++count;
  }
  return count;
}

}  // namespace

ListedArcs read_tntp(TextInput& text, const ReadOptions& options) {
  Metadata metadata;
  if (!text.read_until([&](std::string_view line) { return read_metadata_line(line, metadata); })) {
    throw InputError("the file ends before '<END OF METADATA>'");
  }
  if (metadata.nodes == 0 || !metadata.links) {
    throw InputError("a TNTP network needs '<NUMBER OF NODES>' and '<NUMBER OF LINKS>'");
  }
  const Columns columns = find_columns(text.preview());
  const ArcLayout layout = find_layout(columns, options);
  // A link without a time cannot be travelled: the collection leaves 0 km at 0 km/h empty.
  ArcTable table(columns, layout, {.missing_weight = "inf"}, options);
  table.set_parts(parse_links(text, table, layout, columns.names.size(), *metadata.links));
  check_count(table.row_count(), *metadata.links, "links");
  add_isolated_nodes(table, metadata.nodes);

  ListedArcs listed;
  std::move(table).finish(listed);
  if (listed.vertex_count > metadata.nodes) {
    check_count(listed.vertex_count, metadata.nodes, "nodes");
  }
  if (listed.labels) {
    listed.first_through_vertex = count_labels_below(*listed.labels, metadata.first_through_node);
  }
  if (listed.first_through_vertex > 0) {
    listed.notices.push_back(
        message("the nodes below ", metadata.first_through_node,
                " are zones, at which a path may start or end, but which it does not pass"));
  }
  return listed;
}

}  // namespace gpusssp::detail::io
