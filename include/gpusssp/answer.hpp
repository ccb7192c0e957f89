#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <gpusssp/tree.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp {

/// One path for each row, end to end. Each lists its source first, and is empty if there is none.
struct Paths {
  /// Path `i` lies from `offsets[i]` up to `offsets[i + 1]`.
  std::vector<std::uint64_t> offsets;
  std::vector<Vertex> vertices;
  /// With `Query::arcs`, the arc between each vertex and the one before; `no_arc` at a source.
  std::vector<ArcIndex> arcs;

  [[nodiscard]] std::span<const Vertex> vertices_of(std::size_t row) const {
    return std::span(vertices).subspan(offsets[row], offsets[row + 1] - offsets[row]);
  }
  [[nodiscard]] std::span<const ArcIndex> arcs_of(std::size_t row) const {
    const std::span all = std::span(arcs).subspan(offsets[row], offsets[row + 1] - offsets[row]);
    return all.subspan(all.empty() ? 0 : 1);
  }
};

/// What a query found, as columns. Each has a value for each row, or is empty if it was not asked
/// for. Where shortest paths tie, all speak of the same one.
///
/// It has a tree's columns too, and is that tree where its rows are all vertices. With targets it
/// has no predecessors, and its summary means nothing; for pairs it has no sources. `reached` takes
/// a row.
template <Weight W>
struct Answer : Tree<W> {
  std::size_t row_count = 0;
  /// Where the rows are consecutive vertices, the first of them.
  Vertex first_vertex = 0;
  /// If this is not zero, each vertex has so many rows, from the best on.
  std::uint32_t ranks = 0;

  /// With `Query::reached_only`, the vertex of each row, in rising order.
  std::vector<Vertex> vertices;
  /// Without targets; `no_arc` at sources and unreached vertices.
  std::vector<ArcIndex> arcs;
  /// Each row's sums side by side; infinity where there is no path.
  std::vector<double> sums;
  Paths paths;
  /// Of `Query::vertex_values`: for each column, each radius and each decay, the last changing
  /// fastest. `total` is the first.
  std::vector<double> totals;
  double total = 0;

  /// As a tree's, but throws InputError unless row `i` is vertex `i`.
  [[nodiscard]] std::vector<Vertex> path_to(Vertex target) const;

  /// Adds the rows of another answer with the same columns, and its statistics.
  void append(const Answer& more);
  /// Keeps these rows, in this order. A number beyond the last gives a row that is unreached.
  void select(std::span<const std::size_t> rows);
  /// As new, but its columns keep their memory.
  void clear();
};

/// What a column's values stand for. A type's largest value, or infinity, stands for none.
enum class Meaning : std::uint8_t { vertex, arc, distance, number, direction };

struct ColumnName {
  /// Of the whole array, and of one value.
  std::string_view name;
  std::string_view heading;
  Meaning meaning;
  /// Each row holds a list, which `paths.offsets` bounds.
  bool is_list = false;
};

/// Calls `visit(name, column...)` for each column, with that of each of the answers. All that
/// merely moves answers goes by this and the next, and so knows no output.
template <class Visit, class... Answers>
void for_each_column(const Visit& visit, Answers&... answers) {
  using enum Meaning;
  visit(ColumnName{"vertices", "vertex", vertex}, answers.vertices...);
  visit(ColumnName{"distances", "distance", distance}, answers.distances...);
  visit(ColumnName{"nearest_sources", "nearest_source", vertex}, answers.nearest_sources...);
  visit(ColumnName{"predecessors", "predecessor", vertex}, answers.predecessors...);
  visit(ColumnName{"directions", "direction", direction}, answers.directions...);
  visit(ColumnName{"arcs", "arc", arc}, answers.arcs...);
  visit(ColumnName{"path_vertices", "path", vertex, true}, answers.paths.vertices...);
  visit(ColumnName{"path_arcs", "arcs", arc, true}, answers.paths.arcs...);
  visit(ColumnName{"sums", "sum", number}, answers.sums...);
}

/// Likewise for the numbers that an answer has once, of which the last are a vector.
template <class Visit, class... Answers>
void for_each_total(const Visit& visit, Answers&... answers) {
  using enum Meaning;
  visit(ColumnName{"reached", "reached", number}, answers.summary.reached...);
  visit(ColumnName{"max_distance", "max_distance", distance}, answers.summary.max_distance...);
  visit(ColumnName{"checksum", "checksum", number}, answers.summary.checksum...);
  visit(ColumnName{"totals", "total", number}, answers.totals...);
}

/// Where a query's demand went. No order of addition has a part in it.
struct Loads {
  /// The amount that each edge carries, both ways together.
  std::vector<double> arcs;
  /// If the graph is two-way, each edge's forward and then its backward amount.
  std::vector<double> each_way;
  /// The positions in `Query::demand`, rising, of the amounts above zero that have no path.
  std::vector<std::size_t> unserved;
  /// For betweenness, the amount that passes through each vertex.
  std::vector<double> vertices{};
  /// What all the demand together pays for its turns.
  double turn_cost = 0;
};

}  // namespace gpusssp
