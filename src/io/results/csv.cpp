#include <string_view>

#include "io/bytes/output_file.hpp"
#include "io/results/result_formats.hpp"
#include "io/text/table.hpp"
#include "io/text/weights.hpp"
#include "support/instantiate.hpp"

namespace gpusssp::detail::io {
namespace {

/// A spreadsheet would run such a cell, quoted or not, unless an apostrophe comes first.
bool is_formula(std::string_view label) {
  return label.find_first_of("=+-@\t") == 0 && !is_number(label);
}

/// `no_vertex` is an empty cell.
void append_id(std::string& text, const VertexIds& ids, Vertex vertex) {
  if (vertex == no_vertex) {
    return;
  }
  if (ids.labels() == nullptr) {
    append(text, vertex + ids.base());
  } else if (const std::string label = ids.id_of(vertex); ids.all_integers()) {
    text += label;
  } else {
    append_quoted(text, is_formula(label) ? '\'' + label : label);
  }
}

std::string header_row(const ResultLayout& layout) {
  if (layout.content == ResultLayout::Content::pairs) {
    return "source,target,distance\n";
  }
  return concat(layout.source_column ? "source," : "", "vertex,distance",
                layout.nearest_sources ? ",nearest_source" : "",
                layout.predecessors ? ",predecessor" : "", '\n');
}

template <Weight W>
class CsvWriter final : public ResultWriter<W> {
 public:
  CsvWriter(const std::filesystem::path& path, const Graph<W>& graph, const ResultLayout& layout)
      : ResultWriter<W>(graph, layout), file_(path, layout.stop) {
    file_.write(header_row(layout));
  }

 private:
  void write_tree(const Tree<W>& tree) override {
    std::string source_cell;
    if (this->layout().source_column) {
      append_id(source_cell, this->ids(), tree.sources.front());
      source_cell += ',';
    }
    file_.write_rows(tree.distances.size(),
                     [&](std::string& text, std::size_t begin, std::size_t end) {
                       for (auto vertex = static_cast<Vertex>(begin); vertex < end; ++vertex) {
                         text += source_cell;
                         append_vertex(text, tree, vertex);
                       }
                     });
  }

  void append_vertex(std::string& text, const Tree<W>& tree, Vertex vertex) const {
    append_id(text, this->ids(), vertex);
    text += ',';
    append_distance<W>(text, tree.distances[vertex]);
    if (this->layout().nearest_sources) {
      text += ',';
      append_id(text, this->ids(), tree.nearest_sources[vertex]);
    }
    if (this->layout().predecessors) {
      text += ',';
      append_id(text, this->ids(), tree.predecessors[vertex]);
    }
    text += '\n';
  }

  void write_pair(VertexPair pair, Distance<W> distance) override {
    row_.clear();
    for (const Vertex vertex : {pair.source, pair.target}) {
      append_id(row_, this->ids(), vertex);
      row_ += ',';
    }
    append_distance<W>(row_, distance);
    row_ += '\n';
    file_.write(row_);
  }

  void commit_files() override { file_.commit(); }

  OutputFile file_;
  std::string row_;
};

}  // namespace

template <Weight W>
OpenWriter<W> open_csv(const std::filesystem::path& path, const Graph<W>& graph,
                       const ResultLayout& layout) {
  return std::make_unique<CsvWriter<W>>(path, graph, layout);
}

#define GPUSSSP_INSTANTIATE(W)                                                   \
  template OpenWriter<W> open_csv(const std::filesystem::path&, const Graph<W>&, \
                                  const ResultLayout&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::io
