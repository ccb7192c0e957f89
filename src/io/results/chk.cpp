// DIMACS check files: a checksum per source, or a distance per pair, with ids from 1.

#include <gpusssp/error.hpp>

#include "io/results/result_formats.hpp"
#include "io/results/text_rows.hpp"
#include "support/instantiate.hpp"

namespace gpusssp::detail::io {
namespace {

template <Weight W>
class ChkWriter final : public RowWriter<W> {
 public:
  ChkWriter(const std::filesystem::path& path, const ResultSubject<W>& graph,
            const ResultLayout& layout)
      : RowWriter<W>(graph.ids(), layout), file_(path, this->layout(), false, append_pair) {
    const bool holds_trees = layout.content == ResultLayout::Content::trees;
    const auto [vertices, arcs, lightest, heaviest] = graph.outline();
    file_.write(concat("p chk sp ", holds_trees ? "ss" : "p2p", " gpusssp\n"));
    file_.write(concat("f ", layout.graph_name, ' ', layout.query_name, '\n'));
    file_.write(concat("g ", vertices, ' ', arcs, ' ', lightest, ' ', heaviest, '\n'));
    file_.write(holds_trees ? "D 0\n" : "");
  }

  [[nodiscard]] bool needs_distances() const override { return false; }

 private:
  void write(const ResultRows<W>& rows) override {
    if (this->layout().content == ResultLayout::Content::trees) {
      if (rows.first_vertex == 0) {
        file_.write(concat("d ", rows.source(0) + 1, ' ', rows.summary.checksum, '\n'));
      }
    } else {
      file_.add(rows);
    }
  }

  static void append_pair(std::string& text, const RowBlock<W>& rows, std::size_t row) {
    append(text, "d ", rows.sources[row] + 1, ' ', rows.vertices[row] + 1, ' ');
    append_distance<W>(text, rows.distances[row]);
    text += '\n';
  }

  void commit_files() override { file_.commit(); }

  TextRows<W> file_;
};

}  // namespace

template <Weight W>
OpenWriter<W> open_chk(const std::filesystem::path& path, const ResultSubject<W>& graph,
                       const ResultLayout& layout) {
  if (graph.labels() != nullptr) {
    throw InputError("a .chk file numbers vertices from 1, and cannot hold this graph's labels");
  }
  if (layout.predecessors || layout.nearest_sources) {
    throw InputError("a .chk file cannot hold predecessors or nearest sources");
  }
  if (layout.arcs || layout.paths || !layout.sum_names.empty() ||
      (layout.reached_only && layout.content == ResultLayout::Content::pairs) ||
      layout.content == ResultLayout::Content::totals) {
    throw InputError("a .chk file holds only checksums, or the distances of all pairs");
  }
  return std::make_unique<ChkWriter<W>>(path, graph, layout);
}

#define GPUSSSP_INSTANTIATE(W)                                                           \
  template OpenWriter<W> open_chk(const std::filesystem::path&, const ResultSubject<W>&, \
                                  const ResultLayout&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::io
