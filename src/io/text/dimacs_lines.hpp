#pragma once

// What the DIMACS family shares: `c` comments, a `p` problem line, and records that start with a
// letter.

#include <functional>
#include <string_view>

#include <gpusssp/error.hpp>

#include "io/text/lines.hpp"
#include "io/text/text_input.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {

[[nodiscard]] inline bool is_dimacs_comment(const Fields& fields) {
  return fields.at_end() || fields.starts_with('c');
}

/// Reads up to the problem line, which must start with the words of `problem`, such as "p sp".
/// `parse_sizes` gets the rest of it.
inline void read_problem_line(TextInput& text, std::string_view problem,
                              const std::function<void(Fields&)>& parse_sizes) {
  const std::string expected = concat("the problem line '", problem, " ...'");
  text.read_header('c', expected, [&](Fields& fields) {
    for (Fields words(problem); !words.at_end();) {
      if (const std::string_view found = fields.next(); lower_case(found) != words.next()) {
        throw InputError(concat("expected ", expected, ", but found ", quote(found)));
      }
    }
    parse_sizes(fields);
  });
}

[[noreturn, gnu::noinline]] inline void throw_wrong_record(char letter, std::string_view found) {
  throw InputError(
      concat("expected a line of type '", letter, "' or 'c', but found ", quote(found)));
}

/// Consumes the letter that starts a record.
inline void expect_record(Fields& fields, char letter) {
  const bool matches = fields.starts_with(letter);
  if (const std::string_view found = fields.next(); !matches || found.size() != 1) {
    throw_wrong_record(letter, found);
  }
}

/// Reads a query file: a problem line that ends in a count, and so many records of one `letter`.
inline void read_dimacs_records(TextInput& text, std::string_view problem, char letter,
                                std::string_view records,
                                const std::function<void(Fields&)>& parse) {
  std::uint64_t declared = 0;
  std::uint64_t found = 0;
  read_problem_line(text, problem, [&](Fields& fields) {
    declared = fields.count(concat("number of ", records));
  });
  text.read_until([&](std::string_view line) {
    if (Fields fields(line); !is_dimacs_comment(fields)) {
      expect_record(fields, letter);
      if (found++ == declared) {
        throw_too_many(declared, records);
      }
      parse(fields);
      fields.expect_end();
    }
    return false;
  });
  check_count(found, declared, records);
}

}  // namespace gpusssp::detail::io
