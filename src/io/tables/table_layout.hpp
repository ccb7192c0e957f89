#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <gpusssp/read.hpp>

#include "io/tables/column_names.hpp"
#include "io/tables/table_sample.hpp"

namespace gpusssp::detail::io {

/// Where a table keeps its arcs.
struct TableLayout {
  enum class Header : std::uint8_t { none, first_row, last_comment };

  Header header = Header::none;
  Columns columns{};
  std::size_t tail = 0;
  std::size_t head = 1;
  std::optional<std::size_t> weight{};
  std::optional<std::size_t> reverse_weight{};
  /// A column that looks like one of reverse weights, but that the caller did not ask for.
  std::optional<std::size_t> unused_reverse_weight{};
  /// The column that says of each row whether it runs both ways.
  std::optional<std::size_t> direction{};
  std::vector<std::size_t> kept{};
  /// Among numbers, or among names in quotes, a bare `NA` is no name.
  bool bare_na_is_missing = false;
  /// The named columns are the keys of NetworkX's dictionaries, which a row may lack.
  bool has_attributes = false;

  [[nodiscard]] std::size_t width() const { return columns.names.size(); }
  /// Throws InputError on a name that `options` has and the table lacks.
  void take_given_columns(const ReadOptions& options);
};

/// Works an edge list's layout out from the options and a sample that is not empty. Where there
/// are two ways to read it, throws an InputError that names the option which decides.
[[nodiscard]] TableLayout detect_layout(const TableSample& sample, const ReadOptions& options);

/// Whether a cell of a column of directions says that its row runs both ways; nothing if it says
/// neither. Gephi writes `Undirected`, and GMNS `false` or 0 under `directed`.
[[nodiscard]] std::optional<bool> runs_both_ways(std::string_view cell);

}  // namespace gpusssp::detail::io
