#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <gpusssp/read.hpp>

#include "io/formats/arc_batch.hpp"
#include "io/labels/label_table.hpp"
#include "io/tables/arc_layout.hpp"
#include "io/tables/number_style.hpp"
#include "io/text/table.hpp"

namespace gpusssp::detail::io {

/// What one chunk of a table's rows gave.
struct TablePart {
  /// A street's way back waits apart, until it is known that no other row lists it.
  enum List : std::uint8_t { open, closed, open_back, closed_back, list_count };

  TablePart(const ReadOptions& options, const Dialect& dialect)
      : arcs{ArcBatch(options), ArcBatch({}), ArcBatch(options), ArcBatch({})}, splitter(dialect) {}

  std::array<ArcBatch, list_count> arcs;
  /// Beside each list, counting from the chunk's first row.
  std::array<std::vector<Side>, list_count> sides{};
  CellSplitter splitter;
  std::uint64_t rows = 0;
  /// Each row's numbers, for all kept columns in turn.
  std::vector<double> kept{};
  std::string spare{};

  [[nodiscard]] std::uint64_t size() const { return rows; }
  void reserve(std::size_t count) { arcs[open].reserve(count); }
  void finish() { arcs[open].finish(); }
};

/// What a format adds to the rules for a table's cells.
struct CellRules {
  char delimiter = blanks;
  /// Stands for an empty weight.
  std::string_view missing_weight{};
  /// They are, and numbers are not, so "8.0" beside "8" is meant as another name.
  bool labels_are_quoted = false;
  bool is_tntp = false;
};

/// Turns the rows of an edge list or a TNTP network into arcs between labelled vertices.
class ArcTable {
 public:
  /// `columns` and `options` must outlive it.
  ArcTable(const Columns& columns, ArcLayout layout, CellRules rules, const ReadOptions& options);

  // These three are safe to call from several threads.
  [[nodiscard]] Vertex code_of(std::string_view label) { return labels_.code_of(label); }
  /// `cells` are what the part's splitter made of the row, and at least one for each column.
  void add_row(TablePart& part, std::span<const std::string_view> cells);
  /// The rows of most large files are small integers with one delimiter between them, and need
  /// neither cutting into cells nor the dictionary. Returns false for any other row.
  bool add_plain_row(TablePart& part, std::string_view row) const;

  /// Takes all parts, in the file's order.
  void set_parts(std::vector<TablePart> parts);
  /// Makes vertices of the codes at the ends of these arcs, which are no part of the graph.
  void add_vertices(ArcBatch ends) { batches_.push_back(std::move(ends)); }

  [[nodiscard]] std::uint64_t row_count() const { return row_count_; }
  /// The largest code at an end of any arc but the first `skipped`.
  [[nodiscard]] Vertex largest_code(std::uint64_t skipped = 0);

  /// Gives `listed` the arcs, labels and columns, and adds to its notices.
  void finish(ListedArcs& listed) &&;

 private:
  static constexpr std::size_t widest_plain_row = 3;

  Vertex end_of(TablePart& part, std::span<const std::string_view> cells, std::size_t column);
  std::string_view number_in(TablePart& part, std::span<const std::string_view> cells,
                             std::size_t column) const;
  bool add_arc(TablePart& part, std::span<const std::string_view> cells, VertexPair ends,
               bool is_backward, bool is_street) const;
  [[nodiscard]] bool lists_way_back();
  void hand_over(TablePart::List list, ListedArcs& listed);
  void hand_over_kept(ListedArcs& listed) const;

  const Columns& columns_;
  ArcLayout layout_;
  CellRules rules_;
  const ReadOptions& options_;
  /// Each row gives one arc, forward, so that the sides of the open ones go without saying.
  bool is_one_way_ = !layout_.direction && !layout_.reverse_weight;
  /// Zero where no row is plain.
  std::size_t plain_width_ = 0;
  std::vector<NumberStyle> styles_;
  /// Each kept column, and the one for its way back.
  std::vector<std::pair<std::size_t, std::optional<std::size_t>>> kept_;
  /// The last of those are the BPR curves', and go by these names.
  std::vector<std::string> congestion_;
  LabelTable labels_;

  std::vector<TablePart> parts_;
  /// The lists of each part in turn, and then the added vertices.
  std::vector<ArcBatch> batches_;
  std::uint64_t row_count_ = 0;
};

inline bool ArcTable::add_plain_row(TablePart& part, std::string_view row) const {
  static_assert(LabelTable::first_drawn_code > 99'999'999, "eight digits are their own code");
  const std::size_t width = plain_width_;
  if (width == 0) {
    return false;
  }
  std::array<std::uint32_t, widest_plain_row> cells{};
  for (std::size_t column = 0; column < width; ++column) {
    const auto [value, length] = leading_digits(row);
    const bool ends_cell = column + 1 == width
                               ? length == row.size()
                               : length < row.size() && row[length] == rules_.delimiter;
    if (length == 0 || !ends_cell || (length > 1 && row.front() == '0')) {
      return false;
    }
    cells[column] = value;
    row.remove_prefix(std::min(length + 1, row.size()));
  }
  part.arcs[TablePart::open].add(cells[layout_.tail], cells[layout_.head],
                                 layout_.weight ? cells[*layout_.weight] : 1);
  ++part.rows;
  return true;
}

}  // namespace gpusssp::detail::io
