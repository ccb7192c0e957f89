#include "io/text/table.hpp"

#include <algorithm>
#include <array>

#include <gpusssp/error.hpp>

#include "io/text/attributes.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

using namespace std::string_view_literals;

/// Four times what a spreadsheet holds.
constexpr std::size_t most_columns = std::size_t{1} << 16;

bool is_spreadsheet_error(std::string_view text) {
  constexpr std::array errors{"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  return text.starts_with('#') &&
         std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

/// The first quote from `start` on that is not doubled.
std::size_t closing_quote(std::string_view text, std::size_t start) {
  std::size_t close = text.find('"', start);
  while (close != npos && text.substr(close).starts_with("\"\"")) {
    close = text.find('"', close + 2);
  }
  return close;
}

bool is_delimiter(char c, char delimiter) {
  return delimiter == blanks ? is_blank(c) : c == delimiter;
}

/// Whether a cell starts after `before`. A quote anywhere else, as in `5" pipe`, is text.
bool starts_cell(std::string_view before, char delimiter) {
  while (!before.empty() && is_blank(before.back()) && !is_delimiter(before.back(), delimiter)) {
    before.remove_suffix(1);
  }
  return before.empty() || is_delimiter(before.back(), delimiter);
}

/// The length up to the first delimiter outside parentheses, or `npos` if one stays open.
std::size_t tuple_length(std::string_view text, char delimiter) {
  std::size_t depth = 0;
  std::size_t length = 0;
  for (; length < text.size() && (depth > 0 || !is_delimiter(text[length], delimiter)); ++length) {
    depth += text[length] == '(' ? 1 : 0;
    depth -= text[length] == ')' && depth > 0 ? 1 : 0;
  }
  return depth == 0 ? length : npos;
}

constexpr std::array invisibles{"\u00A0"sv, "\u200B"sv, "\u200E"sv,
                                "\u202F"sv, "\u3000"sv, "\uFEFF"sv};

/// Without invisible characters at its front and, if `at_back`, at its back.
[[gnu::cold]] std::string_view trim_invisibles(std::string_view text, bool at_back) {
  for (std::size_t before = npos; std::exchange(before, text.size()) != text.size();) {
    for (const std::string_view invisible : invisibles) {
      text.remove_prefix(text.starts_with(invisible) ? invisible.size() : 0);
      if (at_back && text.ends_with(invisible)) {
        text = trim(text.substr(0, text.size() - invisible.size()));
      }
    }
  }
  return text;
}

/// Nobody sees a no-break space or a byte-order mark at a cell's ends.
std::string_view visible(std::string_view text, bool at_back = true) {
  const bool may_have = !text.empty() && ((text.front() | (at_back ? text.back() : 0)) & 0x80) != 0;
  return may_have ? trim_invisibles(text, at_back) : text;
}

}  // namespace

bool Dialect::is_comment(std::string_view line) const {
  line = trim_front(visible(line, false));
  if (line.starts_with('#') || line.starts_with('%')) {
    const auto starts_with_label = [&](const char* delimiters) {
      const std::string_view cell = line.substr(0, line.find_first_of(delimiters));
      return is_label && cell.size() > 1 && is_label(cell);
    };
    return has_comments && !is_spreadsheet_error(line) &&
           std::ranges::none_of(std::array{"", ",;\t", " "}, starts_with_label);
  }
  return line.size() == 5 && line.starts_with("sep=");
}

bool Dialect::ends_in_quotes(std::string_view line, bool starts_in_quotes) const {
  if (!starts_in_quotes && (!attributes.empty() || is_comment(line))) {
    return false;
  }
  bool is_inside = starts_in_quotes;
  for (std::size_t position = 0;; ++position) {
    position = is_inside ? closing_quote(line, position) : line.find('"', position);
    if (position == npos) {
      return is_inside;
    }
    is_inside = !is_inside && starts_cell(line.substr(0, position), delimiter);
  }
}

std::string_view Rows::join(std::string_view row) {
  joined_ = 0;
  is_open_ = dialect_->ends_in_quotes(row, false);
  for (; is_open_ && !lines_.at_end(); ++joined_) {
    const std::string_view line = lines_.take();
    row = {row.begin(), line.end()};
    is_open_ = dialect_->ends_in_quotes(line, true);
  }
  return row;
}

std::span<const std::string_view> CellSplitter::split(std::string_view row) {
  if (dialect_.ends_rows_with_semicolon && trim(row).ends_with(';')) {
    row = row.substr(0, row.rfind(';'));
  }
  const bool has_dictionary = !dialect_.attributes.empty() && !trim(row).empty();
  const std::size_t dictionary = has_dictionary ? find_attributes(row) : npos;
  if (has_dictionary && dictionary == npos) {
    throw InputError("this row does not end in a dictionary, as the first does");
  }
  // One delimiter stands before the dictionary.
  split_cells(has_dictionary ? row.substr(0, dictionary - 1) : row);
  if (has_dictionary) {
    const std::size_t first = cells_.size();
    cells_.resize(first + dialect_.attributes.size());
    for_each_attribute(row.substr(dictionary), [&](std::string_view key, std::string_view value) {
      const auto known = std::ranges::find(dialect_.attributes, key);
      if (known != dialect_.attributes.end()) {
        cells_[first + (known - dialect_.attributes.begin())] = value;
      }
    });
  }
  return filled_width(cells_) == 0 ? std::span<const std::string_view>() : cells_;
}

std::span<const std::string_view> CellSplitter::try_split(std::string_view row) {
  try {
    return split(row);
  } catch (const InputError&) {
    return {};
  }
}

bool CellSplitter::was_quoted(std::size_t column) const {
  return std::ranges::binary_search(quoted_columns_, column);
}

void CellSplitter::split_cells(std::string_view row) {
  cells_.clear();
  quoted_columns_.clear();
  unescaped_.clear();
  may_have_tuples_ = true;
  row = visible(row, false);
  skip_padding(row);
  while (cells_.size() < most_columns) {
    cells_.push_back(row.starts_with('"') ? take_quoted(row) : take_plain(row));
    skip_padding(row);
    if (row.empty()) {
      return;
    }
    if (dialect_.delimiter != blanks) {
      if (row.front() != dialect_.delimiter) {
        throw InputError(concat("unexpected ", quote(row), " after a closing quote"));
      }
      row.remove_prefix(1);
      skip_padding(row);
    }
  }
  throw InputError(concat("this row has more than ", most_columns, " columns"));
}

std::string_view CellSplitter::take_quoted(std::string_view& rest) {
  const std::size_t close = closing_quote(rest, 1);
  if (close == npos) {
    throw InputError("a quote is not closed");
  }
  quoted_columns_.push_back(cells_.size());
  const std::string_view cell = visible(rest.substr(1, close - 1));
  rest.remove_prefix(close + 1);
  if (cell.find('"') == npos) {
    return cell;
  }
  std::string& unescaped = unescaped_.emplace_front();
  for (std::size_t index = 0; index < cell.size(); index += cell[index] == '"' ? 2 : 1) {
    unescaped += cell[index];
  }
  return unescaped;
}

std::string_view CellSplitter::take_plain(std::string_view& rest) {
  const char delimiter = dialect_.delimiter;
  std::size_t length = npos;
  if (rest.starts_with('(') && may_have_tuples_) {
    length = tuple_length(rest, delimiter);
    may_have_tuples_ = length != npos;  // or each further cell would search the whole row
  }
  if (length == npos) {
    const auto* const end = delimiter == blanks
                                ? std::ranges::find_if(rest, [](char c) { return is_blank(c); })
                                : std::ranges::find(rest, delimiter);
    length = end - rest.begin();
  }
  const std::string_view cell = rest.substr(0, length);
  rest.remove_prefix(length);
  return visible(trim(cell));
}

void CellSplitter::skip_padding(std::string_view& rest) const {
  while (rest.starts_with(' ') || (dialect_.delimiter != '\t' && rest.starts_with('\t'))) {
    rest.remove_prefix(1);
  }
}

bool means_missing(std::string_view cell) {
  constexpr std::array words{"NA"sv,   "NaN"sv,  "nan"sv, "<NA>"sv, "None"sv,
                             "NULL"sv, "null"sv, "N/A"sv, "n/a"sv,  "\\N"sv};
  return (cell.size() <= 4 && std::ranges::find(words, cell) != words.end()) ||
         is_spreadsheet_error(cell);
}

void append_quoted(std::string& text, std::string_view cell) {
  text += '"';
  for (const char c : cell) {
    text.append(c == '"' ? 2 : 1, c);
  }
  text += '"';
}

}  // namespace gpusssp::detail::io
