#pragma once

#include <functional>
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
  /// Leaves `text` below the header. Throws InputError if no row follows. The arguments must
  /// outlive the reader.
  TableReader(TextInput& text, const Shape& shape);

  [[nodiscard]] const TableSample& sample() const { return sample_; }
  [[nodiscard]] const SampleRow& first_row() const { return sample_.rows.front(); }
  [[nodiscard]] const Columns& columns() const { return columns_; }
  [[nodiscard]] Cells notices() const;

  /// Calls `take(cells)` for each row of the rest, in order.
  void for_each_row(const std::function<void(std::span<const std::string_view>)>& take) const;

  /// At least one for each column, or none for a comment, an empty row or a repeated header.
  /// Safe to call from several threads.
  std::span<const std::string_view> cells_of(std::string_view row, CellSplitter& splitter) const;

 private:
  [[nodiscard]] std::optional<Cells> header_in_comment(const Cells& wanted) const;
  [[nodiscard]] bool first_row_is_header() const;
  [[nodiscard]] bool is_pandas_header() const;
  [[noreturn]] void ask_for_header() const;
  void find_header();
  void check_comment(std::string_view comment, CellSplitter& splitter) const;

  TextInput& text_;
  const Shape& shape_;
  const ReadOptions& options_ = text_.options();
  TableSample sample_ = sample_table(text_, shape_);
  Columns columns_;
  std::vector<bool> holds_numbers_;
  bool has_header_row_ = false;
  /// Files that were joined have it again.
  bool may_repeat_header_ = false;
};

}  // namespace gpusssp::detail::io
