#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <gpusssp/vertex_ids.hpp>

#include "io/text/text_input.hpp"

namespace gpusssp::detail::io {

/// What each row of a query file holds: one vertex or two, and then perhaps some numbers.
struct QueryShape {
  std::size_t vertex_columns;
  /// For each number, the words that usually head its column, in lower case without punctuation.
  std::vector<std::vector<std::string_view>> number_names;
  /// For messages: "a source and a target".
  std::string_view row;
  bool allows_negative = false;
};

/// The rows' vertices end to end, and their numbers likewise.
struct QueryTable {
  std::vector<Vertex> vertices;
  std::vector<double> numbers;
  std::vector<std::string> notices;
};

/// Reads the rest of `text` as a table, with the headers and quoting of an edge list. The options'
/// columns may be those of the vertices alone, or of the numbers too.
[[nodiscard]] QueryTable read_query_table(TextInput& text, const QueryShape& shape,
                                          const VertexIds& ids, const QueryFileOptions& options);

}  // namespace gpusssp::detail::io
