#pragma once

// What a table's first rows show of how it is written.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "io/tables/columns.hpp"
#include "io/text/text_input.hpp"

namespace gpusssp::detail::io {

struct SampleRow {
  std::uint64_t line = 0;
  std::string text;
  Cells cells{};
  std::vector<bool> quoted{};
};

struct TableSample {
  /// The most rows that a sample has.
  static constexpr std::size_t capacity = 1000;

  Dialect dialect;
  /// The comments above the first row.
  std::vector<SampleRow> comments{};
  /// From the header on, if titles stand above it. Empty if the table is.
  std::vector<SampleRow> rows{};
  std::size_t title_rows = 0;
  /// R leaves out the header's cell above its row names. The first row here has it back, empty.
  bool has_row_names = false;
};

/// Reads the opening comments, and leaves the rest unread. Throws InputError if the first row is
/// malformed.
[[nodiscard]] TableSample sample_table(TextInput& text, const Shape& shape);

}  // namespace gpusssp::detail::io
