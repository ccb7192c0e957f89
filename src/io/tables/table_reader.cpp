#include "io/tables/table_reader.hpp"

#include <algorithm>

#include <gpusssp/error.hpp>

#include "support/message.hpp"

namespace gpusssp::detail::io {
namespace {

std::string_view without_marker(std::string_view comment) {
  comment = trim(comment);
  return comment.substr(std::min(comment.find_first_not_of("#%"), comment.size()));
}

bool is_word(std::string_view cell) {
  return !cell.empty() && !is_numeric(cell) && !means_missing(cell);
}

bool has_all(const Cells& names, const Cells& wanted) {
  return std::ranges::all_of(wanted, [in = Columns{names}](auto& name) { return in.has(name); });
}

/// The words among `cells` that the graph has as labels or, in its own table, that recur below.
std::size_t count_labels(const Cells& cells, std::span<const Cells> below, const Shape& shape) {
  return std::ranges::count_if(cells, [&](const std::string& cell) {
    const auto has_it = [&](const Cells& row) {
      return row != cells && std::ranges::count(row, cell) > 0;
    };
    return is_word(cell) &&
           (shape.ids != nullptr ? shape.is_vertex(cell) : std::ranges::any_of(below, has_it));
  });
}

/// Prose such as "# edges from to" can have the right number of words, but no commas or tabs.
bool seems_header(const Cells& words, bool is_delimited, const Shape& shape) {
  const auto fit = shape.roles.back().fit;
  const auto is_unknown = [&](const std::string& word) {
    return fit(word) == Fit::unknown && fit_as_vertex(word) == Fit::unknown && !end_suggested(word);
  };
  if (shape.is_named_by(words)) {
    return is_delimited || shape.ids != nullptr || std::ranges::none_of(words, is_unknown);
  }
  return is_delimited && fit(std::ranges::max(words, {}, fit)) > Fit::unknown &&
         std::ranges::all_of(words, [](auto& word) { return word.find(' ') == std::string::npos; });
}

}  // namespace

TableReader::TableReader(TextInput& text, const Shape& shape) : text_(text), shape_(shape) {
  // Spreadsheets pad rows with empty cells.
  std::size_t width = sample_.dialect.attributes.empty() ? 0 : SIZE_MAX;
  bool has_line_breaks = false;
  for (const SampleRow& row : sample_.rows) {
    width = std::max(width, filled_width(row.cells));
    has_line_breaks = has_line_breaks || row.text.find_first_of("\r\n") != std::string::npos;
  }
  for (const SampleRow& row : sample_.rows) {
    columns_.rows.emplace_back(row.cells).resize(std::min(width, first_row().cells.size()));
  }
  if (!sample_.rows.empty()) {
    at_line(first_row().line, [&] { find_header(); });
  }
  if (columns_.rows.empty()) {
    const char* const things = shape.vertex_roles == 0 ? "places" : "vertices";
    throw InputError(message("the file lists no ", shape.ids == nullptr ? "arcs" : things,
                             "; if it has rows that start with # or %, pass ",
                             Option::no_comments));
  }
  for (std::size_t column = 0; column < columns_.names.size(); ++column) {
    holds_numbers_.push_back(columns_.holds_numbers(column));
  }
  CellSplitter splitter(sample_.dialect);
  for (const SampleRow& comment : sample_.comments) {
    if (&comment != &sample_.comments.back() || has_header_row_ ||
        filled_width(columns_.names) == 0) {
      at_line(comment.line, [&] { check_comment(comment.text, splitter); });
    }
  }
  // A label or a number cannot hold a line break, so most tables need not be searched for one.
  if (has_line_breaks || sample_.title_rows > 0 || holds_numbers_.size() > 3 ||
      (holds_numbers_.size() > shape.vertex_roles && !holds_numbers_.back()) ||
      shape.ids != nullptr) {
    text.join_quoted_lines(sample_.dialect);
  }
  if (has_header_row_) {
    text.read_until([&](std::string_view) { return text.line_number() >= first_row().line; });
  }
}

void TableReader::find_header() {
  Cells wanted = options_.columns;
  wanted.insert(wanted.end(), options_.kept_columns.begin(), options_.kept_columns.end());
  wanted.push_back(options_.reverse_weight.value_or(""));
  std::erase_if(wanted, [](const std::string& name) { return name.empty() || is_position(name); });
  // Until this is decided, the first row stands in for the names.
  Cells& names = columns_.names = columns_.rows.front();
  columns_.rows.erase(columns_.rows.begin());
  const Cells& keys = sample_.dialect.attributes;
  const std::optional comment = keys.empty() ? header_in_comment(wanted) : std::nullopt;
  if (options_.header || !keys.empty()) {
    has_header_row_ = options_.header == true;
  } else if (wanted.empty()) {
    has_header_row_ = (!comment || shape_.is_named_by(names)) && first_row_is_header();
  } else {
    has_header_row_ = has_all(names, wanted) || (!comment && std::ranges::any_of(names, is_word));
  }
  if (!has_header_row_) {
    columns_.rows.insert(columns_.rows.begin(), names);
    names = comment.value_or(Cells(names.size()));
  }
  may_repeat_header_ = has_header_row_ && shape_.is_named_by(names);
  columns_.uncounted = has_header_row_ && sample_.has_row_names ? 1 : 0;
  std::ranges::copy_backward(keys, names.end());
}

/// NumPy writes the header as the last comment.
std::optional<Cells> TableReader::header_in_comment(const Cells& wanted) const {
  const std::string text = sample_.comments.empty() ? "" : sample_.comments.back().text;
  for (const char delimiter : {sample_.dialect.delimiter, blanks, ','}) {
    CellSplitter splitter({delimiter});
    const std::span cells = splitter.try_split(trim(without_marker(text)));
    Cells words(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(filled_width(cells)));
    if (words.size() == columns_.names.size() && std::ranges::none_of(words, is_numeric) &&
        (wanted.empty()
             ? seems_header(words, text.find_first_of(",;\t") != std::string::npos, shape_)
             : has_all(words, wanted))) {
      return words;
    }
  }
  return std::nullopt;
}

void TableReader::ask_for_header() const {
  throw InputError(
      message("this row, ", quote(first_row().text), ", may be a header or not; ",
              shape_.ids != nullptr
                  ? message("delete it if it is, or else choose with ", Option::query_columns)
                  : message("pass ", Option::header, " or ", Option::no_header)));
}

/// pandas heads columns that have no names `0,1,2`. Only after an index is that sure.
bool TableReader::is_pandas_header() const {
  const Cells& cells = columns_.names;
  const std::size_t first = cells.front().empty() ? 1 : 0;
  for (std::size_t column = first; column < cells.size(); ++column) {
    if (cells[column] != concat(column - first)) {
      return false;
    }
  }
  // `0 1` opens a great many edge lists, and one pair too many changes no other pair's answer.
  const char delimiter = sample_.dialect.delimiter;
  const bool is_usual_row = (delimiter == blanks || (delimiter == '\t' && cells.size() == 2)) &&
                            !columns_.any_cell(0, is_word);
  const bool is_harmless = shape_.roles.size() == shape_.vertex_roles;
  const bool is_decided = shape_.ids != nullptr && !options_.columns.empty();
  if (first == 0 && first_row().line == 1 && !is_usual_row && !is_harmless && !is_decided) {
    ask_for_header();
  }
  return first == 1;
}

bool TableReader::first_row_is_header() const {
  const Cells& cells = columns_.names;
  if (sample_.has_row_names || sample_.title_rows > 0 || is_pandas_header()) {
    return true;
  }
  const std::size_t labels = count_labels(cells, columns_.rows, shape_);
  bool heads_numbers = false;
  bool is_named = shape_.is_named_by(cells);
  for (std::size_t column = 0; column < cells.size(); ++column) {
    if (is_word(cells[column]) && columns_.holds_numbers(column) &&
        !shape_.is_vertex(cells[column])) {
      heads_numbers = true;
      is_named = is_named || shape_.roles.back().fit(cells[column]) > Fit::unknown;
    }
  }
  const auto is_data = [](const std::string& cell) { return !cell.empty() && !is_word(cell); };
  if ((is_named && heads_numbers) || std::ranges::any_of(cells, is_data)) {
    return is_named && heads_numbers;
  }
  if (shape_.vertex_roles == 0) {
    return true;  // a place would have numbers
  }
  if (shape_.ids != nullptr) {
    // A lone word with a digit in it is more likely a mistyped first vertex.
    const bool is_typo =
        cells.size() == 1 && cells[0].find_first_of("0123456789") != std::string::npos;
    return labels < shape_.vertex_roles && (is_named || (labels == 0 && heads_numbers && !is_typo));
  }
  // `u` and `v` make likely labels, but `from` and `to` do not.
  const bool has_end =
      std::ranges::any_of(cells, [](auto& cell) { return end_suggested(cell).has_value(); });
  const bool is_header = labels == 0 && (is_named || heads_numbers);
  if (labels == 0 ? !is_header && !columns_.rows.empty() && cells.size() > 1
                  : is_named && has_end) {
    ask_for_header();
  }
  return is_header;
}

Cells TableReader::notices() const {
  return sample_.title_rows == 0 ? Cells()
                                 : Cells{concat("the header is on line ", first_row().line,
                                                ", and the titles above it were skipped")};
}

void TableReader::for_each_row(
    const std::function<void(std::span<const std::string_view>)>& take) const {
  CellSplitter splitter(sample_.dialect);
  text_.read_until([&](std::string_view row) {
    if (const std::span cells = cells_of(row, splitter); !cells.empty()) {
      take(cells);
    }
    return false;
  });
}

/// Refuses one that could be a row whose first label starts with `#` or `%`.
void TableReader::check_comment(std::string_view comment, CellSplitter& splitter) const {
  const std::string_view body = without_marker(comment);
  const std::size_t width = columns_.names.size();
  const bool would_know_label = shape_.ids != nullptr && columns_.any_cell(0, [&](auto& cell) {
    return shape_.is_vertex(cell);
  });
  if (options_.comments || would_know_label || body.empty() || is_blank(body.front()) ||
      trim(comment) == body) {
    return;
  }
  const std::span cells = splitter.try_split(body);
  bool is_row = cells.size() >= width && filled_width(cells) <= width &&
                !(holds_numbers_[0] && is_numeric(cells[0]));  // which was commented out
  for (std::size_t column = 0; is_row && column < width; ++column) {
    is_row = !cells[column].ends_with(':') &&
             (column == 0 || !holds_numbers_[column] || !is_word(cells[column]));
  }
  if (is_row) {
    throw InputError(message(quote(comment), " may be a comment or a row; pass ", Option::comments,
                             " or ", Option::no_comments));
  }
}

std::span<const std::string_view> TableReader::cells_of(std::string_view row,
                                                        CellSplitter& splitter) const {
  if (sample_.dialect.is_comment(row)) {
    check_comment(row, splitter);
    return {};
  }
  const std::span cells = splitter.split(row);
  if (cells.empty() || (may_repeat_header_ && std::ranges::equal(cells, first_row().cells))) {
    return {};
  }
  const std::size_t width = columns_.names.size();
  const std::size_t found = sample_.dialect.attributes.empty() ? filled_width(cells) : cells.size();
  if (cells.size() < width || found > (has_header_row_ ? first_row().cells.size() : width)) {
    throw InputError(message("this row has ", found, " columns, but line ", first_row().line,
                             " has ", width, shape_.advice));
  }
  return cells;
}

}  // namespace gpusssp::detail::io
