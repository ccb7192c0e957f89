#pragma once

// Results as named columns. Whatever writes them loops over those, and knows no output.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <gpusssp/answer.hpp>
#include <gpusssp/query.hpp>

namespace gpusssp {

/// It refers to its values. A *key* says what each row is about, and has no array of its own.
struct Column {
  /// Vertices are `std::uint32_t`, and arcs `std::uint64_t`.
  using Values =
      std::variant<std::span<const std::uint32_t>, std::span<const std::uint64_t>,
                   std::span<const float>, std::span<const double>, std::span<const std::uint8_t>>;

  std::string heading;
  Meaning meaning = Meaning::number;
  /// If there are none, the column counts from `first`.
  Values values{};
  /// The name of its array; empty for a key.
  std::string_view array{};
  /// If there are any, each row is a list, from its offset up to the next.
  std::span<const std::uint64_t> offsets{};

  /// If this is not zero, so many columns lie side by side in `values`, and this one at `first`.
  std::size_t width = 0;
  std::size_t first = 0;
  /// A key goes through `period` values again and again, and stays at each for `repeat` rows.
  std::size_t period = std::numeric_limits<std::size_t>::max();
  std::size_t repeat = 1;
  /// The axis of the table's shape that a key names.
  std::optional<std::size_t> axis = std::nullopt;

  [[nodiscard]] bool is_list() const { return !offsets.empty(); }

  /// `own` is what `values` holds.
  template <class T>
  [[nodiscard]] T at(std::span<const T> own, std::size_t row) const {
    // Most rows are spared the division.
    const std::size_t step = repeat == 1 && row < period ? row : row / repeat % period;
    const std::size_t index = first + (step * std::max<std::size_t>(width, 1));
    return own.empty() ? static_cast<T>(index) : own[index];
  }

  template <class T>
  [[nodiscard]] std::span<const T> list_at(std::span<const T> own, std::size_t row) const {
    return own.subspan(offsets[row], offsets[row + 1] - offsets[row]);
  }
};

/// Consecutive rows of a query's results.
struct Table {
  std::size_t row_count = 0;
  std::vector<Column> columns{};
  /// The vertices at which a map draws each row: one is a point, and more, or a list, a line.
  /// The arcs between them may follow.
  std::vector<Column> geometry{};
  /// The numbers that the answer has once.
  std::vector<Column> totals{};
  /// That of an array of all the query's rows.
  std::vector<std::size_t> shape{};
  /// Rows without a distance are missing, or are to be left out.
  bool reached_only = false;
};

/// It refers to the query and the answer, and has all the answer's columns but those whose arrays
/// are `hidden`. There, "sources" stands for the key of a search from one source.
template <Weight W>
[[nodiscard]] Table table_of(const Query& query, const Answer<W>& answer, Vertex vertex_count,
                             std::span<const std::string_view> hidden = {});

/// One row for the whole answer, with its source and the totals whose array has this name.
[[nodiscard]] Table total_of(const Table& table, std::string_view array);

}  // namespace gpusssp
