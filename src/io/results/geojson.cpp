// Paths become lines. A reached vertex becomes a point, or with predecessors the line that leads to
// it.

#include <algorithm>
#include <vector>

#include "io/results/feature_file.hpp"
#include "io/results/fields.hpp"
#include "io/results/result_formats.hpp"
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
        file_(path, this->ids(), layout) {}

 private:
  void write(const ResultRows<W>& rows) override {
    const ResultLayout& layout = this->layout();
    const bool holds_pairs = layout.content == ResultLayout::Content::pairs;
    if (holds_pairs && (rows.paths == nullptr || rows.paths->offsets.size() != rows.count + 1)) {
      throw InputError("GeoJSON needs the paths of pairs");
    }
    for (std::size_t row = 0; row < rows.count; ++row) {
      if (rows.is_unreached(row) && (layout.reached_only || !holds_pairs)) {
        continue;
      }
      const Vertex vertex = rows.vertex(row);
      if (layout.content == ResultLayout::Content::totals) {
        file_.add_point(rows.source(row), properties(rows, row));
      } else if (holds_pairs) {
        const std::span path = rows.paths->vertices_of(row);
        add_line({path.begin(), path.end()}, properties(rows, row));
      } else if (layout.predecessors) {
        const Vertex predecessor = rows.predecessors[row];
        add_line({predecessor == no_vertex ? vertex : predecessor, vertex}, properties(rows, row));
      } else {
        file_.add_point(vertex, properties(rows, row));
      }
    }
  }

  /// Lines run the way of their arcs.
  void add_line(std::vector<Vertex> vertices, const std::string& described) {
    if (this->layout().reverse) {
      std::ranges::reverse(vertices);
    }
    file_.add_line(vertices, described);
  }

  [[nodiscard]] std::string properties(const ResultRows<W>& rows, std::size_t row) const {
    std::string text;
    for (const Field<W>& field : fields_) {
      text += text.empty() ? "" : ",";
      JsonSyntax::append_name(text, field.name);
      text += ':';
      field.append(text, rows, row);
    }
    return text;
  }

  void commit_files() override { file_.commit(); }

  ResultFields<W, JsonSyntax> fields_;
  FeatureFile file_;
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
