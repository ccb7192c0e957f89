#include "io/text/lines.hpp"

#include <gpusssp/error.hpp>

#include "graph/checks.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {

Vertex Fields::vertex_count() {
  const std::uint64_t value = count("number of vertices");
  check_vertex_count(value);
  return static_cast<Vertex>(value);
}

void Fields::throw_missing(std::string_view what) {
  throw InputError(concat("the line ends before the ", what));
}

std::uint64_t Fields::parse_count(std::string_view what, std::string_view field) {
  if (const std::optional value = parse<std::uint64_t>(field)) {
    return *value;
  }
  const bool is_digits = field.find_first_not_of("0123456789") == std::string_view::npos;
  std::string_view fault = is_digits ? "is too large" : "is not a whole number";
  if (field.starts_with('-')) {
    fault = "is negative";
  }
  throw InputError(concat("the ", what, ' ', quote(field), ' ', fault));
}

void Fields::throw_out_of_range(std::string_view what, std::uint64_t id, Vertex count) {
  throw InputError(
      concat("the ", what, ' ', id, " is out of range; ids here run from 1 to ", count));
}

void Fields::throw_unexpected(std::string_view rest) {
  throw InputError(concat("unexpected ", quote(rest), " at the end of the line"));
}

std::string_view first_line(Lines lines, std::string_view comment_marks) {
  while (!lines.at_end()) {
    if (const std::string_view line = trim(lines.take());
        !line.empty() && line.find_first_of(comment_marks) != 0) {
      return line;
    }
  }
  return {};
}

bool is_among(std::string_view word, std::string_view list) {
  for (Fields words(list); !words.at_end();) {
    if (words.next() == word) {
      return true;
    }
  }
  return false;
}

void check_count(std::uint64_t found, std::uint64_t declared, std::string_view records) {
  if (found != declared) {
    throw InputError(concat("the header declares ", declared, ' ', records, ", but the file has ",
                            found, found < declared ? "; is it cut off?" : ""));
  }
}

void throw_too_many(std::uint64_t declared, std::string_view records) {
  throw InputError(
      concat("the header declares ", declared, ' ', records, ", but the file has more"));
}

}  // namespace gpusssp::detail::io
