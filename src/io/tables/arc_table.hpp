#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <gpusssp/read.hpp>

#include "io/formats/arc_batch.hpp"
#include "io/labels/label_table.hpp"
#include "io/tables/table_layout.hpp"

namespace gpusssp::detail::io {

/// What is worth a notice among a table's rows.
struct RowTallies {
  std::uint64_t closed_arcs = 0;
  std::uint64_t two_way_rows = 0;
  std::uint64_t unsaid_directions = 0;
  std::uint64_t unsaid_weights = 0;
  Tally missing_words{};

  void merge(const RowTallies& later);
};

/// What one chunk of a table's rows gave.
struct TablePart {
  ArcBatch arcs;
  CellSplitter splitter;
  std::uint64_t rows = 0;
  /// The ends of closed rows, which are vertices all the same.
  ArcBatch closed = ArcBatch({});
  /// Only where positions are kept: how many arcs each row gave, and its kept cells.
  std::vector<std::uint8_t> arc_counts{};
  std::vector<double> kept_cells{};
  RowTallies tallies{};

  [[nodiscard]] std::uint64_t size() const { return rows; }
  void reserve(std::size_t count) { arcs.reserve(count); }
  void finish() { arcs.finish(); }
};

/// Turns the rows of an edge list or a TNTP network into arcs between labelled vertices. A row
/// gives one arc, two if it runs both ways, or none if it is closed.
class ArcTable {
 public:
  ArcTable(TableLayout layout, const ReadOptions& options);

  [[nodiscard]] const TableLayout& layout() const { return layout_; }

  // These three are safe to call from several threads.
  [[nodiscard]] Vertex code_of(std::string_view label) { return labels_.code_of(label); }
  /// `cells` are what the part's splitter made of the row, and at least as many as the layout has.
  void add_row(TablePart& part, std::span<const std::string_view> cells);
  /// The rows of most large files are small integers with one `delimiter` between them, and need
  /// neither cutting into cells nor the dictionary. Returns false for any other row.
  bool add_plain_row(TablePart& part, std::string_view row, char delimiter) const;

  /// The parts come in the file's order.
  void append(TablePart part);
  /// Makes vertices of the codes at the ends of these arcs, which are no part of the graph.
  void add_vertices(ArcBatch ends);

  [[nodiscard]] std::uint64_t row_count() const { return row_count_; }
  /// The largest code at an end of any row but the first `skipped`.
  [[nodiscard]] Vertex largest_code(std::uint64_t skipped = 0);

  /// Gives `listed` the arcs, labels and columns, and adds to its notices.
  void finish(ListedArcs& listed) &&;

 private:
  static constexpr std::size_t widest_plain_row = 3;

  Vertex end_of(TablePart& part, std::span<const std::string_view> cells, std::size_t column);
  bool add_arc(TablePart& part, Vertex from, Vertex to, std::string_view weight) const;
  static bool says_both_ways(TablePart& part, std::string_view cell);
  void keep_row(TablePart& part, std::span<const std::string_view> cells, int arc_count) const;
  [[nodiscard]] TableColumns describe_columns() const;
  [[nodiscard]] std::vector<Message> notices() const;

  TableLayout layout_;
  const ReadOptions& options_;
  bool keeps_positions_;
  bool may_have_plain_rows_;
  LabelTable labels_;

  std::vector<ArcBatch> batches_;
  std::vector<ArcBatch> other_vertices_;
  std::uint64_t row_count_ = 0;
  std::vector<ArcIndex> positions_;
  std::vector<ArcColumn> kept_columns_;
  RowTallies tallies_;
};

inline bool ArcTable::add_plain_row(TablePart& part, std::string_view row, char delimiter) const {
  static_assert(LabelTable::first_drawn_code > 99'999'999, "eight digits are their own code");
  if (!may_have_plain_rows_) {
    return false;
  }
  std::array<std::uint32_t, widest_plain_row> cells{};
  const std::size_t width = layout_.width();
  for (std::size_t column = 0; column < width; ++column) {
    const auto [value, length] = leading_digits(row);
    const bool ends_cell = column + 1 == width ? length == row.size()
                                               : length < row.size() && row[length] == delimiter;
    if (length == 0 || !ends_cell || (length > 1 && row.front() == '0')) {
      return false;
    }
    cells[column] = value;
    row.remove_prefix(std::min(length + 1, row.size()));
  }
  part.arcs.add(cells[layout_.tail], cells[layout_.head],
                layout_.weight ? cells[*layout_.weight] : 1);
  ++part.rows;
  return true;
}

}  // namespace gpusssp::detail::io
