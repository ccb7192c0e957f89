#include <algorithm>
#include <cctype>
#include <functional>

#include "io/results/fields.hpp"
#include "io/results/result_formats.hpp"
#include "io/results/text_rows.hpp"
#include "support/instantiate.hpp"

namespace gpusssp::detail::io {
namespace {

bool needs_quotes(std::string_view name) {
  return !std::ranges::all_of(name,
                              [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

template <Weight W>
class CsvWriter final : public RowWriter<W> {
 public:
  CsvWriter(const std::filesystem::path& path, const ResultSubject<W>& graph,
            const ResultLayout& layout)
      : RowWriter<W>(graph.ids(), layout),
        fields_(graph, this->ids(), layout),
        file_(path, this->layout(), layout.reached_only,
              std::bind_front(&CsvWriter::append_row, this)) {
    std::string header;
    for (const Field<W>& field : fields_) {
      if (needs_quotes(field.name)) {
        CsvSyntax::append_name(header, field.name);
      } else {
        header += field.name;
      }
      header += ',';
    }
    header.back() = '\n';
    file_.write(header);
  }

 private:
  void write(const ResultRows<W>& rows) override { file_.add(rows); }

  void append_row(std::string& text, const RowBlock<W>& rows, std::size_t row) const {
    for (const Field<W>& field : fields_) {
      field.append(text, rows, row);
      text += ',';
    }
    text.back() = '\n';
  }

  void commit_files() override { file_.commit(); }

  ResultFields<W, CsvSyntax> fields_;
  TextRows<W> file_;
};

}  // namespace

template <Weight W>
OpenWriter<W> open_csv(const std::filesystem::path& path, const ResultSubject<W>& graph,
                       const ResultLayout& layout) {
  return std::make_unique<CsvWriter<W>>(path, graph, layout);
}

#define GPUSSSP_INSTANTIATE(W)                                                           \
  template OpenWriter<W> open_csv(const std::filesystem::path&, const ResultSubject<W>&, \
                                  const ResultLayout&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::io
