#pragma once

// The Python dictionary with which NetworkX ends a row: `1 2 {'weight': 4, 'name': 'A, B'}`.

#include <algorithm>
#include <cstddef>
#include <string_view>

#include <gpusssp/error.hpp>

#include "io/text/lines.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {

/// Where a row's dictionary starts, or `npos`.
[[nodiscard]] inline std::size_t find_attributes(std::string_view row) {
  const std::size_t start = std::min(row.find("{'"), row.find("{}"));
  const bool is_cell = start != std::string_view::npos && start > 0 &&
                       std::string_view(" \t,;").find(row[start - 1]) != std::string_view::npos;
  return is_cell && trim(row).ends_with('}') ? start : std::string_view::npos;
}

/// Consumes Python source up to a `separator` outside strings and brackets, and returns it.
inline std::string_view take_literal(std::string_view& rest, char separator) {
  std::size_t depth = 0;
  char open_quote = '\0';
  std::size_t length = 0;
  for (; length < rest.size(); ++length) {
    const char c = rest[length];
    if (open_quote != '\0') {
      length += c == '\\' ? 1 : 0;
      open_quote = c == open_quote ? '\0' : open_quote;
    } else if (c == '\'' || c == '"') {
      open_quote = c;
    } else if (c == '(' || c == '[' || c == '{') {
      ++depth;
    } else if (c == ')' || c == ']' || c == '}') {
      --depth;
    } else if (c == separator && depth == 0) {
      break;
    }
  }
  if (depth != 0 || open_quote != '\0') {
    throw InputError(concat("a bracket or quote does not match in ", quote(rest)));
  }
  const std::string_view literal = trim(rest.substr(0, length));
  rest.remove_prefix(std::min(length + 1, rest.size()));
  return literal;
}

/// Without the quotes of a string, or the `np.float64(...)` that NumPy prints round a number.
[[nodiscard]] inline std::string_view bare_literal(std::string_view literal) {
  if (const std::size_t open = literal.find('(');
      literal.starts_with("np.") && literal.ends_with(')') && open != std::string_view::npos) {
    literal = literal.substr(open + 1, literal.size() - open - 2);
  }
  const bool is_string = literal.size() >= 2 && literal.front() == literal.back() &&
                         (literal.front() == '\'' || literal.front() == '"');
  return is_string ? literal.substr(1, literal.size() - 2) : literal;
}

/// Calls `visit(key, value)` for each entry of what `find_attributes` found.
template <class Visit>
void for_each_attribute(std::string_view dictionary, const Visit& visit) {
  dictionary = trim(dictionary);
  for (std::string_view rest = dictionary.substr(1, dictionary.size() - 2); !rest.empty();) {
    std::string_view entry = take_literal(rest, ',');
    const std::string_view key = take_literal(entry, ':');
    if (trim(entry).empty()) {
      throw InputError(concat("the dictionary has no value for ", quote(key)));
    }
    visit(bare_literal(key), bare_literal(trim(entry)));
  }
}

}  // namespace gpusssp::detail::io
