#include <algorithm>
#include <cctype>
#include <functional>

#include "io/results/json.hpp"
#include "io/results/table_file.hpp"
#include "io/results/text_rows.hpp"
#include "io/text/formula_guard.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

bool is_plain_word(std::string_view name) {
  return std::ranges::all_of(name,
                             [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

class CsvFile final : public TableFile {
 public:
  CsvFile(const std::filesystem::path& path, const VertexIds& ids, const ResultLayout& layout)
      : ids_(ids),
        json_ids_(json_ids(ids)),
        rows_(path, layout, std::bind_front(&CsvFile::append_rows, this)) {}

  void start(const Table& first) override {
    std::string header;
    for (const Column& column : first.columns) {
      is_plain_word(column.heading) ? append(header, column.heading)
                                    : append_text_cell(header, column.heading);
      header += ',';
    }
    header.back() = '\n';
    rows_.write(header);
  }

  void add(const Table& table) override {
    rows_.add({table.row_count, table.columns}, table.reached_only);
  }

  void commit() override { rows_.commit(); }

 private:
  void append_rows(std::string& text, const Table& block, std::size_t /*first_row*/) const {
    for (std::size_t row = 0; row < block.row_count; ++row) {
      for (const Column& column : block.columns) {
        if (column.is_list()) {
          // As JSON, since no separator is safe between names.
          std::string json;
          append_json(json, column, row, json_ids_);
          append_text_cell(text, json);
        } else {
          std::visit([&](auto values) { append_cell(text, column.meaning, values[row]); },
                     column.values);
        }
        text += ',';
      }
      text.back() = '\n';
    }
  }

  void append_cell(std::string& text, Meaning meaning, auto value) const {
    if (is_none(value)) {
      text += meaning == Meaning::distance || meaning == Meaning::number ? "inf" : "";
    } else if (meaning != Meaning::vertex) {
      append(text, value);
    } else if (const auto vertex = static_cast<Vertex>(value);
               ids_.is_numbered() && !ids_.is_place(vertex)) {
      append(text, vertex + ids_.base());
    } else if (ids_.is_integer(vertex)) {
      text += ids_.id_of(vertex);
    } else {
      append_text_cell(text, ids_.id_of(vertex));
    }
  }

  VertexIds ids_;
  AppendJsonId json_ids_;
  TextRows rows_;
};

}  // namespace

OpenFile open_csv(const std::filesystem::path& path, const VertexIds& ids,
                  const ResultLayout& layout) {
  return std::make_unique<CsvFile>(path, ids, layout);
}

}  // namespace gpusssp::detail::io
