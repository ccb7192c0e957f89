// TNTP, the format of transport research: `<KEY> value` lines, comments and a header after `~`, and
// a row for each link that ends in `;`. Nodes count from 1, and become labels.

#include <algorithm>
#include <array>
#include <utility>

#include "io/formats/formats.hpp"
#include "io/tables/arc_table.hpp"
#include "support/memory.hpp"

namespace gpusssp::detail::io {
namespace {

constexpr std::array standard_names{"init_node",      "term_node", "capacity", "length",
                                    "free_flow_time", "b",         "power",    "speed",
                                    "toll",           "link_type"};

struct Metadata {
  std::uint64_t nodes = 0;
  std::optional<std::uint64_t> links;
  std::optional<std::uint64_t> zones;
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
  } else if (key == "numberofzones") {
    metadata.zones = parse<std::uint64_t>(value.next());
  } else if (key == "firstthrunode") {
    metadata.first_through_node = value.count("first through node");
  } else if (key == "totalodflow") {
    throw InputError(
        "this is a TNTP trip table; the network is in the file that ends in _net.tntp");
  }
  return key == "endofmetadata";
}

/// Between blanks or, if that gives fewer than `width`, between tabs, where a cell can be empty.
std::span<const std::string_view> cells_in(std::string_view line, std::size_t width,
                                           CellSplitter& by_blanks, CellSplitter& by_tabs) {
  std::span cells = by_blanks.try_split(row_in(line));
  if (!cells.empty() && cells.size() < width && row_in(line).find('\t') != std::string_view::npos) {
    cells = by_tabs.try_split(trim_front(line.substr(0, line.find(';'))));
    cells = cells.first(std::min(cells.size(), std::max(width, filled_width(cells))));
  }
  return cells;
}

/// Older headers have tabs between names such as "Free Flow Time", and some stop short of the rows.
Columns find_columns(Lines preview) {
  CellSplitter by_blanks({});
  CellSplitter by_tabs({'\t'});
  Cells names(standard_names.begin(), standard_names.end());
  const std::string_view row = first_line(preview, "~");
  const std::size_t width = by_blanks.try_split(row_in(row)).size();
  if (width < 2) {
    throw InputError("the file lists no links");
  }
  for (std::string_view line; line != row; line = trim(preview.take())) {
    const std::string_view comment = row_in(line.substr(line.empty() ? 0 : 1));
    const bool has_tabs = comment.find('\t') != std::string_view::npos;
    for (CellSplitter* const splitter : {&by_blanks, &by_tabs}) {
      const std::span cells = splitter->try_split(comment);
      Cells words(cells.begin(), cells.end());
      std::erase_if(words, [&](auto& word) { return word.empty() && cells.size() > width; });
      // A sentence such as "links from A to B" is no header.
      const std::optional ends = find_ends(words);
      if (ends && (splitter == &by_tabs
                       ? has_tabs
                       : words.size() == width || (words.size() < width && ends->back() == 1))) {
        names = words;
      }
    }
  }
  const bool has_empty_cells =
      cells_in(row, names.size(), by_blanks, by_tabs).size() == names.size();
  names.resize(has_empty_cells ? names.size() : width);
  return {names};
}

bool names_time(std::string_view name) {
  return is_among(plain_name(name), "freeflowtime fftt ftime");
}

ArcLayout find_layout(const Columns& columns, ReadOptions options) {
  if (options.columns.empty() && !options.unweighted) {
    const auto usual = std::ranges::find_if(columns.names, names_time);
    if (usual == columns.names.end()) {
      throw InputError(message("no column is named free_flow_time; choose the weight with ",
                               Remedy{Option::columns, "1,2,WEIGHT"}));
    }
    options.columns = {"", "", concat(usual - columns.names.begin() + 1)};
  }
  return choose_arc_layout(columns, arc_shape(options), options);
}

/// Nodes that no link touches are vertices too.
void add_isolated_nodes(ArcTable& table, std::uint64_t nodes) {
  require_host_memory(
      static_cast<double>(nodes) * (sizeof(Arc<std::uint32_t>) + (2 * sizeof(ArcIndex))),
      concat("a network of ", nodes, " nodes"));
  ArcBatch all({});
  for (Vertex node = 1; node <= nodes; ++node) {
    all.add_unit(node, node);
  }
  table.add_vertices(std::move(all));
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
  const bool is_time = layout.weight && names_time(columns.names[*layout.weight]);
  ArcTable table(columns, layout, {.missing_weight = is_time ? "inf" : "", .is_tntp = true},
                 options);
  const auto parse_link = [&, width = columns.names.size()](TablePart& part,
                                                            std::string_view line) {
    CellSplitter by_tabs({'\t'});
    const std::span cells = cells_in(line, width, part.splitter, by_tabs);
    if (row_in(line).empty()) {
      return;
    }
    if (cells.size() != width) {
      throw InputError(
          concat("this row has ", cells.size(), " columns, but the first has ", width));
    }
    for (const std::size_t column : {layout.tail, layout.head}) {
      if (!parse_plain_unsigned(cells[column])) {
        throw InputError(concat("the node ", quote(cells[column]), " is not a plain whole number"));
      }
    }
    table.add_row(part, cells);
  };
  table.set_parts(
      text.parse_rest(TablePart(options, {}), parse_link, Declared{*metadata.links, "links"}));
  check_count(table.row_count(), *metadata.links, "links");

  ListedArcs listed;
  // A few networks, such as Munich's, do not number their nodes 1 to n, or their zones 1 to z.
  if (table.largest_code() <= metadata.nodes && metadata.nodes < LabelTable::first_drawn_code) {
    add_isolated_nodes(table, metadata.nodes);
    listed.tntp_zones = metadata.zones;
  }
  std::move(table).finish(listed);
  if (listed.vertex_count > metadata.nodes) {
    check_count(listed.vertex_count, metadata.nodes, "nodes");
  }
  while (listed.labels && listed.zone_count < listed.vertex_count &&
         parse<std::uint64_t>((*listed.labels)[listed.zone_count]) < metadata.first_through_node) {
    ++listed.zone_count;
  }
  if (listed.zone_count > 0) {
    listed.notices.push_back(
        concat("the nodes below ", metadata.first_through_node,
               " are zones, at which a path may start or end, but which it does not pass"));
  }
  return listed;
}

}  // namespace gpusssp::detail::io
