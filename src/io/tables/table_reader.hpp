#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/number_style.hpp"
#include "io/tables/table_sample.hpp"

namespace gpusssp::detail::io {

/// Finds the header of an edge list or a query file, and cuts the rows below it into cells.
class TableReader {
 public:
  /// The sample must have a row, and all arguments must outlive the reader.
  TableReader(const TableSample& sample, const Shape& shape, const ReadOptions& options);

  [[nodiscard]] const Columns& columns() const { return columns_; }
  [[nodiscard]] bool has_header_row() const { return has_header_row_; }

  /// Leaves `text` below the header. `used` of the columns hold vertices or numbers.
  void start(TextInput& text, std::size_t used, std::vector<Message>& notices) const;

  /// At least one for each column, or none for a comment, an empty row or a repeated header.
  /// Safe to call from several threads.
  std::span<const std::string_view> cells_of(std::string_view row, CellSplitter& splitter) const;

 private:
  [[nodiscard]] const SampleRow& first_row() const { return sample_.rows.front(); }
  [[nodiscard]] std::optional<Cells> last_comment() const;
  [[nodiscard]] bool comment_is_header(const Cells& words) const;
  [[nodiscard]] bool first_row_is_header() const;
  [[nodiscard]] bool first_row_counts_columns() const;
  void find_header();
  void check_comment(std::string_view comment, CellSplitter& splitter) const;

  const TableSample& sample_;
  const Shape& shape_;
  const ReadOptions& options_;
  Columns columns_;
  std::vector<bool> holds_numbers_;
  bool has_header_row_ = false;
  bool has_header_comment_ = false;
  /// Files that were joined have it again.
  std::optional<std::string_view> named_header_;
};

}  // namespace gpusssp::detail::io
