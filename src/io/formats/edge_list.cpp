// Edge lists: SNAP, KONECT, GAP, LDBC, and what spreadsheets save. Nearly any text parses as one,
// so much of this file is about noticing when it should not.

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>
#include <variant>

#include <gpusssp/vertex_ids.hpp>

#include "io/formats/arc_rows.hpp"
#include "io/formats/edge_list_layout.hpp"
#include "io/formats/formats.hpp"
#include "io/formats/label_table.hpp"
#include "io/text/table.hpp"

namespace gpusssp::detail::io {
namespace {

namespace fs = std::filesystem;

struct Part {
  ArcBatch arcs;
  CellSplitter splitter;
  std::uint64_t comments = 0;

  void finish() { arcs.finish(); }
};

class EdgeListReader {
 public:
  EdgeListReader(TextInput& text, const fs::path& path, const ReadOptions& options)
      : text_(text), path_(path), extension_(format_extension(path)), options_(options) {}

  ListedArcs read() && {
    if (extension_ == ".e" && !options_.direction) {
      throw InputError(message("an LDBC .e file does not give its direction; pass ",
                               Option::directed, " or ", Option::undirected));
    }
    read_opening_comments();
    read_layout();
    read_rows();
    refuse_row_of_sizes();
    resolve_labels();
    return std::move(listed_);
  }

 private:
  void read_opening_comments() {
    for (std::uint64_t count = count_opening_comments(); count > 0;
         count = count_opening_comments()) {
      text_.read_until([&](std::string_view line) {
        heed_comment(Fields(line));
        return --count == 0;
      });
    }
  }

  std::uint64_t count_opening_comments() {
    Lines lines = text_.preview();
    std::uint64_t count = 0;
    for (auto line = lines.next(); line && !holds_cells(*line); line = lines.next()) {
      ++count;
    }
    return count;
  }

  /// KONECT opens with `% sym`, `% asym` or `% bip`, and SNAP with `# Undirected graph`.
  void heed_comment(Fields fields) {
    const std::string_view marker = fields.next();
    const std::string word = lower_case(marker.size() > 1 ? marker.substr(1) : fields.next());
    if (marker.starts_with('%') && word == "sym") {
      listed_.direction = Direction::undirected;
    }
    if (marker.starts_with('%') && word == "bip") {
      throw InputError("the two sides of a KONECT bipartite graph use the same ids; renumber one");
    }
    if (word == "undirected" && !options_.direction) {
      notice("a comment calls the graph undirected, but its arcs were read as directed; pass ",
             Option::undirected, " to mirror them");
    }
  }

  void read_layout() {
    std::vector<SampleLine> sample = sample_lines(text_.preview());
    if (sample.empty()) {
      throw InputError("the file lists no arcs");
    }
    for (SampleLine& line : sample) {
      line.number += text_.line_number();
    }
    layout_ = detect_layout(sample, options_);
    if (layout_.has_header) {
      text_.read_until([](std::string_view /*header*/) { return true; });
    }
    if (layout_.has_header && !options_.header && options_.columns.empty()) {
      notice(concat("line ", layout_.first_row_line, ", ", quote(sample.front().text),
                    ", was taken as a header"));
    }
    if (!layout_.weight_column && !options_.unweighted) {
      notice("there is no weight column, so every arc has weight 1");
    }
    if (layout_.may_group_thousands && !options_.unweighted) {
      notice("a point in a weight was read as a decimal point, so 1.200 is not 1200");
    }
  }

  void read_rows() {
    std::vector<Part> parts =
        text_.parse_rest(Part{ArcBatch(options_), CellSplitter(layout_.delimiter)},
                         [&](Part& part, std::string_view line) { parse_row(part, line); });
    std::uint64_t comments = 0;
    for (Part& part : parts) {
      listed_.batches.push_back(std::move(part.arcs));
      comments += part.comments;
    }
    if (listed_.arc_count() == 0) {
      throw InputError("the file has a header, but lists no arcs");
    }
    if (comments > 0) {
      notice(concat("lines among the arcs that start with # or % were skipped as comments: ",
                    comments));
    }
  }

  void parse_row(Part& part, std::string_view line) {
    if (options_.columns.empty() && parse_plain_row(part.arcs, line)) {
      return;
    }
    if (is_table_comment(line)) {
      ++part.comments;
      return;
    }
    const std::span cells = part.splitter.split(line);
    if (cells.empty()) {
      return;
    }
    const std::size_t width = layout_.first_row.size();
    if (cells.size() < width || filled_width(cells) > width) {
      throw InputError(message("this row has ", filled_width(cells), " columns, but line ",
                               layout_.first_row_line, " has ", width,
                               format_was_guessed()
                                   ? message("; if this is no edge list, name its ", Option::format)
                                   : Message()));
    }
    part.arcs.add(labels_.code_of(cells[layout_.tail_column]),
                  labels_.code_of(cells[layout_.head_column]),
                  layout_.weight_column ? cells[*layout_.weight_column] : "1");
  }

  /// The rows of most large files are small integers with one separator between them, and need
  /// neither cutting into cells nor the dictionary. Returns false for any other row.
  bool parse_plain_row(ArcBatch& arcs, std::string_view line) const {
    static_assert(LabelTable::first_drawn_code > 99'999'999, "eight digits are their own code");
    std::array<std::uint32_t, 3> cells{0, 0, 1};
    const std::size_t width = layout_.first_row.size();
    for (std::size_t column = 0; column < width; ++column) {
      const auto [value, length] = leading_digits(line);
      const bool ends_cell = column + 1 == width
                                 ? length == line.size()
                                 : length < line.size() && line[length] == layout_.delimiter;
      if (length == 0 || !ends_cell || (length > 1 && line.front() == '0')) {
        return false;
      }
      cells[column] = value;
      line.remove_prefix(std::min(length + 1, line.size()));
    }
    arcs.add(cells[0], cells[1], cells[2]);
    return true;
  }

  /// `n m` above m arcs, `n n m` above m entries, and a regular METIS graph all pass for edge
  /// lists.
  void refuse_row_of_sizes() {
    if (layout_.has_header || options_.header || options_.format || !options_.columns.empty()) {
      return;
    }
    std::vector<std::uint64_t> sizes;
    sizes.reserve(layout_.first_row.size());
    for (const std::string& cell : layout_.first_row) {
      sizes.push_back(parse<std::uint64_t>(cell).value_or(0));
    }
    const std::uint64_t rows = listed_.arc_count() - 1;
    const std::uint64_t entries = rows * sizes.size();
    const bool counts_rows = sizes.back() == rows && (sizes.size() == 2 || sizes[0] == sizes[1]);
    const bool is_metis = format_was_guessed() && sizes[0] == rows &&
                          (sizes[1] == entries || 2 * sizes[1] == entries);
    if (rows > 1 && (counts_rows || is_metis) && largest_later_code() <= sizes[0]) {
      throw LineError(layout_.first_row_line,
                      message("this row may give the graph's size or be an arc; pass ",
                              Option::header, " to skip it, ", Option::no_header,
                              " to keep it, or name another ", Option::format));
    }
  }

  Vertex largest_later_code() {
    Vertex largest = 0;
    bool is_first = true;
    for (ArcBatch& batch : listed_.batches) {
      batch.for_each_ends([&](Vertex tail, Vertex head) {
        largest = std::exchange(is_first, false) ? 0 : std::max({largest, tail, head});
      });
    }
    return largest;
  }

  void resolve_labels() {
    const std::size_t arc_batches = listed_.batches.size();
    const std::optional listed_vertices = extension_ == ".e" ? add_ldbc_vertices() : std::nullopt;
    const Labels& labels =
        listed_.labels.emplace(std::move(labels_).resolve(listed_.batches, options_.threads));
    listed_.batches.resize(arc_batches, ArcBatch(options_));
    listed_.vertex_count = static_cast<Vertex>(labels.size());
    if (listed_vertices && *listed_vertices != labels.size()) {
      throw InputError(concat("the .v file beside it lists ", *listed_vertices,
                              " vertices, but the two files name ", labels.size()));
    }
    notice_mixed_labels(labels);
  }

  /// Adds each vertex of the `.v` file as a passing self-loop, so that isolated ones get an index.
  std::optional<std::uint64_t> add_ldbc_vertices() {
    const bool is_compressed = lower_case(path_.extension().string()) != extension_;
    fs::path beside = is_compressed ? path_.parent_path() / path_.stem() : path_;
    beside.replace_extension(".v");
    if (is_compressed && !fs::exists(beside)) {
      beside += path_.extension();
    }
    if (!fs::exists(beside)) {
      notice("there is no .v file beside it, so isolated vertices are missing");
      return std::nullopt;
    }
    const ArcIndex arcs = listed_.arc_count();
    read_file(beside, [&](Input& input) {
      const auto add_vertex = [&](ArcBatch& batch, std::string_view line) {
        if (holds_cells(line)) {
          const Vertex code = labels_.code_of(Fields(line).next());
          batch.add_unit(code, code);
        }
      };
      std::ranges::move(TextInput(input, options_).parse_rest(ArcBatch(options_), add_vertex),
                        std::back_inserter(listed_.batches));
    });
    return listed_.arc_count() - arcs;
  }

  /// One stray cell, or `7` beside `07` or `7.0`, makes a vertex of its own.
  void notice_mixed_labels(const Labels& labels) {
    std::optional<std::string> integer;
    std::optional<std::string> other;
    for (Vertex vertex = 0; !labels.all_integers() && vertex < labels.size(); ++vertex) {
      std::string label = labels[vertex];
      (parse_plain_unsigned(label) ? integer : other) = std::move(label);
    }
    if (integer && other) {
      notice(concat("the labels mix integers such as ", *integer, " with text such as ",
                    quote(*other), ", so all are compared as text"));
    }
  }

  [[nodiscard]] bool format_was_guessed() const {
    return !options_.format && !is_edge_list_extension(extension_);
  }

  template <class... Parts>
  void notice(const Parts&... parts) {
    listed_.notices.push_back(message(parts...).text(options_.wording));
  }

  TextInput& text_;
  const fs::path& path_;
  std::string extension_;
  const ReadOptions& options_;
  EdgeListLayout layout_;
  LabelTable labels_;
  ListedArcs listed_;
};

}  // namespace

ListedArcs read_edge_list(TextInput& text, const fs::path& path, const ReadOptions& options) {
  return EdgeListReader(text, path, options).read();
}

void write_edge_list(OutputFile& file, const AnyGraph& graph, bool as_csv) {
  const char delimiter = as_csv ? ',' : '\t';
  if (as_csv) {
    file.write("from,to,weight\n");
  }
  std::visit(
      [&]<Weight W>(const Graph<W>& typed) {
        const VertexIds ids(typed);
        write_arcs(file, typed, [&](std::string& text, const Arc<W>& arc) {
          for (const Vertex vertex : {arc.tail, arc.head}) {
            if (ids.all_integers()) {
              text += ids.id_of(vertex);
            } else {
              append_quoted(text, ids.id_of(vertex));
            }
            text += delimiter;
          }
          append(text, arc.weight, '\n');
        });
      },
      graph);
}

}  // namespace gpusssp::detail::io
