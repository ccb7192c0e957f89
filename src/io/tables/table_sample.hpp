#pragma once

// What a table's first rows show of how it is written.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <gpusssp/message.hpp>

#include "io/text/table.hpp"

namespace gpusssp::detail::io {

using Cells = std::vector<std::string>;

struct SampleRow {
  std::uint64_t line = 0;
  std::string text;
  Cells cells{};
  std::vector<bool> quoted{};
};

struct TableSample {
  /// The most rows that a sample has.
  static constexpr std::size_t capacity = 100;

  Dialect dialect;
  /// The comments above the first row.
  std::vector<std::string> comments{};
  /// Empty if the table is.
  std::vector<SampleRow> rows{};
  /// R leaves out the header's cell above its row names. The first row here has it back, empty.
  bool has_row_names = false;

  [[nodiscard]] std::span<const SampleRow> later_rows() const { return std::span(rows).subspan(1); }

  /// The last comment's cells, if they could be the names of `width` columns, as NumPy's are.
  [[nodiscard]] std::optional<Cells> comment_header(std::size_t width) const;

  /// Whether the first row is `0,1,2`, as pandas heads columns that have no names, from `first` on.
  [[nodiscard]] bool first_row_counts(std::size_t first = 0) const;
};

/// `lines_before` were read before the preview. Throws InputError if the first row is malformed.
[[nodiscard]] TableSample sample_table(Lines preview, std::uint64_t lines_before,
                                       bool has_comments);

/// How often something was met, and its first example.
struct Tally {
  std::uint64_t count = 0;
  std::string first{};

  void add(std::string_view example);
  /// Adds the tally of a later part of the file.
  void merge(const Tally& later);
};

/// Whether a comment could be a row of `width` cells, with a number in `number_column`: one whose
/// first label starts with `#` or `%`, or one of numbers that was commented out.
[[nodiscard]] bool looks_like_row(std::string_view comment, CellSplitter& splitter,
                                  std::size_t width, std::optional<std::size_t> number_column);

/// The notice of such comments.
[[nodiscard]] Message skipped_rows_notice(const Tally& skipped);

}  // namespace gpusssp::detail::io
