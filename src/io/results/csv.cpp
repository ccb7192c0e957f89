#include <algorithm>
#include <cctype>

#include "io/bytes/output_file.hpp"
#include "io/results/fields.hpp"
#include "io/results/result_formats.hpp"
#include "support/instantiate.hpp"

namespace gpusssp::detail::io {
namespace {

constexpr std::size_t rows_worth_threads = 1024;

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
        file_(path, layout.stop) {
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
  void write(const ResultRows<W>& rows) override {
    const auto format = [&](std::string& text, std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) {
        if (this->layout().reached_only && rows.is_unreached(row)) {
          continue;
        }
        for (const Field<W>& field : fields_) {
          field.append(text, rows, row);
          text += ',';
        }
        text.back() = '\n';
      }
    };
    if (rows.count > rows_worth_threads) {
      file_.write_rows(rows.count, format);
    } else {
      std::string text;
      format(text, 0, rows.count);
      file_.write(text);
    }
  }

  void commit_files() override { file_.commit(); }

  ResultFields<W, CsvSyntax> fields_;
  OutputFile file_;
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
