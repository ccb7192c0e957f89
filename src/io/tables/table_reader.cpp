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

}  // namespace

TableReader::TableReader(const TableSample& sample, const Shape& shape, const ReadOptions& options)
    : sample_(sample), shape_(shape), options_(options) {
  // Spreadsheets pad rows with empty cells.
  std::size_t width = 0;
  for (const SampleRow& row : sample.rows) {
    width = std::max(width, sample.dialect.attributes.empty() ? filled_width(row.cells) : SIZE_MAX);
  }
  columns_.names = first_row().cells;
  columns_.names.resize(std::min(width, columns_.names.size()));
  for (const SampleRow& row : std::span(sample.rows).subspan(1)) {
    columns_.rows.emplace_back(row.cells).resize(columns_.names.size());
  }
  at_line(first_row().line, [&] { find_header(); });
  for (std::size_t column = 0; column < columns_.names.size(); ++column) {
    holds_numbers_.push_back(columns_.holds_numbers(column));
  }
}

/// Until this is done, the first row stands in for the names.
void TableReader::find_header() {
  Cells wanted = options_.columns;
  wanted.insert(wanted.end(), options_.kept_columns.begin(), options_.kept_columns.end());
  wanted.push_back(options_.reverse_weight.value_or(""));
  std::erase_if(wanted, [](const std::string& name) { return name.empty() || is_position(name); });
  const auto has_wanted = [&](const Cells& names) {
    return std::ranges::all_of(wanted, [in = Columns{names}](auto& name) { return in.has(name); });
  };
  Cells& names = columns_.names;
  const Cells& keys = sample_.dialect.attributes;
  const std::optional comment = keys.empty() ? last_comment() : std::nullopt;
  const bool comment_fits =
      comment && (wanted.empty() ? comment_is_header(*comment) : has_wanted(*comment));
  if (options_.header || !keys.empty()) {
    has_header_row_ = options_.header == true;
  } else if (wanted.empty()) {
    has_header_row_ = (!comment_fits || shape_.is_named_by(names)) && first_row_is_header();
  } else {
    has_header_row_ = has_wanted(names) || (!comment_fits && std::ranges::any_of(names, is_word));
  }
  if (has_header_row_) {
    columns_.uncounted = sample_.has_row_names ? 1 : 0;
    named_header_ = shape_.is_named_by(names) ? std::optional(trim_cell(first_row().text))
                                              : std::optional<std::string_view>();
  } else {
    has_header_comment_ = comment_fits;
    columns_.rows.insert(columns_.rows.begin(), names);
    names = comment_fits ? *comment : Cells(names.size());
  }
  std::ranges::copy_backward(keys, names.end());
}

/// Its cells, if they could be the columns' names, as NumPy's are.
std::optional<Cells> TableReader::last_comment() const {
  for (const char delimiter : {sample_.dialect.delimiter, blanks, ','}) {
    CellSplitter splitter({delimiter});
    const std::span cells = splitter.try_split(
        sample_.comments.empty() ? "" : trim(without_marker(sample_.comments.back().text)));
    if (const std::size_t width = filled_width(cells);
        width == columns_.names.size() && std::ranges::none_of(cells, is_numeric)) {
      return Cells(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(width));
    }
  }
  return std::nullopt;
}

/// Prose such as "# edges from to" can have the right number of words.
bool TableReader::comment_is_header(const Cells& words) const {
  const auto fit_as_number = [&](const std::string& word) {
    return shape_.roles.size() > shape_.vertex_roles ? shape_.roles.back().fit(word) : Fit::unknown;
  };
  const auto is_one_word = [](const std::string& word) {
    return word.find(' ') == std::string::npos;
  };
  if (sample_.comments.back().text.find_first_of(",;\t") != std::string::npos) {
    return shape_.is_named_by(words) ||
           (fit_as_number(std::ranges::max(words, {}, fit_as_number)) > Fit::unknown &&
            std::ranges::all_of(words, is_one_word));
  }
  const auto is_unknown = [&](const std::string& word) {
    return fit_as_number(word) == Fit::unknown && fit_as_vertex(word) == Fit::unknown &&
           !end_suggested(word);
  };
  return shape_.is_named_by(words) &&
         (shape_.ids != nullptr || std::ranges::none_of(words, is_unknown));
}

/// Whether it is `0,1,2`, as pandas heads columns that have no names.
bool TableReader::first_row_counts_columns() const {
  const Cells& cells = columns_.names;
  const std::size_t first = cells.front().empty() ? 1 : 0;
  for (std::size_t column = first; column < cells.size(); ++column) {
    if (cells[column] != concat(column - first)) {
      return false;
    }
  }
  return cells.size() > 1;
}

bool TableReader::first_row_is_header() const {
  const Cells& cells = columns_.names;
  const bool is_query = shape_.ids != nullptr;
  const auto ask = [&]() -> bool {
    throw InputError(message(
        "this row, ", quote(first_row().text), ", may be a header or not; ",
        is_query ? message("delete it if it is, and otherwise choose with ", Option::query_columns)
                 : message("pass ", Option::header, " or ", Option::no_header)));
  };
  const bool counts = first_row_counts_columns();
  if (sample_.has_row_names || sample_.title_rows > 0 || (counts && cells.front().empty())) {
    return true;
  }
  // `0 1` opens a great many edge lists, and one pair too many changes no other pair's answer.
  const char delimiter = sample_.dialect.delimiter;
  if (counts && first_row().line == 1 && delimiter != blanks &&
      (delimiter != '\t' || cells.size() > 2) &&
      (!is_query || (shape_.roles.size() > shape_.vertex_roles && options_.columns.empty()))) {
    return ask();
  }
  bool heads_numbers = false;
  bool is_named = shape_.is_named_by(cells);
  std::size_t vertices = 0;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const std::string& cell = cells[column];
    if (is_word(cell) && columns_.holds_numbers(column)) {
      heads_numbers = true;
      is_named = is_named || shape_.roles.back().fit(cell) > Fit::unknown;
    }
    const auto has_it = [&](const Cells& row) {
      return row != cells && std::ranges::count(row, cell) > 0;
    };
    vertices += is_word(cell) && (is_query ? shape_.is_vertex(cell)
                                           : std::ranges::any_of(columns_.rows, has_it))
                    ? 1
                    : 0;
  }
  if (is_named && heads_numbers) {
    return true;
  }
  const auto is_data = [](const std::string& cell) { return !cell.empty() && !is_word(cell); };
  if (std::ranges::any_of(cells, is_data) || vertices >= shape_.vertex_roles) {
    return false;
  }
  // Of the names that a header may have, letters such as `u` and `v` are as likely to be labels.
  if (is_named && (vertices == 0 || std::ranges::any_of(cells, [](const std::string& cell) {
                     return end_suggested(cell).has_value();
                   }))) {
    return true;
  }
  // A lone word with a digit in it is more likely a mistyped first vertex.
  const bool is_typo =
      cells.size() == 1 && cells[0].find_first_of("0123456789") != std::string::npos;
  if (vertices == 0 && heads_numbers && !is_typo) {
    return true;
  }
  return vertices == 0 && !is_query && !columns_.rows.empty() && cells.size() > 1 && ask();
}

void TableReader::start(TextInput& text, std::size_t used, std::vector<Message>& notices) const {
  CellSplitter splitter(sample_.dialect);
  for (const SampleRow& comment :
       std::span(sample_.comments).first(sample_.comments.size() - (has_header_comment_ ? 1 : 0))) {
    at_line(comment.line, [&] { check_comment(comment.text, splitter); });
  }
  // A label or a number cannot hold a line break, so most tables need not be searched for one.
  if (columns_.names.size() > used || sample_.title_rows > 0 ||
      std::ranges::any_of(sample_.rows, [](const SampleRow& row) {
        return row.text.find_first_of("\r\n") != std::string::npos;
      })) {
    text.join_quoted_lines(sample_.dialect);
  }
  if (has_header_row_) {
    text.read_until([&](std::string_view) { return text.line_number() >= first_row().line; });
  }
  if (sample_.title_rows > 0) {
    notices.push_back(message("the header is on line ", first_row().line,
                              ", and the titles above it were skipped"));
  }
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
  const std::span cells = named_header_ && trim_cell(row) == *named_header_
                              ? std::span<const std::string_view>()
                              : splitter.split(row);
  const std::size_t width = columns_.names.size();
  const std::size_t found = sample_.dialect.attributes.empty() ? filled_width(cells) : cells.size();
  if (!cells.empty() &&
      (cells.size() < width || found > (has_header_row_ ? first_row().cells.size() : width))) {
    throw InputError(message("this row has ", found, " columns, but line ", first_row().line,
                             " has ", width, shape_.advice));
  }
  return cells;
}

}  // namespace gpusssp::detail::io
