#pragma once

// An answer as a table for people: named columns, beside keys that say what each row is about.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <gpusssp/answer.hpp>
#include <gpusssp/query.hpp>

namespace gpusssp {

/// The source, the target, the vertex or the rank of each row.
struct Key {
  std::string_view heading;
  Meaning meaning = Meaning::vertex;
  /// It goes through `count` values again and again, and stays at each for `repeat` rows.
  std::size_t count = 1;
  std::size_t repeat = 1;
  /// If there are none, they count from `first`.
  std::span<const Vertex> values{};
  Vertex first = 0;

  [[nodiscard]] Vertex operator[](std::size_t row) const {
    const std::size_t index = row / repeat % count;
    return values.empty() ? first + static_cast<Vertex>(index) : values[index];
  }
};

struct Column {
  ColumnName name;
  /// One for each of a row's values, which lie side by side.
  std::vector<std::string> headings;
  std::variant<std::span<const std::uint32_t>, std::span<const std::uint64_t>,
               std::span<const float>, std::span<const double>>
      values;
  /// If `name.is_list`, as in `Paths`.
  std::span<const std::uint64_t> offsets{};
};

/// It refers to a query and an answer.
struct Table {
  std::size_t row_count = 0;
  std::vector<Key> keys{};
  std::vector<Column> columns{};
};

/// The answer's rows, with all the columns that it has.
template <Weight W>
[[nodiscard]] Table table_of_rows(const Query& query, const Answer<W>& answer);

/// One row, with the numbers that the answer has once.
template <Weight W>
[[nodiscard]] Table table_of_totals(const Query& query, const Answer<W>& answer);

}  // namespace gpusssp
