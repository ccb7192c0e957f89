#include "io/tables/table_sample.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <utility>

#include "io/tables/number_style.hpp"
#include "io/text/attributes.hpp"

namespace gpusssp::detail::io {
namespace {

std::vector<SampleRow> read_opening_comments(TextInput& text, const Dialect& dialect) {
  constexpr std::size_t most_kept = 100'000;
  std::vector<SampleRow> comments;
  while (true) {
    Lines lines = text.preview();
    std::uint64_t count = 0;
    for (auto line = lines.next(); line && !dialect.holds_cells(*line); line = lines.next()) {
      ++count;
    }
    if (count == 0) {
      return comments;
    }
    text.read_until([&](std::string_view line) {
      if (dialect.is_comment(line)) {
        comments.resize(std::min(comments.size() + 1, most_kept));
        comments.back() = {text.line_number(), std::string(line)};
      }
      return --count == 0;
    });
  }
}

/// The first rows that are not blank. A malformed one has no cells.
std::vector<SampleRow> first_rows(Lines preview, const Dialect& dialect, std::size_t most = 100) {
  std::vector<SampleRow> sample;
  CellSplitter splitter(dialect);
  for (Rows rows(preview, &dialect); !rows.at_end() && sample.size() < most;) {
    const std::string_view text = rows.take();
    // The preview may end inside a quoted cell.
    if (dialect.holds_cells(text) && (!rows.is_open() || sample.empty())) {
      SampleRow& row = sample.emplace_back(rows.first_line(), std::string(text));
      for (const std::string_view cell : splitter.try_split(text)) {
        row.quoted.push_back(splitter.was_quoted(row.cells.size()));
        row.cells.emplace_back(cell);
      }
    }
  }
  return sample;
}

/// The keys of the rows' dictionaries, if they have any. Where none has a number, a later row may
/// still have a weight.
std::vector<std::string> attribute_keys(std::span<const SampleRow> rows) {
  if (rows.empty() || find_attributes(rows.front().text) == npos) {
    return {};
  }
  std::set<std::string> keys;
  bool has_number = false;
  try {
    for (const SampleRow& row : rows) {
      const std::size_t start = find_attributes(row.text);
      for_each_attribute(start == npos ? "{}" : std::string_view(row.text).substr(start),
                         [&](std::string_view key, std::string_view value) {
                           keys.emplace(key);
                           has_number = has_number || is_numeric(value);
                         });
    }
  } catch (const InputError&) {
    has_number = false;  // the parser will name the line
  }
  if (!has_number) {
    keys.emplace("weight");
  }
  return {keys.begin(), keys.end()};
}

std::ptrdiff_t count_filled(const Cells& cells) {
  return std::ranges::count_if(cells, std::not_fn(&std::string::empty));
}

/// The rows above a header that cannot be rows of its table.
std::size_t count_titles(std::span<const SampleRow> rows, const Shape& shape) {
  constexpr std::size_t most_titles = 20;
  for (std::size_t count = 0; count + 1 < rows.size() && count <= most_titles; ++count) {
    const Cells& header = rows[count].cells;
    const Cells& below = rows[count + 1].cells;
    const bool is_named = shape.is_named_by(header);
    const bool has_numbers = std::ranges::any_of(below, is_numeric);
    const auto is_title = [&](const SampleRow& row) {
      const auto has_number_too = [](const std::string& own, const std::string& other) {
        return is_numeric(own) || !is_numeric(other);
      };
      const bool is_unlike_rows = has_numbers
                                      ? !std::ranges::equal(row.cells, below, has_number_too)
                                      : rows[count].line > rows[count - 1].line + 1;
      return std::ranges::count_if(row.cells, is_numeric) < 2 &&
             (count_filled(row.cells) < count_filled(header) || (is_named && is_unlike_rows));
    };
    if ((is_named || (has_numbers && count > 0)) && std::ranges::none_of(header, is_numeric) &&
        std::ranges::none_of(
            header, [&](auto& cell) { return means_missing(cell) || shape.is_vertex(cell); }) &&
        std::ranges::all_of(rows.first(count), is_title)) {
      return count;
    }
  }
  return 0;
}

/// The cells in a row, or zero if it looks cut at the wrong delimiter: "1 2", or "1," before a
/// space.
std::size_t sensible_width(const SampleRow& row, const Dialect& dialect) {
  for (std::size_t column = 0; column < std::min<std::size_t>(row.cells.size(), 2); ++column) {
    const std::string& cell = row.cells[column];
    const bool is_numbers = cell.find_first_not_of("0123456789.,; \t") == npos;
    if (!row.quoted[column] &&
        (cell.find('\t') != npos ||
         (is_numbers &&
          (cell.ends_with(',') || (cell.find_first_of("; ") != npos &&
                                   (dialect.delimiter == ',' || !is_numeric(cell))))))) {
      return 0;
    }
  }
  const std::size_t width = dialect.delimiter == '\t' && dialect.attributes.empty()
                                ? filled_width(row.cells)
                                : row.cells.size();
  return width < 2 + dialect.attributes.size() ? 0 : width;
}

/// The first that cuts the rows evenly. In an uneven table, going by the first row lets the parser
/// name the row that differs.
char detect_delimiter(Lines preview, Dialect dialect, const Shape& shape) {
  std::optional<char> of_first_row;
  for (const char delimiter : {';', '\t', ',', blanks, '|'}) {
    dialect.delimiter = delimiter;
    const std::vector all = first_rows(preview, dialect);
    const std::span rows = std::span(all).subspan(count_titles(all, shape));
    const std::size_t width = rows.empty() ? 0 : sensible_width(rows.front(), dialect);
    if (width > 0 && std::ranges::all_of(rows, [&](const SampleRow& row) {
          // Tabs that only line columns up count as blanks.
          const bool has_idle_tabs =
              row.text.starts_with('\t') || trim(row.text).find("\t\t") != npos;
          return sensible_width(row, dialect) == width && (delimiter != '\t' || !has_idle_tabs);
        })) {
      return delimiter;
    }
    of_first_row = width > 0 ? of_first_row.value_or(delimiter) : of_first_row;
  }
  return of_first_row.value_or(blanks);
}

/// A header may also be short because it forgot the weights, so the first column must look the
/// part: distinct, and either quoted numbers or, beside a full header, quoted or counting up.
/// Between commas, counting is no sign, since a decimal comma adds a cell too.
bool has_row_names(const Cells& header, std::span<const SampleRow> rows, char delimiter) {
  if (rows.empty() || header.back().empty() || std::ranges::any_of(header, is_numeric)) {
    return false;
  }
  const bool is_full = header.size() >= 3;
  std::set<std::string_view> names;
  return std::ranges::all_of(rows, [&](const SampleRow& row) {
    const std::string& name = row.cells.front();
    const std::optional number = parse<std::size_t>(name);
    return row.cells.size() == header.size() + 1 && !row.cells.back().empty() &&
           names.insert(name).second &&
           (row.quoted.front() ? is_full || number
                               : is_full && delimiter != ',' && number == names.size());
  });
}

Dialect detect_dialect(Lines preview, Dialect dialect, const Shape& shape) {
  dialect.delimiter = whole_lines;
  const std::vector lines = first_rows(preview, dialect);
  // In a list of single vertices a label may have spaces and commas in it.
  if (lines.empty() || (shape.roles.size() == 1 && std::ranges::any_of(lines, [&](const auto& row) {
                          return row.cells.size() == 1 && shape.is_vertex(row.cells.front());
                        }))) {
    return dialect;
  }
  const std::string_view last = trim(lines.back().text);
  dialect.ends_rows_with_semicolon =
      last.find(';') == last.size() - 1 && last.find_first_of(" \t") != npos;
  dialect.attributes = attribute_keys(lines);
  dialect.delimiter = detect_delimiter(preview, dialect, shape);
  return dialect;
}

}  // namespace

TableSample sample_table(TextInput& text, const Shape& shape) {
  const ReadOptions& options = text.options();
  Dialect dialect{.has_comments = options.comments.value_or(true)};
  if (shape.ids != nullptr && !options.comments) {
    dialect.is_label = [&shape](std::string_view cell) { return shape.is_vertex(cell); };
  }
  std::vector comments = read_opening_comments(text, dialect);
  TableSample sample{detect_dialect(text.preview(), dialect, shape), std::move(comments)};
  std::vector<SampleRow>& rows = sample.rows;
  rows = first_rows(text.preview(), sample.dialect, TableSample::capacity);
  for (SampleRow& row : rows) {
    row.line += text.line_number();
  }
  sample.title_rows = options.header == false ? 0 : count_titles(rows, shape);
  rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(sample.title_rows));
  if (!rows.empty()) {
    at_line(rows.front().line, [&] { CellSplitter(sample.dialect).split(rows.front().text); });
  }
  std::erase_if(rows, [](const SampleRow& row) { return row.cells.empty(); });
  sample.has_row_names = !rows.empty() && has_row_names(rows[0].cells, std::span(rows).subspan(1),
                                                        sample.dialect.delimiter);
  if (sample.has_row_names) {
    rows[0].cells.emplace(rows[0].cells.begin());
  }
  return sample;
}

}  // namespace gpusssp::detail::io
