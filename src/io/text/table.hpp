#pragma once

// Delimited text, as edge lists and plain query lists are: rows, and their cells.

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/text/lines.hpp"

namespace gpusssp::detail::io {

/// As a delimiter, any run of spaces and tabs.
inline constexpr char blanks = ' ';
/// As a delimiter, none.
inline constexpr char whole_lines = '\n';

/// How a table is written.
struct Dialect {
  char delimiter = blanks;
  /// Whether `#` and `%` start comments.
  bool has_comments = true;
  /// Where each row ends in a Python dictionary, as NetworkX's do, the keys that become cells.
  std::vector<std::string> attributes{};
  /// As in TNTP.
  bool ends_rows_with_semicolon = false;
  /// If the labels are known, a line that starts with one is no comment.
  std::function<bool(std::string_view)> is_label = nullptr;

  /// Excel's `sep=;` is a comment too, but its `#N/A` is a cell, whose row must not vanish.
  [[nodiscard]] bool is_comment(std::string_view line) const;

  /// False for a comment, a blank line, and a spreadsheet's empty row.
  [[nodiscard]] bool holds_cells(std::string_view line) const {
    return line.find_first_not_of(" \t,;\"") != std::string_view::npos && !is_comment(line);
  }

  /// Whether a quoted cell is still open at the end of `line`.
  [[nodiscard]] bool ends_in_quotes(std::string_view line, bool starts_in_quotes) const;
};

/// The rows of a text: its lines, joined where a line break stands inside quotes.
class Rows {
 public:
  /// Without a dialect no lines are joined.
  Rows(Lines lines, const Dialect* dialect) : lines_(lines), dialect_(dialect) {}

  [[nodiscard]] bool at_end() const { return lines_.at_end(); }

  /// The next row, which must exist.
  [[nodiscard]] std::string_view take() {
    const std::string_view line = lines_.take();
    return dialect_ == nullptr ? line : join(line);
  }

  /// The lines of all rows so far, and the one on which the last row started.
  [[nodiscard]] std::uint64_t line_count() const { return lines_.count(); }
  [[nodiscard]] std::uint64_t first_line() const { return lines_.count() - joined_; }
  /// Whether the text ended inside the last row's quotes.
  [[nodiscard]] bool is_open() const { return is_open_; }

 private:
  std::string_view join(std::string_view row);

  Lines lines_;
  const Dialect* dialect_;
  std::uint64_t joined_ = 0;
  bool is_open_ = false;
};

/// Cuts rows into trimmed, unquoted cells. A tuple such as `(0, 1)` is one cell.
class CellSplitter {
 public:
  explicit CellSplitter(Dialect dialect) : dialect_(std::move(dialect)) {}

  /// Valid until the next call, and empty if no cell holds anything.
  /// Throws InputError on a quote that is not closed, and on more cells than any table has.
  std::span<const std::string_view> split(std::string_view row);
  /// The same, but empty for such a row.
  std::span<const std::string_view> try_split(std::string_view row);

  /// Whether that cell of the last row stood in quotes.
  [[nodiscard]] bool was_quoted(std::size_t column) const;

 private:
  void split_cells(std::string_view row);
  std::string_view take_quoted(std::string_view& rest);
  std::string_view take_plain(std::string_view& rest);
  void skip_padding(std::string_view& rest) const;

  Dialect dialect_;
  std::vector<std::string_view> cells_;
  std::vector<std::size_t> quoted_columns_;
  /// Cells that had doubled quotes, and so are no part of the row.
  std::forward_list<std::string> unescaped_;
  bool may_have_tuples_ = true;
};

/// The cells up to the last that holds something.
template <class Cells>
[[nodiscard]] std::size_t filled_width(const Cells& cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) {
    --width;
  }
  return width;
}

/// Whether R, pandas, a database or a spreadsheet writes this for a missing cell.
[[nodiscard]] bool means_missing(std::string_view cell);

/// Appends `cell` in double quotes, with its own doubled.
void append_quoted(std::string& text, std::string_view cell);

}  // namespace gpusssp::detail::io
