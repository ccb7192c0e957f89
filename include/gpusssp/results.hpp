#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include <gpusssp/answer.hpp>
#include <gpusssp/graph.hpp>
#include <gpusssp/planning_files.hpp>
#include <gpusssp/shapes.hpp>
#include <gpusssp/table.hpp>
#include <gpusssp/types.hpp>
#include <gpusssp/vertex_ids.hpp>

namespace gpusssp {

namespace detail::io {
class TableFile;
}  // namespace detail::io

enum class ResultFormat : std::uint8_t { csv, npy, chk, geojson };

/// By the extension; "-" is CSV on standard output. Throws InputError for any other name.
[[nodiscard]] ResultFormat result_format(const std::filesystem::path& path);

/// How results are written. What is written is up to their tables.
struct ResultLayout {
  IdBase base = IdBase::zero;
  /// In `.npy`, integer distances as `uint64` and not `float64`.
  bool npy_uint64 = false;
  /// The files that a `.chk` names.
  std::string graph_name = "-";
  std::string query_name = "-";
  /// For GeoJSON: one for each vertex, in place of a graph's geometry, and
  /// `SolverOptions::reverse`.
  std::span<const Place> places{};
  bool reverse = false;
  /// Files that must be neither replaced nor removed; "-" is standard input.
  std::vector<std::filesystem::path> inputs{};
  /// A stop request ends any call with Interrupted.
  std::stop_token stop{};
  /// `Query::places`, and the id of each.
  std::span<const Landing> landings{};
  std::vector<std::string> place_ids{};
};

/// What is known of a graph that no one process holds.
template <Weight W>
struct GraphOutline {
  Vertex vertex_count = 0;
  ArcIndex arc_count = 0;
  /// Zero if there are no arcs.
  W lightest_weight = 0;
  W heaviest_weight = 0;
  /// Null if its vertices are only numbered.
  std::shared_ptr<const Labels> labels = nullptr;
};

/// Streams a query's tables into a file that appears on `commit`, or not at all. Throws OutputError
/// if writing fails, and InputError for what the format cannot hold.
///
/// `add` copies what it needs, and other threads format and write that meanwhile. So a failure may
/// come from a later call, and from `commit` at the latest.
class ResultWriter {
 public:
  template <Weight W>
  ResultWriter(const std::filesystem::path& path, const Graph<W>& graph,
               const ResultLayout& layout = {});
  template <Weight W>
  ResultWriter(const std::filesystem::path& path, const GraphOutline<W>& graph,
               const ResultLayout& layout = {});
  ResultWriter(const std::filesystem::path& path, const Raster& raster,
               const ResultLayout& layout = {});
  ResultWriter(ResultWriter&&) noexcept;
  ResultWriter& operator=(ResultWriter&&) noexcept;
  ~ResultWriter();

  /// Each has the columns of the first, and together they fill its shape.
  void add(const Table& table);
  void commit();

 private:
  std::unique_ptr<detail::io::TableFile> file_;
  /// Of the first table; empty until it comes.
  std::string signature_;
  /// One that has no rows, and so may lack columns. It starts the file if no other comes.
  std::optional<Table> empty_;
  std::size_t rows_promised_ = 0;
  std::size_t rows_added_ = 0;
};

struct ArcNumbers {
  std::string heading;
  /// One for each edge, or two if the graph is two-way.
  std::span<const double> values;
};

/// Writes `arc,from,to` and the columns, in the order of the input, as CSV or GeoJSON. An arc has
/// a row if it is open, or if its first value is above zero.
template <Weight W>
void write_arcs(const std::filesystem::path& path, const Graph<W>& graph,
                std::span<const ArcNumbers> columns, const ResultLayout& layout = {});

/// The same with one column, `load`.
template <Weight W>
void write_loads(const std::filesystem::path& path, const Graph<W>& graph, const Loads& loads,
                 const ResultLayout& layout = {});

/// Appends a vertex's id, as JSON.
using AppendJsonId = std::function<void(std::string& text, Vertex vertex)>;

/// The text of one FeatureCollection with the rows of all the tables. Throws InputError if the
/// coordinates are not degrees, or if a vertex that is drawn has none.
[[nodiscard]] std::string to_geojson(std::span<const Table> tables, const Shapes& shapes,
                                     const AppendJsonId& append_id);

}  // namespace gpusssp
