#pragma once

// The formats of results. Each is a loop over a table's columns.

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <variant>

#include <gpusssp/results.hpp>

namespace gpusssp::detail::io {

class TableFile {
 public:
  TableFile() = default;
  TableFile(const TableFile&) = delete;
  TableFile& operator=(const TableFile&) = delete;
  virtual ~TableFile() = default;

  /// Comes before the first table is added. Throws InputError if the format cannot hold it.
  virtual void start(const Table& first) = 0;
  virtual void add(const Table& table) = 0;
  virtual void commit() = 0;
};

using OpenFile = std::unique_ptr<TableFile>;

OpenFile open_csv(const std::filesystem::path& path, const VertexIds& ids,
                  const ResultLayout& layout);
OpenFile open_geojson(const std::filesystem::path& path, const VertexIds& ids,
                      const ResultLayout& layout, const Shapes& shapes);
OpenFile open_npy(const std::filesystem::path& path, const VertexIds& ids,
                  const ResultLayout& layout);
/// `outline` is the graph's size and the range of its weights.
OpenFile open_chk(const std::filesystem::path& path, const VertexIds& ids,
                  const ResultLayout& layout, const std::string& outline);

/// Throws InputError unless each column has all the rows.
void check_lengths(const Table& table);

/// Whether the value stands for no vertex, arc or distance.
template <class T>
[[nodiscard]] bool is_none(T value) {
  using Limits = std::numeric_limits<T>;
  return value == (Limits::has_infinity ? Limits::infinity() : Limits::max());
}

/// Calls `visit(value)` with what a column that holds no lists has in this row.
template <class Visit>
auto visit_value(const Column& column, std::size_t row, const Visit& visit) {
  return std::visit([&](auto values) { return visit(column.at(values, row)); }, column.values);
}

[[nodiscard]] inline Vertex vertex_at(const Column& column, std::size_t row) {
  return column.at(std::get<std::span<const Vertex>>(column.values), row);
}

/// The column that tells whether a row is reached; null if there is none.
[[nodiscard]] inline const Column* distances_of(const Table& table) {
  const auto found = std::ranges::find(table.columns, Meaning::distance, &Column::meaning);
  return found == table.columns.end() ? nullptr : &*found;
}

}  // namespace gpusssp::detail::io
