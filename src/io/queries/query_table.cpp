#include "io/queries/query_table.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "io/tables/column_names.hpp"
#include "io/tables/table_sample.hpp"
#include "io/text/weights.hpp"

namespace gpusssp::detail::io {
namespace {

class QueryTableReader {
 public:
  QueryTableReader(TextInput& text, const QueryShape& shape, const VertexIds& ids,
                   const QueryFileOptions& options)
      : text_(text), shape_(shape), ids_(ids), options_(options) {}

  QueryTable read() && {
    take_sample();
    if (!sample_.rows.empty()) {
      try {
        find_header();
        choose_columns();
      } catch (const InputError& cause) {
        throw LineError(sample_.rows.front().line, cause.message());
      }
    }
    CellSplitter splitter(sample_.dialect);
    text_.join_quoted_lines(sample_.dialect);
    text_.read_until([&](std::string_view row) {
      parse_row(splitter, row);
      return false;
    });
    if (skipped_.count > 0) {
      notice(skipped_rows_notice(skipped_));
    }
    return std::move(table_);
  }

 private:
  [[nodiscard]] std::size_t wanted_width() const {
    return shape_.vertex_columns + shape_.number_names.size();
  }
  [[nodiscard]] const Cells& names() const { return columns_.names; }
  [[nodiscard]] bool is_vertex(std::string_view cell) const { return ids_.find(cell).has_value(); }

  /// In a list of single vertices a line may be a label with spaces, commas or a `#` in it.
  [[nodiscard]] bool is_label_line(std::string_view line) const {
    return wanted_width() == 1 && columns_.names.size() <= 1 && is_vertex(trim(line));
  }

  void take_sample() {
    sample_.dialect = {'\t', options_.comments};
    Lines lines = text_.preview();
    std::optional line = lines.next();
    while (line && !sample_.dialect.holds_cells(*line)) {
      line = lines.next();
    }
    if (!line) {
      return;
    }
    const std::string first(trim(*line));
    const TableSample single_column{
        sample_.dialect, {}, {{text_.line_number() + lines.count(), first, {first}}}};
    const bool may_be_list = wanted_width() == 1 && options_.columns.empty();
    sample_ = may_be_list && is_vertex(first)
                  ? single_column
                  : sample_table(text_.preview(), text_.line_number(), options_.comments);
    if (may_be_list && !sample_.rows.empty() && sample_.dialect.delimiter == blanks &&
        !is_table_with_blanks()) {
      const Cells cells = sample_.rows.front().cells;
      sample_ = single_column;
      if (cells.size() == 1) {
        sample_.rows.front().cells = cells;  // without its quotes
      }
    }
  }

  /// Only a header shows that spaces stand between columns, and not within names.
  [[nodiscard]] bool is_table_with_blanks() const {
    const SampleRow& first = sample_.rows.front();
    const auto is_known = [](std::string_view name) {
      return names_vertices(name) != Likelihood::no;
    };
    return sample_.has_row_names || (first.cells.size() > 1 && !is_known(first.text) &&
                                     (std::ranges::any_of(first.cells, is_known) ||
                                      sample_.comment_header(first.cells.size()).has_value()));
  }

  void find_header() {
    Cells first = sample_.rows.front().cells;
    first.resize(std::max(filled_width(first), std::min(first.size(), wanted_width())));
    Cells wanted = options_.columns;
    std::erase_if(wanted, is_position);
    const auto fits = [&](const Cells& header) {
      return wanted.empty()
                 ? is_header(header)
                 : std::ranges::all_of(wanted, [in = Columns{header}](const std::string& name) {
                     return in.has(name);
                   });
    };
    const std::optional comment = sample_.comment_header(first.size());
    has_header_comment_ = !sample_.has_row_names && !fits(first) && comment &&
                          (wanted.empty() ? has_usual_name(*comment) : fits(*comment));
    has_header_row_ = sample_.has_row_names || fits(first) ||
                      (!wanted.empty() && !has_header_comment_) ||
                      (first.front().empty() && sample_.first_row_counts(1));
    if (has_header_row_) {
      columns_ = {first, sample_.has_row_names ? 1U : 0U};
    } else {
      columns_.names = has_header_comment_ ? *comment : Cells(first.size());
    }
    if (!has_header_row_ && first.size() > 1 && sample_.dialect.delimiter == ',' &&
        sample_.first_row_counts()) {
      notice(
          message("the first row was read as a query; delete it if it is the header that pandas "
                  "gives columns without names"));
    }
  }

  [[nodiscard]] bool has_usual_name(const Cells& header) const {
    return shape_.vertex_columns == 2 ? find_ends(header).has_value()
                                      : std::ranges::any_of(header, [](const std::string& name) {
                                          return names_vertices(name) != Likelihood::no;
                                        });
  }

  /// A lone word passes for a header only if it is a usual one, so that a mistyped first vertex is
  /// still an error.
  [[nodiscard]] bool is_header(const Cells& row) const {
    const auto vertices = static_cast<std::size_t>(
        std::ranges::count_if(row, [&](const std::string& cell) { return is_vertex(cell); }));
    if (std::ranges::any_of(row, is_number) || vertices >= shape_.vertex_columns ||
        std::ranges::any_of(row, means_missing)) {
      return false;
    }
    const bool has_numbers_below = ids_.all_integers() || !shape_.number_names.empty();
    return has_usual_name(row) || (row.size() > 1 && has_numbers_below);
  }

  void choose_columns() {
    for (const std::string& column : options_.columns) {
      chosen_.push_back(columns_.find(column));
    }
    if (!chosen_.empty() && chosen_.size() != shape_.vertex_columns &&
        chosen_.size() != wanted_width()) {
      throw InputError(
          message("expected the columns of ", shape_.row, " from ", Option::query_columns));
    }
    if (chosen_.empty()) {
      chosen_ = vertex_columns();
    }
    while (chosen_.size() < wanted_width()) {
      chosen_.push_back(number_column(shape_.number_names[chosen_.size() - shape_.vertex_columns]));
    }
    if (options_.columns.empty() && names().size() > wanted_width()) {
      std::string list;
      for (const std::size_t column : chosen_) {
        append(list, list.empty() ? "" : ", ", columns_.spell(column));
      }
      notice(message("these columns were taken for ", shape_.row, ": ", list));
    }
  }

  /// All but an index column and those already chosen.
  [[nodiscard]] std::vector<std::size_t> free_columns() const {
    const bool has_index = has_header_row_ && names().front().empty();
    std::vector<std::size_t> columns(names().size());
    std::iota(columns.begin(), columns.end(), std::size_t{0});
    std::erase_if(columns, [&](std::size_t column) {
      return (has_index && column == 0) || std::ranges::count(chosen_, column) > 0;
    });
    return columns;
  }

  [[nodiscard]] std::vector<std::size_t> vertex_columns() const {
    if (const std::optional ends = find_ends(names()); ends && shape_.vertex_columns == 2) {
      return {ends->tail, ends->head};
    }
    for (const Likelihood likelihood : {Likelihood::surely, Likelihood::perhaps}) {
      std::vector columns = free_columns();
      std::erase_if(columns, [&](std::size_t column) {
        // R calls a bare vector `x`, but beside other columns that is a coordinate.
        return names_vertices(names()[column]) != likelihood || plain_name(names()[column]) == "x";
      });
      if (shape_.vertex_columns == 1 && !columns.empty()) {
        return columns.size() == 1 ? columns : ask();
      }
    }
    std::vector columns = free_columns();
    if (columns.size() != wanted_width()) {
      ask();
    }
    columns.resize(shape_.vertex_columns);
    if (columns.size() == 2 && (end_suggested(names()[columns[0]]) == End::head ||
                                end_suggested(names()[columns[1]]) == End::tail)) {
      ask();
    }
    return columns;
  }

  [[nodiscard]] std::size_t number_column(const std::vector<std::string_view>& usual_names) const {
    const std::vector columns = free_columns();
    const auto named = std::ranges::find_if(columns, [&](std::size_t column) {
      return std::ranges::count(usual_names, plain_name(names()[column])) > 0;
    });
    if (named == columns.end() && columns.size() != wanted_width() - chosen_.size()) {
      ask();
    }
    return named == columns.end() ? columns.front() : *named;
  }

  [[noreturn]] std::vector<std::size_t> ask() const {
    const bool has_choice = names().size() >= wanted_width();
    throw InputError(
        message("expected ", shape_.row, ", but found ", quote(sample_.rows.front().text),
                has_choice ? message("; choose columns with ", Option::query_columns) : Message()));
  }

  void parse_row(CellSplitter& splitter, std::string_view row) {
    if (is_label_line(row) && (!has_header_row_ || is_past_first_row_)) {
      table_.vertices.push_back(ids_.index_of(trim(row)));
      is_past_first_row_ = is_past_first_row_ || sample_.dialect.holds_cells(row);
      return;
    }
    if (!sample_.dialect.holds_cells(row)) {
      const bool is_header = has_header_comment_ && row == sample_.comments.back();
      if (sample_.dialect.is_comment(row) && !is_header &&
          looks_like_row(row, splitter, names().empty() ? wanted_width() : names().size(),
                         std::nullopt)) {
        skipped_.add(row);
      }
      return;
    }
    const bool is_first_row = !std::exchange(is_past_first_row_, true);
    if (is_first_row && has_header_row_) {
      return;
    }
    const std::span cells = splitter.split(names().size() == 1 ? trim(row) : row);
    if (cells.size() < names().size() || filled_width(cells) > names().size() || chosen_.empty()) {
      throw InputError(concat(
          "expected ", shape_.row,
          names().size() > wanted_width() ? concat(" among ", names().size(), " columns") : "",
          ", but found ", quote(row)));
    }
    add_entry(cells, is_first_row);
  }

  void add_entry(std::span<const std::string_view> cells, bool is_first_row) {
    for (const std::size_t column : std::span(chosen_).first(shape_.vertex_columns)) {
      const std::string_view id = cells[column];
      try {
        table_.vertices.push_back(ids_.index_of(id));
      } catch (const InputError& cause) {
        const bool may_be_header = is_first_row && !is_number(id);
        throw InputError(message(
            cause.message(), may_be_header ? message(". If this is a header, name its column with ",
                                                     Option::query_columns)
                                           : Message()));
      }
    }
    for (const std::size_t column : std::span(chosen_).subspan(shape_.vertex_columns)) {
      table_.numbers.push_back(parse_number(cells[column], "number"));
      if (table_.numbers.back() < 0 && !shape_.allows_negative) {
        throw InputError(concat("the number ", quote(cells[column]), " is negative"));
      }
    }
  }

  void notice(const Message& text) { table_.notices.push_back(text.text(options_.wording)); }

  TextInput& text_;
  const QueryShape& shape_;
  const VertexIds& ids_;
  const QueryFileOptions& options_;

  TableSample sample_;
  Columns columns_;
  bool has_header_row_ = false;
  bool has_header_comment_ = false;
  /// The columns of the vertices, and then of the numbers.
  std::vector<std::size_t> chosen_;

  bool is_past_first_row_ = false;
  Tally skipped_;
  QueryTable table_;
};

}  // namespace

QueryTable read_query_table(TextInput& text, const QueryShape& shape, const VertexIds& ids,
                            const QueryFileOptions& options) {
  return QueryTableReader(text, shape, ids, options).read();
}

}  // namespace gpusssp::detail::io
