#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/reading.hpp"

namespace gpusssp::test {

struct Case {
  std::string_view text;
  /// The graph as `spell` has it, or part of the reason for refusing it.
  std::string expected;
  ReadOptions options{};
};

/// The outcome, which must not depend on where the text is cut into chunks.
inline std::string steady_outcome(std::string_view name, const Case& given) {
  const std::string whole = outcome(name, given.text, given.options);
  for (std::size_t chunk_bytes = 1; chunk_bytes <= given.text.size(); ++chunk_bytes) {
    CAPTURE(chunk_bytes);
    REQUIRE(outcome(name, given.text, given.options, chunk_bytes) == whole);
  }
  return whole;
}

/// All that reading an edge list says beside the graph.
inline std::string notices(std::string_view text, const ReadOptions& options = {}) {
  std::string all;
  for (const std::string& notice : read_bytes("list.txt", text, options).notices) {
    all += notice;
  }
  return all;
}

inline void check_read(std::string_view name, std::initializer_list<Case> cases) {
  for (const Case& given : cases) {
    CAPTURE(name, given.text);
    CHECK(steady_outcome(name, given) == given.expected);
  }
}

inline void check_refused(std::string_view name, std::initializer_list<Case> cases) {
  using Catch::Matchers::ContainsSubstring;
  using Catch::Matchers::StartsWith;
  for (const Case& given : cases) {
    CAPTURE(name, given.text);
    CHECK_THAT(steady_outcome(name, given),
               StartsWith("refused: ") && ContainsSubstring(given.expected));
  }
}

}  // namespace gpusssp::test
