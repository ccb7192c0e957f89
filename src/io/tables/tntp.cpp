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

/// Older headers have tabs between names such as "Free Flow Time".
Cells names_in(std::string_view header, std::size_t width) {
  for (const char delimiter : {'\t', blanks}) {
    CellSplitter splitter({delimiter});
    const std::span cells = splitter.split(row_in(header));
    Cells names(cells.begin(), cells.end());
    std::erase(names, "");
    if (names.size() == width && std::ranges::none_of(names, is_number) && find_ends(names)) {
      return names;
    }
  }
  Cells names(standard_names.begin(), standard_names.end());
  names.resize(width);
  return names;
}

TableLayout find_layout(Lines preview, const ReadOptions& options) {
  std::vector<std::string_view> comments;
  std::optional line = preview.next();
  for (; line && row_in(*line).empty(); line = preview.next()) {
    if (trim(*line).starts_with('~')) {
      comments.push_back(trim(*line).substr(1));
    }
  }
  const std::size_t width = line ? CellSplitter({}).split(row_in(*line)).size() : 0;
  if (width < 2) {
    throw InputError("the file lists no links");
  }
  TableLayout layout{.columns = {names_in(comments.empty() ? "" : comments.back(), width)}};
  const EndColumns ends = find_ends(layout.columns.names).value_or(EndColumns{0, 1});
  layout.tail = ends.tail;
  layout.head = ends.head;
  layout.bare_na_is_missing = true;
  layout.take_given_columns(options);
  if (options.columns.empty() && !options.unweighted) {
    const auto usual = std::ranges::find_if(layout.columns.names, [](const std::string& name) {
      return plain_name(name) == "freeflowtime" || plain_name(name) == "fftt";
    });
    if (usual == layout.columns.names.end()) {
      throw InputError(message("no column is named free_flow_time; choose the weight with ",
                               Remedy{Option::columns, "1,2,WEIGHT"}));
    }
    layout.weight = usual - layout.columns.names.begin();
  }
  return layout;
}

void parse_link(ArcTable& table, TablePart& part, std::string_view line) {
  const std::span cells = part.splitter.split(row_in(line));
  if (cells.empty()) {
    return;
  }
  const TableLayout& layout = table.layout();
  if (cells.size() != layout.width()) {
    throw InputError(
        concat("this row has ", cells.size(), " columns, but the first has ", layout.width()));
  }
  for (const std::size_t column : {layout.tail, layout.head}) {
    if (!parse_plain_unsigned(cells[column])) {
      throw InputError(concat("the node ", quote(cells[column]), " is not a plain whole number"));
    }
  }
  table.add_row(part, cells);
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
  ArcTable table(find_layout(text.preview(), options), options);
  for (TablePart& part : text.parse_rest(
           TablePart{ArcBatch(options), CellSplitter({})},
           [&](TablePart& chunk, std::string_view line) { parse_link(table, chunk, line); },
           Declared{*metadata.links, "links"})) {
    table.append(std::move(part));
  }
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
