// NumPy's format, version 1.0: a short text header, then the values row by row.

#include <algorithm>
#include <array>
#include <limits>
#include <list>
#include <set>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include <gpusssp/error.hpp>

#include "io/bytes/file_set.hpp"
#include "io/formats/side_files.hpp"
#include "io/results/result_formats.hpp"
#include "support/instantiate.hpp"
#include "support/message.hpp"

namespace gpusssp::detail::io {
namespace {

namespace fs = std::filesystem;

/// `columns`, unless zero, is one more dimension.
std::string shape_of(const ResultLayout& layout, Vertex vertex_count, std::size_t columns = 0) {
  const std::size_t targets = layout.targets_per_source.value_or(0);
  std::string shape = concat(layout.count);
  if (layout.k_nearest != 0) {
    shape = concat(vertex_count, ", ", layout.k_nearest);
  } else if (layout.content == ResultLayout::Content::trees) {
    shape = concat(layout.count, ", ", vertex_count);
  } else if (targets > 0) {
    shape = concat(layout.count / targets, ", ", targets);
  }
  if (columns != 0) {
    append(shape, ", ", columns);
  }
  return concat('(', shape, shape.find(',') == std::string::npos ? ",)" : ")");
}

std::string npy_header(std::string_view type, std::string_view shape) {
  constexpr std::string_view magic{"\x93NUMPY\x01\x00", 8};
  constexpr std::size_t header_bytes = 128;  // a multiple of 64, with room for any three dimensions
  std::string header =
      concat(magic, static_cast<char>(header_bytes - magic.size() - 2), '\0', "{'descr': '", type,
             "', 'fortran_order': False, 'shape': ", shape, '}');
  header.resize(header_bytes - 1, ' ');
  return header + '\n';
}

template <class T, class Convert>
void write_converted(OutputFile& file, std::span<const T> values, const Convert& convert) {
  std::array<std::invoke_result_t<Convert, T>, 2048> converted;  // It stays in the cache.
  while (!values.empty()) {
    const std::size_t count = std::min(values.size(), converted.size());
    std::ranges::transform(values.first(count), converted.begin(), convert);
    file.write_array(std::span(std::as_const(converted).data(), count));
    values = values.subspan(count);
  }
}

[[noreturn]] void refuse_inexact(std::uint64_t distance) {
  throw InputError(message("the distance ", distance,
                           " is above 2^53, where float64 is not exact; pass ",
                           Option::npy_uint64));
}

template <Weight W>
double to_float64(Distance<W> distance) {
  if (distance == unreached<W>) {
    return std::numeric_limits<double>::infinity();
  }
  if constexpr (std::is_integral_v<W>) {
    if (distance > std::uint64_t{1} << 53) {
      refuse_inexact(distance);
    }
  }
  return static_cast<double>(distance);
}

template <Weight W>
class NpyWriter final : public RowWriter<W> {
 public:
  NpyWriter(const fs::path& path, const ResultSubject<W>& graph, const ResultLayout& layout)
      : RowWriter<W>(graph.ids(), layout),
        graph_(graph),
        files_(path, fs::path(path).replace_extension(), layout.inputs, layout.stop) {
    const auto start_array = [shape = shape_of(layout, graph.vertex_count())](
                                 OutputFile* file, std::string_view type) {
      file->write(npy_header(type, shape));
      return file;
    };
    distances_ = start_array(&files_.main(), layout.npy_uint64 ? "<u8" : "<f8");
    if (layout.predecessors) {
      predecessors_ = start_array(&files_.side_file(".predecessors.npy"), "<i8");
    }
    if (layout.nearest_sources) {
      nearest_sources_ = start_array(&files_.side_file(".nearest_sources.npy"), "<i8");
    }
    if (layout.arcs) {
      arcs_ = start_array(&files_.side_file(".arcs.npy"), "<i8");
    }
    if (!layout.sum_names.empty()) {
      sums_ = &files_.side_file(".sums.npy");
      sums_->write(
          npy_header("<f8", shape_of(layout, graph.vertex_count(), layout.sum_names.size())));
    }
    if (graph.labels() == nullptr) {
      return;
    }
    const bool is_matrix = layout.targets_per_source.value_or(0) > 0;
    if (!is_matrix || layout.nearest_sources) {
      write_labels(files_.side_file(".labels.txt"), *graph.labels());
    }
    if ((is_matrix || layout.source_column) && !layout.nearest_sources) {
      row_labels_ = &files_.side_file(".row_labels.txt");
    }
    if (is_matrix) {
      column_labels_ = &files_.side_file(".column_labels.txt");
    }
  }

 private:
  void write(const ResultRows<W>& rows) override {
    if (this->layout().content == ResultLayout::Content::totals) {
      distances_->write_array(std::span(&rows.total, 1));
    } else {
      write_distances(rows.distances);
    }
    write_vertices(predecessors_, rows.predecessors);
    write_vertices(nearest_sources_, rows.nearest_sources);
    if (arcs_ != nullptr) {
      write_converted(*arcs_, rows.arcs, [&](ArcIndex arc) {
        return static_cast<std::int64_t>(arc);  // no_arc is -1
      });
    }
    if (sums_ != nullptr) {
      sums_->write_array(rows.sums);
    }
    write_axis_labels(rows);
  }

  void write_axis_labels(const ResultRows<W>& rows) {
    const std::size_t columns = this->layout().targets_per_source.value_or(0);
    if (columns == 0 && rows.count > 0 && rows.first_vertex == 0) {
      write_label(row_labels_, rows.source(0));
    }
    for (std::size_t row = 0; column_labels_ != nullptr && row < rows.count;) {
      const std::size_t column = pairs_written_ % columns;
      const bool is_first_row = pairs_written_ < columns;
      write_label(column == 0 ? row_labels_ : nullptr, rows.source(row));
      write_label(is_first_row ? column_labels_ : nullptr, rows.vertex(row));
      const std::size_t step = is_first_row ? 1 : std::min(columns - column, rows.count - row);
      row += step;
      pairs_written_ += step;
    }
  }

  void write_label(OutputFile* file, Vertex vertex) {
    if (file != nullptr) {
      file->write((vertex == no_vertex ? "" : this->ids().id_of(vertex)) + '\n');
    }
  }

  void write_distances(std::span<const Distance<W>> distances) {
    if (this->layout().npy_uint64) {
      distances_->write_array(distances);
    } else {
      write_converted(*distances_, distances,
                      [](Distance<W> distance) { return to_float64<W>(distance); });
    }
  }

  void write_vertices(OutputFile* file, std::span<const Vertex> vertices) {
    if (file != nullptr) {
      write_converted(*file, vertices, [base = this->ids().base()](Vertex vertex) {
        return vertex == no_vertex ? -1 : std::int64_t{vertex} + base;
      });
    }
  }

  void commit_files() override { files_.commit(); }

  ResultSubject<W> graph_;
  FileSet files_;
  OutputFile* distances_ = nullptr;
  OutputFile* predecessors_ = nullptr;
  OutputFile* nearest_sources_ = nullptr;
  OutputFile* arcs_ = nullptr;
  OutputFile* sums_ = nullptr;
  OutputFile* row_labels_ = nullptr;
  OutputFile* column_labels_ = nullptr;
  std::size_t pairs_written_ = 0;
};

}  // namespace

template <Weight W>
OpenWriter<W> open_npy(const fs::path& path, const ResultSubject<W>& graph,
                       const ResultLayout& layout) {
  if (layout.npy_uint64 && !std::is_integral_v<W>) {
    throw InputError("uint64 cannot hold the distances of a graph with real weights");
  }
  const bool holds_totals = layout.content == ResultLayout::Content::totals;
  if (layout.npy_uint64 && holds_totals) {
    throw InputError("uint64 cannot hold totals");
  }
  if (layout.paths || (layout.reached_only && !holds_totals) ||
      (layout.arcs && layout.content == ResultLayout::Content::pairs)) {
    throw InputError("a .npy file cannot hold paths or leave out what is unreached; write .csv");
  }
  return std::make_unique<NpyWriter<W>>(path, graph, layout);
}

#define GPUSSSP_INSTANTIATE(W) \
  template OpenWriter<W> open_npy(const fs::path&, const ResultSubject<W>&, const ResultLayout&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::io
