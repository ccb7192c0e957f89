// Edge lists: SNAP, KONECT, GAP, LDBC, and the tables that people's tools save.

#include <algorithm>
#include <iterator>
#include <utility>

#include "io/formats/formats.hpp"
#include "io/tables/arc_table.hpp"
#include "io/tables/lookalikes.hpp"

namespace gpusssp::detail::io {
namespace {

namespace fs = std::filesystem;
using Header = TableLayout::Header;

struct Part : TablePart {
  std::uint64_t comments = 0;
  Tally row_like_comments{};
};

/// Where semicolons separate cells, a point often separates thousands.
bool points_could_group_thousands(const TableSample& sample, std::size_t column) {
  bool has_point = false;
  for (const SampleRow& row : sample.rows) {
    const std::string_view cell =
        column < row.cells.size() ? std::string_view(row.cells[column]) : "";
    const std::size_t point = cell.find('.');
    if (point != std::string_view::npos && (cell.size() - point != 4 || cell.starts_with('0'))) {
      return false;
    }
    has_point = has_point || point != std::string_view::npos;
  }
  return has_point && sample.dialect.delimiter == ';';
}

/// The "(Place)" of Neo4j's `:START_ID(Place)`.
std::string_view id_space(std::string_view name) {
  const std::size_t mark = name.find("_ID(");
  return mark == std::string_view::npos ? "" : name.substr(mark + 3);
}

class EdgeListReader {
 public:
  EdgeListReader(TextInput& text, const fs::path& path, const ReadOptions& options)
      : text_(text),
        path_(path),
        extension_(format_extension(path)),
        options_(options),
        sample_(take_sample()),
        table_(detect_layout(sample_, options), options) {}

  ListedArcs read() && {
    heed_opening_comments();
    read_header();
    notice_doubts();
    read_rows();
    refuse_row_of_sizes();
    const std::optional listed_vertices = extension_ == ".e" ? add_ldbc_vertices() : std::nullopt;
    std::move(table_).finish(listed_);
    if (listed_vertices && *listed_vertices != listed_.vertex_count) {
      throw InputError(concat("the .v file beside it lists ", *listed_vertices,
                              " vertices, but the two files name ", listed_.vertex_count));
    }
    return std::move(listed_);
  }

 private:
  [[nodiscard]] const TableLayout& layout() const { return table_.layout(); }
  [[nodiscard]] const SampleRow& first_row() const { return sample_.rows.front(); }

  [[nodiscard]] bool first_row_is_guessed_arc() const {
    return layout().header != Header::first_row && !options_.header && !layout().has_attributes;
  }

  /// Leaves the text at the first row.
  TableSample take_sample() {
    if (extension_ == ".e" && !options_.direction) {
      throw InputError(message("an LDBC .e file does not give its direction; pass ",
                               Option::directed, " or ", Option::undirected));
    }
    std::vector comments = read_opening_comments();
    TableSample sample = sample_table(text_.preview(), text_.line_number(), options_.comments);
    if (sample.rows.empty()) {
      throw InputError(message("the file lists no arcs",
                               comments.empty() ? Message()
                                                : message("; if its lines are no comments, pass ",
                                                          Option::no_comments)));
    }
    sample.comments = std::move(comments);
    if (!options_.format && options_.comments) {
      refuse_lgl(sample, text_.preview(), extension_);
    }
    if (options_.columns.empty() && sample.dialect.attributes.empty()) {
      refuse_adjacency_matrix(sample);
    }
    return sample;
  }

  std::vector<std::string> read_opening_comments() {
    constexpr std::size_t most_kept = 100'000;
    const Dialect dialect{.has_comments = options_.comments};
    std::vector<std::string> comments;
    while (true) {
      Lines lines = text_.preview();
      std::uint64_t count = 0;
      for (auto line = lines.next(); line && !dialect.holds_cells(*line); line = lines.next()) {
        ++count;
      }
      if (count == 0) {
        return comments;
      }
      text_.read_until([&](std::string_view line) {
        if (dialect.is_comment(line)) {
          (comments.size() < most_kept ? comments.emplace_back() : comments.back()) = line;
        }
        return --count == 0;
      });
    }
  }

  void heed_opening_comments() {
    CellSplitter splitter(sample_.dialect);
    const std::span comments = sample_.comments;
    for (const std::string& comment :
         comments.first(comments.size() - (layout().header == Header::last_comment ? 1 : 0))) {
      heed_direction(comment);
      if (looks_like_row(comment, splitter, layout().width(), layout().weight)) {
        row_like_comments_.add(comment);
      }
    }
  }

  /// KONECT opens with `% sym`, `% asym` or `% bip`, and SNAP with `# Undirected graph`.
  void heed_direction(std::string_view comment) {
    Fields fields(comment);
    const std::string_view marker = fields.next();
    const std::string word = lower_case(marker.size() > 1 ? marker.substr(1) : fields.next());
    if (marker.starts_with('%') && word == "sym") {
      listed_.direction = Direction::undirected;
    }
    if (marker.starts_with('%') && word == "bip") {
      throw InputError("the two sides of a KONECT bipartite graph use the same ids; renumber one");
    }
    const bool is_symmetric =
        word.ends_with("matrixmarket") && trim(comment).ends_with("symmetric");
    if ((word == "undirected" || is_symmetric) && !options_.direction) {
      notice("a comment calls the graph undirected, but its arcs were read as directed; pass ",
             Option::undirected, " to mirror them");
    }
  }

  void read_header() {
    // A label or a weight cannot hold a line break, so most tables need not be searched for one.
    const bool has_other_columns = layout().width() > (layout().weight ? 3 : 2);
    if (has_other_columns || std::ranges::any_of(sample_.rows, [](const SampleRow& row) {
          return row.text.find_first_of("\r\n") != std::string::npos;
        })) {
      text_.join_quoted_lines(sample_.dialect);
    }
    if (layout().header != Header::first_row) {
      return;
    }
    text_.read_until([&](std::string_view row) { return row == first_row().text; });
    if (!options_.header && options_.columns.empty()) {
      notice("line ", first_row().line, ", ", quote(first_row().text), ", was taken as a header");
    }
    if (sample_.has_row_names) {
      notice(
          "the header is one cell short, so the first column was taken for R's row names, and "
          "positions do not count it");
    }
  }

  /// What was read one way, but could have been meant another.
  void notice_doubts() {
    // `0 1` opens a great many edge lists.
    const bool is_common_arc = layout().width() == 2 && sample_.dialect.delimiter != ',';
    if (first_row_is_guessed_arc() && first_row().line == 1 && sample_.first_row_counts() &&
        !is_common_arc) {
      notice("line 1, ", quote(first_row().text),
             ", was read as an arc; if it is the header that pandas gives columns without names, "
             "pass ",
             Option::header);
    }
    if (first_row_is_guessed_arc() && options_.columns.empty() &&
        may_be_adjacency_matrix(sample_)) {
      notice("the rows were read as three arcs, though they could be an adjacency matrix");
    }
    if (const std::optional weight = layout().weight;
        weight && !options_.unweighted && points_could_group_thousands(sample_, *weight)) {
      notice("a point in a weight was read as a decimal point, so 1.200 is not 1200");
    }
    if (layout().has_attributes && !options_.direction) {
      notice("NetworkX's edge list does not give its direction; unless it was a DiGraph, pass ",
             Option::undirected);
    }
    const Cells& names = layout().columns.names;
    if (id_space(names[layout().tail]) != id_space(names[layout().head])) {
      notice("the two ends have different ID spaces, but equal ids were read as one vertex");
    }
  }

  void read_rows() {
    std::uint64_t comments = 0;
    for (Part& part :
         text_.parse_rest(Part{{ArcBatch(options_), CellSplitter(sample_.dialect)}},
                          [&](Part& chunk, std::string_view row) {
                            if (!table_.add_plain_row(chunk, row, sample_.dialect.delimiter)) {
                              parse_row(chunk, row);
                            }
                          })) {
      comments += part.comments;
      row_like_comments_.merge(part.row_like_comments);
      table_.append(std::move(static_cast<TablePart&>(part)));
    }
    if (table_.row_count() == 0) {
      throw InputError(message("the file has a header, but lists no arcs",
                               row_like_comments_.count == 0
                                   ? Message()
                                   : message("; ", skipped_rows_notice(row_like_comments_))));
    }
    if (row_like_comments_.count > 0) {
      notice(skipped_rows_notice(row_like_comments_));
    }
    if (comments > 0) {
      notice("lines among the arcs that start with # or % were skipped as comments: ", comments);
    }
  }

  void parse_row(Part& part, std::string_view row) {
    const std::size_t width = layout().width();
    if (sample_.dialect.is_comment(row)) {
      if (looks_like_row(row, part.splitter, width, layout().weight)) {
        part.row_like_comments.add(row);
      } else {
        ++part.comments;
      }
      return;
    }
    const std::span cells = part.splitter.split(row);
    if (cells.empty()) {
      return;
    }
    if (cells.size() < width ||
        (layout().has_attributes ? cells.size() : filled_width(cells)) > width) {
      throw InputError(message("this row has ", filled_width(cells), " columns, but line ",
                               first_row().line, " has ", width,
                               format_was_guessed()
                                   ? message("; if this is no edge list, name its ", Option::format)
                                   : Message()));
    }
    table_.add_row(part, cells);
  }

  void refuse_row_of_sizes() {
    if (!first_row_is_guessed_arc() || options_.format || !options_.columns.empty()) {
      return;
    }
    const Cells& cells = first_row().cells;
    if (may_give_sizes(cells, table_.row_count() - 1, format_was_guessed()) &&
        table_.largest_code(1) <= parse<std::uint64_t>(cells.front()).value_or(0)) {
      throw LineError(first_row().line,
                      message("this row may give the graph's size or be an arc; pass ",
                              Option::header, " to skip it, ", Option::no_header,
                              " to keep it, or name another ", Option::format));
    }
  }

  /// Gives each vertex of the `.v` file an index, isolated or not, and returns their number.
  std::optional<std::uint64_t> add_ldbc_vertices() {
    const bool is_compressed = lower_case(path_.extension().string()) != extension_;
    fs::path beside = is_compressed ? path_.parent_path() / path_.stem() : path_;
    beside.replace_extension(".v");
    if (is_compressed && !fs::exists(beside)) {
      beside += path_.extension();
    }
    if (!fs::exists(beside)) {
      notice(
          "there is no .v file beside it, outside any archive, so isolated vertices are missing");
      return std::nullopt;
    }
    return read_file(beside, [&](Input& input) {
      const auto add_vertex = [&](ArcBatch& batch, std::string_view line) {
        if (sample_.dialect.holds_cells(line)) {
          const Vertex code = table_.code_of(Fields(line).next());
          batch.add_unit(code, code);
        }
      };
      std::uint64_t count = 0;
      for (ArcBatch& batch : TextInput(input, options_).parse_rest(ArcBatch({}), add_vertex)) {
        count += batch.size();
        table_.add_vertices(std::move(batch));
      }
      return count;
    });
  }

  [[nodiscard]] bool format_was_guessed() const {
    return !options_.format && !is_edge_list_extension(extension_);
  }

  template <class... Parts>
  void notice(const Parts&... parts) {
    listed_.notices.push_back(message(parts...));
  }

  TextInput& text_;
  const fs::path& path_;
  std::string extension_;
  const ReadOptions& options_;
  TableSample sample_;
  ArcTable table_;
  Tally row_like_comments_;
  ListedArcs listed_;
};

}  // namespace

ListedArcs read_edge_list(TextInput& text, const fs::path& path, const ReadOptions& options) {
  return EdgeListReader(text, path, options).read();
}

}  // namespace gpusssp::detail::io
