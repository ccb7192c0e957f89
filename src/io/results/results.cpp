#include <gpusssp/results.hpp>

#include <algorithm>
#include <functional>
#include <numeric>

#include <gpusssp/error.hpp>

#include "io/bytes/output_file.hpp"
#include "io/results/table_file.hpp"
#include "support/instantiate.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace {

namespace io = detail::io;
using detail::concat;

/// `outline` and `own_shapes` are called only for a format that needs them.
io::OpenFile open_file(const std::filesystem::path& path, const VertexIds& vertex_ids,
                       const ResultLayout& layout, const auto& outline,
                       const std::function<Shapes()>& own_shapes = nullptr) {
  const VertexIds ids = vertex_ids.with_places(layout.place_ids);
  switch (result_format(path)) {
    case ResultFormat::csv:
      return io::open_csv(path, ids, layout);
    case ResultFormat::npy:
      return io::open_npy(path, ids, layout);
    case ResultFormat::geojson:
      return io::open_geojson(
          path, ids, layout,
          own_shapes && layout.places.empty() ? own_shapes() : Shapes(layout.places));
    case ResultFormat::chk:
      break;
  }
  const auto graph = outline();
  return io::open_chk(path, ids, layout,
                      concat(graph.vertex_count, ' ', graph.arc_count, ' ', graph.lightest_weight,
                             ' ', graph.heaviest_weight));
}

/// Equal for tables that one file can hold.
std::string signature_of(const Table& table) {
  std::string signature;
  for (const auto* columns : {&table.columns, &table.geometry}) {
    for (const Column& column : *columns) {
      detail::append(signature, column.heading, column.is_list() ? '[' : ':',
                     column.values.index());
    }
    signature += ';';
  }
  return signature;
}

bool has_rows(const Column& column, std::size_t rows) {
  const std::size_t size = std::visit([](auto values) { return values.size(); }, column.values);
  if (column.is_list()) {
    return column.offsets.size() == rows + 1 && column.offsets.back() == size;
  }
  if (column.array.empty()) {
    const std::size_t steps = std::min((rows + column.repeat - 1) / column.repeat, column.period);
    return size == 0 || size >= column.first + steps;
  }
  return size == rows * std::max<std::size_t>(column.width, 1);
}

}  // namespace

void io::check_lengths(const Table& table) {
  for (const auto* columns : {&table.columns, &table.geometry}) {
    for (const Column& column : *columns) {
      if (!has_rows(column, table.row_count)) {
        throw InputError(concat("the column ", detail::quote(column.heading), " does not have the ",
                                table.row_count, " rows of its table"));
      }
    }
  }
}

ResultFormat result_format(const std::filesystem::path& path) {
  const std::string extension = detail::lower_case(path.extension().string());
  if (extension == ".csv" || (extension.empty() && io::descriptor_named(path))) {
    return ResultFormat::csv;
  }
  if (extension == ".npy") {
    return ResultFormat::npy;
  }
  if (extension == ".chk") {
    return ResultFormat::chk;
  }
  if (extension == ".geojson") {
    return ResultFormat::geojson;
  }
  throw InputError(concat("cannot tell a format from the name ", path.string(),
                          "; use .csv, .npy, .chk or .geojson, or - for CSV on standard output"));
}

template <Weight W>
ResultWriter::ResultWriter(const std::filesystem::path& path, const Graph<W>& graph,
                           const ResultLayout& layout)
    : file_(open_file(
          path, VertexIds(graph, layout.base), layout,
          [&] {
            const auto [lightest, heaviest] = graph.arc_count() == 0
                                                  ? std::ranges::minmax_result<W>{}
                                                  : std::ranges::minmax(graph.weights());
            return GraphOutline<W>{graph.vertex_count(), graph.arc_count(), lightest, heaviest};
          },
          [&] { return graph.geometry() ? Shapes(graph) : Shapes(layout.places); })) {}

template <Weight W>
ResultWriter::ResultWriter(const std::filesystem::path& path, const GraphOutline<W>& graph,
                           const ResultLayout& layout)
    : file_(open_file(path, VertexIds(graph.vertex_count, graph.labels, layout.base), layout,
                      [&] { return graph; })) {}

ResultWriter::ResultWriter(const std::filesystem::path& path, const Raster& raster,
                           const ResultLayout& layout)
    : file_(open_file(path, VertexIds(raster, layout.base), layout, []() -> GraphOutline<double> {
        throw InputError("a .chk file cannot hold the results of a raster");
      })) {}

ResultWriter::ResultWriter(ResultWriter&&) noexcept = default;
ResultWriter& ResultWriter::operator=(ResultWriter&&) noexcept = default;
ResultWriter::~ResultWriter() = default;

void ResultWriter::add(const Table& table) {
  io::check_lengths(table);
  if (table.row_count == 0 && table.reached_only) {
    empty_ = table;
    return;
  }
  const std::string signature = signature_of(table);
  if (table.columns.empty() || !(signature_.empty() || signature == signature_)) {
    throw InputError("the tables of one file need the same columns, and at least one");
  }
  if (signature_.empty()) {
    file_->start(table);
    signature_ = signature;
    if (!table.shape.empty() && table.row_count > 0 && !table.reached_only) {
      rows_promised_ =
          std::reduce(table.shape.begin(), table.shape.end(), std::size_t{1}, std::multiplies());
    }
  }
  file_->add(table);
  rows_added_ += table.row_count;
}

void ResultWriter::commit() {
  if (signature_.empty()) {
    if (!empty_) {
      throw InputError("there are no results to write");
    }
    file_->start(*empty_);
  }
  if (rows_promised_ != 0 && rows_added_ != rows_promised_) {
    throw InputError(concat("the results' shape promises ", rows_promised_, " rows, but there are ",
                            rows_added_));
  }
  file_->commit();
}

#define GPUSSSP_INSTANTIATE(W)                                                              \
  template ResultWriter::ResultWriter(const std::filesystem::path&, const Graph<W>&,        \
                                      const ResultLayout&);                                 \
  template ResultWriter::ResultWriter(const std::filesystem::path&, const GraphOutline<W>&, \
                                      const ResultLayout&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
