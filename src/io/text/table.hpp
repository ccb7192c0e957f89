#pragma once

// Delimited text, as edge lists and plain query lists are.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/lines.hpp"

namespace gpusssp::detail::io {

/// As a delimiter, any run of spaces and tabs.
inline constexpr char blanks = ' ';

/// Excel's `sep=;` is a comment too, but its `#N/A` is a cell, whose row must not vanish.
[[nodiscard]] bool is_table_comment(std::string_view line);

/// False for a comment, a blank line, and a spreadsheet's empty row.
[[nodiscard]] inline bool holds_cells(std::string_view line) {
  return line.find_first_not_of(" \t,;\"") != std::string_view::npos && !is_table_comment(line);
}

/// Cuts lines into trimmed, unquoted cells.
class CellSplitter {
 public:
  explicit CellSplitter(char delimiter) : delimiter_(delimiter) {}

  /// Valid until the next call, and empty if no cell holds anything.
  /// Throws InputError on a quote that is not closed.
  std::span<const std::string_view> split(std::string_view line);

 private:
  std::string_view take_quoted(std::string_view& rest);
  std::string_view take_plain(std::string_view& rest) const;
  void skip_padding(std::string_view& rest) const;

  char delimiter_;
  std::vector<std::string_view> cells_;
  /// Cells that had doubled quotes, and so are no part of the line.
  std::deque<std::string> unescaped_;
};

/// The cells up to the last that holds something.
[[nodiscard]] std::size_t filled_width(std::span<const std::string_view> cells);

/// A line that holds cells.
struct SampleLine {
  std::uint64_t number;
  std::string text;
};

/// The first such lines.
[[nodiscard]] std::vector<SampleLine> sample_lines(Lines lines);

/// Semicolon, tab, comma or `blanks`: the first to cut the sample into even rows of sensible cells.
[[nodiscard]] char detect_delimiter(std::span<const SampleLine> sample);

/// Whether a cell is a word that people put above a column of tails, or of heads.
[[nodiscard]] bool is_tail_word(std::string_view cell);
[[nodiscard]] bool is_head_word(std::string_view cell);

/// Appends `cell` in double quotes, with its own doubled.
void append_quoted(std::string& text, std::string_view cell);

}  // namespace gpusssp::detail::io
