// DIMACS check files: a checksum for each source, or a distance for each pair, with ids from 1.

#include <gpusssp/error.hpp>

#include "io/results/table_file.hpp"
#include "io/results/text_rows.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

void append_rows(std::string& text, const Table& block, std::size_t /*first_row*/) {
  for (std::size_t row = 0; row < block.row_count; ++row) {
    text += 'd';
    for (const Column& column : block.columns) {
      text += ' ';
      std::visit(
          [&](auto values) {
            is_none(values[row])
                ? append(text, "inf")
                : append(text, column.meaning == Meaning::vertex ? values[row] + 1 : values[row]);
          },
          column.values);
    }
    text += '\n';
  }
}

class ChkFile final : public TableFile {
 public:
  ChkFile(const std::filesystem::path& path, const ResultLayout& layout, const std::string& outline)
      : subject_(concat("f ", layout.graph_name, ' ', layout.query_name, "\ng ", outline, '\n')),
        rows_(path, layout, append_rows) {}

  void start(const Table& first) override {
    std::string headings;
    for (const Column& column : first.columns) {
      append(headings, column.heading, ' ');
    }
    holds_trees_ = headings == "source vertex " || headings == "source vertex distance ";
    if (!holds_trees_ && (headings != "source target distance " || first.reached_only ||
                          !first.columns.front().array.empty())) {
      throw InputError(
          "a .chk file holds only each source's checksum, or the distances of all pairs");
    }
    rows_.write(concat("p chk sp ", holds_trees_ ? "ss" : "p2p", " gpusssp\n", subject_,
                       holds_trees_ ? "D 0\n" : ""));
  }

  void add(const Table& table) override {
    if (!holds_trees_) {
      rows_.add({table.row_count, table.columns}, false);
    } else if (const bool is_later_piece = table.columns[1].first > 0; !is_later_piece) {
      rows_.add(total_of(table, "checksum"), false);
    }
  }

  void commit() override { rows_.commit(); }

 private:
  std::string subject_;
  bool holds_trees_ = false;
  TextRows rows_;
};

}  // namespace

OpenFile open_chk(const std::filesystem::path& path, const VertexIds& ids,
                  const ResultLayout& layout, const std::string& outline) {
  if (ids.place_count() > 0) {
    throw InputError("a .chk file numbers vertices from 1, and cannot hold places");
  }
  if (ids.labels() != nullptr) {
    throw InputError("a .chk file numbers vertices from 1, and cannot hold this graph's labels");
  }
  return std::make_unique<ChkFile>(path, layout, outline);
}

}  // namespace gpusssp::detail::io
