#pragma once

// Which of a table's columns holds what: for graphs, query files and DataFrames alike.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <gpusssp/geometry.hpp>
#include <gpusssp/message.hpp>
#include <gpusssp/vertex_ids.hpp>

#include "io/tables/column_names.hpp"

namespace gpusssp::detail::io {

using Cells = std::vector<std::string>;

struct Columns {
  /// One for each column; all are empty without a header.
  Cells names;
  /// The first rows below the header, each as wide as `names`.
  std::vector<Cells> rows{};
  /// Leading columns that positions do not count.
  std::size_t uncounted = 0;

  /// By name, or by position from 1. `find` throws InputError unless exactly one column fits.
  [[nodiscard]] std::size_t find(std::string_view column) const;
  [[nodiscard]] bool has(std::string_view column) const;
  /// What `find` would take: the name, or else the position.
  [[nodiscard]] std::string spell(std::size_t column) const;

  template <class Test>
  [[nodiscard]] bool any_cell(std::size_t column, const Test& test) const {
    return std::ranges::any_of(rows, [&](const Cells& row) { return test(row[column]); });
  }
  /// Whether it has a number, and otherwise only missing cells.
  [[nodiscard]] bool holds_numbers(std::size_t column) const;
};

[[nodiscard]] bool is_position(std::string_view column);

/// What a column is needed for.
struct Role {
  /// As a usage line would have it: "WEIGHT".
  std::string_view name;
  Fit (*fit)(std::string_view column) = fit_as_vertex;
  bool takes_infinity = false;
};

/// What each row of a table holds: up to three vertices, and then perhaps some numbers.
struct Shape {
  enum class Numbers : std::uint8_t { required, optional, ignored };

  std::vector<Role> roles;
  std::size_t vertex_roles;
  /// For messages: "a source and a target".
  std::string_view row;
  Numbers numbers = Numbers::required;
  /// The vertices that a query file may name. Null for a graph's own table.
  const VertexIds* ids = nullptr;
  /// Where those lie, if a table of places is not to be taken for one of vertices.
  std::span<const Place> coordinates{};
  /// The header names coordinates, but the graph has none to compare them with.
  bool has_unchecked_places = false;
  /// Ends the messages that doubt whether this is such a table at all.
  Message advice{};

  [[nodiscard]] bool is_vertex(std::string_view cell) const;
  /// Whether a header has usual names for the vertices.
  [[nodiscard]] bool is_named_by(const Cells& header) const;
};

/// From, via and to vertex, and a cost.
[[nodiscard]] Shape turn_shape(const VertexIds* ids);

/// The column of each role; a number that is not required may lack one. The caller's choice decides
/// first, in which an empty entry leaves its role open; then the names; then the positions, among
/// all but the `reserved` columns. Throws InputError where that leaves a doubt.
[[nodiscard]] std::vector<std::size_t> choose_columns(const Columns& columns, const Shape& shape,
                                                      std::span<const std::string> given,
                                                      std::span<const std::size_t> reserved = {});

}  // namespace gpusssp::detail::io
