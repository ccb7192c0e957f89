#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <gpusssp/read.hpp>

#include "io/text/table.hpp"

namespace gpusssp::detail::io {

/// Where an edge list keeps its arcs.
struct EdgeListLayout {
  char delimiter = blanks;
  std::uint64_t first_row_line = 0;
  /// Its size is the table's width.
  std::vector<std::string> first_row;
  bool has_header = false;
  std::size_t tail_column = 0;
  std::size_t head_column = 1;
  std::optional<std::size_t> weight_column;
  /// Where semicolons separate cells, a point often separates thousands.
  bool may_group_thousands = false;
};

/// Works the layout out from the options and a sample that is not empty. Where there are two ways
/// to read it, throws an InputError that names the option which decides.
[[nodiscard]] EdgeListLayout detect_layout(std::span<const SampleLine> sample,
                                           const ReadOptions& options);

}  // namespace gpusssp::detail::io
