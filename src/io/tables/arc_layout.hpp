#pragma once

// Where a table, in a file or a DataFrame, keeps its arcs, and which ways each row leads.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <gpusssp/edges.hpp>
#include <gpusssp/read.hpp>

#include "io/tables/columns.hpp"

namespace gpusssp::detail::io {

/// A column that says of each row which ways it leads.
struct DirectionColumn {
  /// By what it holds: whether the edge is directed, the street one-way, or two-way; or 1, 0, -1.
  enum class Kind : std::uint8_t { directed, one_way, two_way, sign };

  std::size_t column;
  Kind kind;
  std::string name;
  /// Beside a reverse weight, that decides for a cell that is not understood.
  bool has_fallback = false;

  /// Throws InputError on a cell that is not understood.
  [[nodiscard]] Ways ways_of(std::string_view cell) const;

  /// Some tables of streets give a two-way street a row for each direction, and some only one.
  [[nodiscard]] bool may_list_way_back() const {
    return (kind == Kind::one_way || kind == Kind::two_way) && !has_fallback;
  }
  /// Whether this one does, by the ends of its two-way rows. Throws InputError on a mixture.
  [[nodiscard]] bool lists_way_back(std::vector<VertexPair> streets) const;
};

struct ArcLayout {
  std::size_t tail = 0;
  std::size_t head = 1;
  std::optional<std::size_t> weight{};
  /// With it each row leads both ways, and a negative weight closes one of them.
  std::optional<std::size_t> reverse_weight{};
  std::optional<DirectionColumn> direction{};

  /// The column that has `column`'s numbers for the way back, if it has one of its own.
  [[nodiscard]] std::optional<std::size_t> reverse_of(std::size_t column,
                                                      const Columns& columns) const;
};

[[nodiscard]] Shape arc_shape(const ReadOptions& options);

/// Where there are two ways to read the table, throws an InputError that names the option which
/// decides. An empty entry of `options.columns` leaves that one column to the names.
[[nodiscard]] ArcLayout choose_arc_layout(const Columns& columns, const Shape& shape,
                                          const ReadOptions& options);

}  // namespace gpusssp::detail::io
