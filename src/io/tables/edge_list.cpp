// Edge lists: SNAP, KONECT, GAP, LDBC, and the tables that people's tools save.

#include <algorithm>
#include <utility>

#include "io/formats/formats.hpp"
#include "io/tables/arc_table.hpp"
#include "io/tables/lookalikes.hpp"
#include "io/tables/table_reader.hpp"

namespace gpusssp::detail::io {
namespace {

namespace fs = std::filesystem;

/// KONECT opens with `% sym`, `% asym` or `% bip`, and SNAP with `# Undirected graph`.
bool calls_undirected(const SampleRow& comment) {
  const std::string text = lower_case(trim(comment.text));
  Fields words(std::string_view(text).substr(std::min(text.find_first_not_of("#%"), text.size())));
  const std::string_view word = words.next();
  if (text.starts_with('%') && word == "bip") {
    throw InputError("the two sides of a KONECT bipartite graph use the same ids; renumber one");
  }
  return (text.starts_with('%') && word == "sym") || text.ends_with(": undirected") ||
         (word == "matrixmarket" && text.ends_with("symmetric")) ||
         (word == "undirected" &&
          (words.at_end() ||
           has_word(words.next(), "graph network edges edge weighted unweighted")));
}

/// Gives each vertex of the `.v` file an index, isolated or not, and returns their number.
std::optional<std::uint64_t> add_ldbc_vertices(ArcTable& table, const fs::path& path,
                                               const ReadOptions& options) {
  const bool is_compressed = lower_case(path.extension().string()) != ".e";
  fs::path beside = is_compressed ? path.parent_path() / path.stem() : path;
  beside.replace_extension(".v");
  if (is_compressed && !fs::exists(beside)) {
    beside += path.extension();
  }
  if (!fs::exists(beside)) {
    return std::nullopt;
  }
  return read_file(beside, [&](Input& input) {
    const auto add_vertex = [&, dialect = Dialect{}](ArcBatch& batch, std::string_view line) {
      if (dialect.holds_cells(line)) {
        const Vertex code = table.code_of(Fields(line).next());
        batch.add_unit(code, code);
      }
    };
    std::uint64_t count = 0;
    for (ArcBatch& batch : TextInput(input, options).parse_rest(ArcBatch({}), add_vertex)) {
      count += batch.size();
      table.add_vertices(std::move(batch));
    }
    return count;
  });
}

ArcTable table_of(const TableReader& reader, const Shape& shape, const ReadOptions& options) {
  const Columns& columns = reader.columns();
  const Dialect& dialect = reader.sample().dialect;
  ReadOptions chosen = options;
  const std::size_t keys = dialect.attributes.size();
  if (keys > 0 && chosen.columns.empty() && columns.names.size() == keys + 2) {
    chosen.columns = {"1", "2", ""};
  }
  // Without a header, `1,2,` lacks its weight.
  if (filled_width(columns.names) == 0 && columns.names.size() == 2 && dialect.delimiter != '\t' &&
      reader.first_row().cells.size() == 3 && chosen.columns.empty() && !options.unweighted) {
    throw LineError(reader.first_row().line,
                    message("the weight is empty; if there are none, pass ", Option::unweighted));
  }
  const ArcLayout layout =
      at_line(reader.first_row().line, [&] { return choose_arc_layout(columns, shape, chosen); });
  const std::vector<bool>& quoted = reader.sample().rows.back().quoted;
  // NetworkX's own rule for an edge without the attribute.
  const bool has_default = keys > 0 && layout.weight && columns.names[*layout.weight] == "weight";
  const CellRules rules{dialect.delimiter, has_default ? "1" : "",
                        layout.tail < quoted.size() && quoted[layout.tail] && !quoted.back()};
  return {columns, layout, rules, options};
}

}  // namespace

ListedArcs read_edge_list(TextInput& text, const fs::path& path, const ReadOptions& options) {
  const std::string extension = format_extension(path);
  if (extension == ".e" && !options.direction) {
    throw InputError(message("an LDBC .e file does not give its direction; pass ", Option::directed,
                             " or ", Option::undirected));
  }
  const bool is_guessed = !options.format && !is_edge_list_extension(extension);
  Shape shape = arc_shape(options);
  shape.advice =
      is_guessed ? message("; if this is no edge list, name its ", Option::format) : Message();
  const TableReader reader(text, shape);
  const TableSample& sample = reader.sample();
  refuse_lookalikes(sample, text.preview(), extension, options);

  ListedArcs listed;
  const bool is_undirected = std::ranges::any_of(sample.comments, calls_undirected);
  ReadOptions heeded = options;
  if (is_undirected && !options.direction && !options.reverse_weight) {
    heeded.direction = listed.direction = Direction::undirected;
  }
  ArcTable table = table_of(reader, shape, heeded);
  listed.notices = reader.notices();
  table.set_parts(text.parse_rest(
      TablePart(options, sample.dialect), [&](TablePart& part, std::string_view row) {
        if (!table.add_plain_row(part, row)) {
          if (const std::span cells = reader.cells_of(row, part.splitter); !cells.empty()) {
            table.add_row(part, cells);
          }
        }
      }));
  if (!sample.dialect.attributes.empty() && !heeded.direction) {
    listed.notices.push_back(
        message("NetworkX's edge list does not give its direction; unless it was a DiGraph, pass ",
                Option::undirected)
            .text(options.wording));
  } else if (filled_width(reader.columns().names) == 0 && !options.header && !options.format &&
             options.columns.empty()) {
    refuse_row_of_sizes(sample.rows.front(), table, is_guessed);
  }
  const std::optional count =
      extension == ".e" ? add_ldbc_vertices(table, path, options) : std::nullopt;
  std::move(table).finish(listed);
  if (count && count != listed.vertex_count) {
    throw InputError(concat("the .v file beside it lists ", *count,
                            " vertices, but the two files name ", listed.vertex_count));
  }
  if (extension == ".e" && !count) {
    listed.notices.emplace_back(
        "there is no .v file beside it, outside any archive, so isolated vertices are missing");
  }
  if (listed.columns && plain_name(listed.columns->tail) == "fromnodeid") {
    listed.node_file = fs::absolute(path).parent_path() / "node.csv";
  }
  return listed;
}

}  // namespace gpusssp::detail::io
