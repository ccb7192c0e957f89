#include "io/tables/number_style.hpp"

#include <array>

#include <gpusssp/error.hpp>

#include "io/text/weights.hpp"
#include "support/message.hpp"

namespace gpusssp::detail::io {

std::optional<std::string> reading(std::string_view cell, char mark) {
  const std::array<std::string_view, 7> separators{
      mark == '.' ? "," : ".", " ", "'", "\u00A0", "\u2009", "\u2019", "\u202F"};
  const std::string_view minus = cell.starts_with("\u2212") ? "\u2212" : "-";
  std::string plain(cell.starts_with(minus) ? "-" : "");
  cell.remove_prefix(plain.empty() ? 0 : minus.size());
  std::string_view whole = cell.substr(0, cell.find(mark));
  const std::string_view fraction = cell.substr(whole.size());
  for (const std::string_view separator : separators) {
    for (std::size_t end = whole.find(separator); end != npos; end = whole.find(separator)) {
      const bool is_first = plain.empty() || plain == "-";
      const std::string_view later = whole.substr(end + separator.size());
      const std::string_view group = later.substr(0, later.find(separator));
      // In India all groups but the last have two digits.
      if (end == 0 || end > 3 || (is_first && whole.starts_with('0')) || !parse<unsigned>(group) ||
          (group.size() != 3 && (group.size() != 2 || group == later))) {
        return std::nullopt;
      }
      plain += whole.substr(0, end);
      whole = later;
    }
  }
  append(plain, whole, fraction.empty() ? "" : concat('.', fraction.substr(1)));
  return is_number(plain) ? std::optional(plain) : std::nullopt;
}

bool is_numeric(std::string_view cell) {
  return is_number(cell) || reading(cell, '.') || reading(cell, ',');
}

NumberStyle::NumberStyle(const Columns& columns, std::size_t column, char delimiter,
                         std::optional<DecimalMark> given) {
  for (const Cells& row : columns.rows) {
    const bool has_comma = reading(row[column], ',').has_value();
    if (has_comma != reading(row[column], '.').has_value()) {
      mark_ = has_comma ? ',' : '.';
      return;
    }
  }
  // No program writes both 1.200 and 300 unless its point separates thousands.
  const auto is_padded = [](const std::string& cell) {
    return cell.ends_with('0') && cell.find('.') != npos;
  };
  const bool groups_by_points = delimiter == '\t' && columns.any_cell(column, is_padded) &&
                                columns.any_cell(column, is_position);
  is_sure_ = given.has_value();
  const bool suggests_comma = delimiter == ';' || groups_by_points;
  mark_ = given == DecimalMark::comma || (!given && suggests_comma) ? ',' : '.';
}

std::string_view NumberStyle::respelt(std::string_view cell, std::string& spare) const {
  const char other_mark = mark_ == '.' ? ',' : '.';
  const std::optional own = reading(cell, mark_);
  if (own && (is_sure_ || cell.find(other_mark) == npos || !reading(cell, other_mark))) {
    return spare = *own;
  }
  if (!reading(cell, other_mark)) {
    return cell;
  }
  if (is_sure_) {
    throw InputError(concat("the number ", quote(cell), " is in a column with decimal ",
                            mark_ == '.' ? "points" : "commas"));
  }
  throw InputError(message("the mark in ", quote(cell), " may be decimal or separate thousands; ",
                           "pass ", Remedy{Option::decimal_mark, "point"}, " or ",
                           Remedy{Option::decimal_mark, "comma"}));
}

}  // namespace gpusssp::detail::io
