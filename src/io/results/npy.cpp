// NumPy's format, version 1.0: a short text header, then the values row by row. The file holds the
// first array of numbers, and the others and the labels lie beside it.

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>

#include "io/bytes/file_set.hpp"
#include "io/formats/side_files.hpp"
#include "io/results/table_file.hpp"
#include "support/message.hpp"

namespace gpusssp::detail::io {
namespace {

std::string npy_header(std::string_view type, const std::vector<std::size_t>& shape) {
  constexpr std::string_view magic{"\x93NUMPY\x01\x00", 8};
  constexpr std::size_t header_bytes = 128;  // a multiple of 64, with room for any three dimensions
  std::string header = concat(magic, static_cast<char>(header_bytes - magic.size() - 2), '\0',
                              "{'descr': '", type, "', 'fortran_order': False, 'shape': (");
  for (const std::size_t length : shape) {
    append(header, header.ends_with('(') ? "" : ", ", length);
  }
  header += shape.size() == 1 ? ",)}" : ")}";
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

template <class T>
double to_float64(T value) {
  if constexpr (std::is_integral_v<T>) {
    if (is_none(value)) {
      return std::numeric_limits<double>::infinity();
    }
    if (value > std::uint64_t{1} << 53) {
      refuse_inexact(value);
    }
  }
  return static_cast<double>(value);
}

bool holds_indices(const Column& column) {
  return column.meaning == Meaning::vertex || column.meaning == Meaning::arc;
}

class NpyFile final : public TableFile {
 public:
  NpyFile(const std::filesystem::path& path, VertexIds ids, const ResultLayout& layout)
      : ids_(std::move(ids)),
        keeps_integers_(layout.npy_uint64),
        files_(path, std::filesystem::path(path).replace_extension(), layout.inputs, layout.stop) {}

  void start(const Table& first) override {
    if (first.reached_only || std::ranges::any_of(first.columns, &Column::is_list)) {
      throw InputError("a .npy file cannot hold paths or leave out what is unreached; write .csv");
    }
    const auto main = std::ranges::find_if(first.columns, [](const Column& column) {
      return !column.array.empty() && !holds_indices(column);
    });
    if (main == first.columns.end() || first.shape.empty()) {
      throw InputError("these results hold no array of numbers for a .npy file");
    }
    if (keeps_integers_ && !std::holds_alternative<std::span<const std::uint64_t>>(main->values)) {
      throw InputError(concat("uint64 cannot hold ", main->array, " that are real numbers"));
    }
    // A matrix names its own rows and columns. All else has a place for, or holds, any vertex.
    bool is_matrix = false;
    bool holds_vertices = false;
    for (const Column& column : first.columns) {
      files_of_columns_.push_back(open(column, &column == &*main, shape_of(first)));
      is_matrix = is_matrix || column.axis == 1;
      holds_vertices =
          holds_vertices || (!column.array.empty() && column.meaning == Meaning::vertex);
    }
    if (ids_.place_count() > 0 && (!is_matrix || holds_vertices)) {
      OutputFile& file = files_.side_file(".labels.txt");
      for (Vertex vertex = 0; vertex < ids_.vertex_count() + ids_.place_count(); ++vertex) {
        write_id(file, vertex);
      }
    } else if (ids_.labels() != nullptr && (!is_matrix || holds_vertices)) {
      write_labels(files_.side_file(".labels.txt"), *ids_.labels());
    }
  }

  void add(const Table& table) override {
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
      const Column& column = table.columns[index];
      if (OutputFile* const file = files_of_columns_[index]; file != nullptr && column.axis) {
        write_axis(*file, table, column, *column.axis);
      } else if (file != nullptr) {
        std::visit([&](auto values) { write_array(*file, column, values); }, column.values);
      }
    }
    rows_written_ += table.row_count;
  }

  void commit() override { files_.commit(); }

 private:
  /// A raster's cells keep their axes, and a single search of it adds none.
  [[nodiscard]] std::vector<std::size_t> shape_of(const Table& table) const {
    const auto has = [&](std::string_view key) {
      return std::ranges::count(table.columns, key, &Column::heading) > 0;
    };
    std::vector<std::size_t> shape = ids_.shape();
    if (shape.empty() || !has("vertex")) {
      return table.shape;
    }
    if (has("rank")) {
      shape.push_back(table.shape.back());
    } else if (table.shape.front() > 1) {
      shape.insert(shape.begin(), table.shape.front());
    }
    return shape;
  }

  /// Null for a column that is not written, or that goes with another.
  OutputFile* open(const Column& column, bool is_main, std::vector<std::size_t> shape) {
    if (column.axis && (ids_.labels() != nullptr || ids_.place_count() > 0)) {
      return &files_.side_file(column.axis == 0 ? ".row_labels.txt" : ".column_labels.txt");
    }
    if (column.array.empty() || column.first > 0) {
      return nullptr;
    }
    if (column.width != 0) {
      shape.push_back(column.width);
    }
    OutputFile& file =
        is_main ? files_.main() : files_.side_file(concat('.', column.array, ".npy"));
    const char* const number_type = is_main && keeps_integers_ ? "<u8" : "<f8";
    const char* const wide_type = holds_indices(column) ? "<i8" : number_type;
    file.write(npy_header(column.meaning == Meaning::direction ? "|u1" : wide_type, shape));
    return &file;
  }

  template <class T>
  void write_array(OutputFile& file, const Column& column, std::span<const T> values) {
    if (holds_indices(column)) {
      const std::int64_t base = column.meaning == Meaning::vertex ? ids_.base() : 0;
      write_converted(file, values, [base](T index) {
        return is_none(index) ? -1 : static_cast<std::int64_t>(index) + base;
      });
    } else if (std::is_same_v<T, double> || sizeof(T) == 1 ||
               (keeps_integers_ && &file == &files_.main())) {
      file.write_array(values);
    } else {
      write_converted(file, values, [](T value) { return to_float64(value); });
    }
  }

  /// Writes the key's label for each step along its axis that starts among these rows.
  void write_axis(OutputFile& file, const Table& table, const Column& key, std::size_t axis) {
    const std::span inner = std::span(table.shape).subspan(axis + 1);
    const std::size_t stride =
        std::reduce(inner.begin(), inner.end(), std::size_t{1}, std::multiplies());
    const std::size_t end = std::min(rows_written_ + table.row_count, table.shape[axis] * stride);
    for (std::size_t row = (rows_written_ + stride - 1) / stride * stride; row < end;
         row += stride) {
      write_id(file, vertex_at(key, row - rows_written_));
    }
  }

  void write_id(OutputFile& file, Vertex vertex) const {
    const std::string id = ids_.id_of(vertex);
    if (id.find_first_of("\r\n") != std::string::npos) {
      throw InputError(concat("a file with a label on each line cannot hold ", quote(id)));
    }
    file.write(id + '\n');
  }

  VertexIds ids_;
  bool keeps_integers_;
  FileSet files_;
  std::vector<OutputFile*> files_of_columns_;
  std::size_t rows_written_ = 0;
};

}  // namespace

OpenFile open_npy(const std::filesystem::path& path, const VertexIds& ids,
                  const ResultLayout& layout) {
  return std::make_unique<NpyFile>(path, ids, layout);
}

}  // namespace gpusssp::detail::io
