// Paths become lines. A reached vertex becomes a point, or with predecessors the line that leads to
// it.

#include <algorithm>
#include <functional>
#include <vector>

#include "io/results/features.hpp"
#include "io/results/fields.hpp"
#include "io/results/result_formats.hpp"
#include "io/results/text_rows.hpp"
#include "support/instantiate.hpp"

namespace gpusssp::detail::io {
namespace {

template <Weight W>
class GeoJsonWriter final : public RowWriter<W> {
 public:
  GeoJsonWriter(const std::filesystem::path& path, const ResultSubject<W>& graph,
                const ResultLayout& layout)
      : RowWriter<W>(graph.ids(), layout),
        fields_(graph, this->ids(), layout),
        geometries_(this->ids(), layout.places),
        file_(path, this->layout(), layout.reached_only || !holds_pairs(),
              std::bind_front(&GeoJsonWriter::append_row, this)) {
    file_.write(collection_start);
  }

 private:
  [[nodiscard]] bool holds_pairs() const {
    return this->layout().content == ResultLayout::Content::pairs;
  }

  void write(const ResultRows<W>& rows) override {
    if (holds_pairs() && !rows.has_paths()) {
      throw InputError("GeoJSON needs the paths of pairs");
    }
    file_.add(rows);
  }

  void append_row(std::string& text, const RowBlock<W>& rows, std::size_t row) const {
    const std::string described = properties(rows, row);
    append_feature(text, rows.first_row + row, geometry(rows, row), described);
  }

  [[nodiscard]] std::string geometry(const RowBlock<W>& rows, std::size_t row) const {
    if (this->layout().content == ResultLayout::Content::totals) {
      return geometries_.point(rows.sources[row]);
    }
    if (holds_pairs()) {
      const std::span path = rows.paths.vertices_of(row);
      return line({path.begin(), path.end()});
    }
    const Vertex vertex = rows.vertices[row];
    if (this->layout().predecessors) {
      const Vertex predecessor = rows.predecessors[row];
      return line({predecessor == no_vertex ? vertex : predecessor, vertex});
    }
    return geometries_.point(vertex);
  }

  /// Lines run the way of their arcs.
  [[nodiscard]] std::string line(std::vector<Vertex> vertices) const {
    if (this->layout().reverse) {
      std::ranges::reverse(vertices);
    }
    return geometries_.line(vertices);
  }

  [[nodiscard]] std::string properties(const RowBlock<W>& rows, std::size_t row) const {
    std::string text;
    for (const Field<W>& field : fields_) {
      text += text.empty() ? "" : ",";
      JsonSyntax::append_name(text, field.name);
      text += ':';
      field.append(text, rows, row);
    }
    return text;
  }

  void commit_files() override {
    file_.write(collection_end);
    file_.commit();
  }

  ResultFields<W, JsonSyntax> fields_;
  Geometries geometries_;
  TextRows<W> file_;
};

}  // namespace

template <Weight W>
OpenWriter<W> open_geojson(const std::filesystem::path& path, const ResultSubject<W>& graph,
                           const ResultLayout& layout) {
  if (layout.content == ResultLayout::Content::totals && !layout.source_column) {
    throw InputError("one total for several sources has no place on a map");
  }
  return std::make_unique<GeoJsonWriter<W>>(path, graph, layout);
}

#define GPUSSSP_INSTANTIATE(W)                                                               \
  template OpenWriter<W> open_geojson(const std::filesystem::path&, const ResultSubject<W>&, \
                                      const ResultLayout&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::io
