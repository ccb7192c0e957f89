#pragma once

// Numbers as spreadsheets show them: `4,5`, `1,200.50` and `1 200`.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <gpusssp/vertex_ids.hpp>

#include "io/tables/columns.hpp"

namespace gpusssp::detail::io {

/// The plain spelling, if `cell` is a number whose decimal mark would be `mark`.
[[nodiscard]] std::optional<std::string> reading(std::string_view cell, char mark);

/// Whether `cell` is a number in any style.
[[nodiscard]] bool is_numeric(std::string_view cell);

/// How one column writes its numbers.
class NumberStyle {
 public:
  NumberStyle() = default;
  /// A cell such as `4,5` shows the decimal mark. Failing that it is `given`, or else the one that
  /// goes with the delimiter, which is too weak a sign to make thousands of the other.
  NumberStyle(const Columns& columns, std::size_t column, char delimiter,
              std::optional<DecimalMark> given);

  /// With a decimal point, and nothing between thousands; the result may lie in `spare`. What is no
  /// number comes back as it is. Throws InputError if the cell has two readings.
  [[nodiscard]] std::string_view plain(std::string_view cell, std::string& spare) const {
    const auto is_plain = [](char c) { return c >= '-' && c <= 'z'; };
    return mark_ == '.' && std::ranges::all_of(cell, is_plain) ? cell : respelt(cell, spare);
  }

 private:
  std::string_view respelt(std::string_view cell, std::string& spare) const;

  char mark_ = '.';
  bool is_sure_ = true;
};

}  // namespace gpusssp::detail::io
