#pragma once

// A spreadsheet runs a cell that looks like a formula, quoted or not, unless an apostrophe comes
// first. A name that itself starts so gains one more, which lets a reader tell the two apart.

#include <cstddef>
#include <string>
#include <string_view>

#include "io/text/table.hpp"
#include "io/text/weights.hpp"

namespace gpusssp::detail::io {

[[nodiscard]] inline bool needs_formula_guard(std::string_view name) {
  const std::size_t start = name.find_first_not_of('\'');
  return start != std::string_view::npos &&
         std::string_view("=+-@\t\r").find(name[start]) != std::string_view::npos &&
         !is_number(name.substr(start));
}

/// The name that a cell stands for.
[[nodiscard]] inline std::string_view without_formula_guard(std::string_view cell) {
  return cell.starts_with('\'') && needs_formula_guard(cell) ? cell.substr(1) : cell;
}

/// Appends the cell that stands for `name`, in quotes.
inline void append_text_cell(std::string& text, std::string_view name) {
  needs_formula_guard(name) ? append_quoted(text, '\'' + std::string(name))
                            : append_quoted(text, name);
}

}  // namespace gpusssp::detail::io
