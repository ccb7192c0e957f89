#include "io/formats/edge_list_layout.hpp"

#include <algorithm>
#include <string_view>

#include <gpusssp/error.hpp>

#include "io/bytes/input.hpp"
#include "io/text/weights.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

using Row = std::vector<std::string>;

constexpr std::size_t weighted_width = 3;

Row cells_of(const SampleLine& line, char delimiter) {
  try {
    CellSplitter splitter(delimiter);
    const std::span cells = splitter.split(line.text);
    return {cells.begin(), cells.end()};
  } catch (const InputError& cause) {
    throw LineError(line.number, cause.message());
  }
}

bool is_position(std::string_view column) {
  return parse<std::size_t>(column).has_value();
}

std::size_t find_column(const std::string& column, const Row& first_row) {
  if (const std::optional position = parse<std::size_t>(column)) {
    if (*position == 0 || *position > first_row.size()) {
      throw InputError(
          concat("there is no column ", column, "; positions run from 1 to ", first_row.size()));
    }
    return *position - 1;
  }
  const std::string name = lower_case(trim(column));
  const auto matches = std::ranges::count(first_row, name, lower_case);
  if (matches != 1) {
    throw InputError(concat("the header has ", matches == 0 ? "no column" : "several columns",
                            " named ", quote(column)));
  }
  return std::ranges::find(first_row, name, lower_case) - first_row.begin();
}

void take_given_columns(EdgeListLayout& layout, const std::vector<std::string>& columns) {
  if (columns.size() != 2 && columns.size() != weighted_width) {
    throw InputError(message(Option::columns, " takes FROM,TO or FROM,TO,WEIGHT"));
  }
  layout.tail_column = find_column(columns[0], layout.first_row);
  layout.head_column = find_column(columns[1], layout.first_row);
  if (columns.size() == weighted_width) {
    layout.weight_column = find_column(columns[2], layout.first_row);
  }
  if (layout.tail_column == layout.head_column || layout.weight_column == layout.tail_column ||
      layout.weight_column == layout.head_column) {
    throw InputError(message(Option::columns, " names one column twice"));
  }
}

void take_default_columns(EdgeListLayout& layout) {
  // Spreadsheets pad rows with empty cells, but `1,2,` is an arc whose weight is missing.
  Row& row = layout.first_row;
  while (row.size() > (layout.delimiter == '\t' ? 0 : weighted_width) && row.back().empty()) {
    row.pop_back();
  }
  const std::size_t width = row.size();
  if (width < 2) {
    throw InputError("an edge list needs two columns, between commas, semicolons, tabs or spaces");
  }
  if (width > weighted_width) {
    throw InputError(message("there are ", width, " columns; choose among them with ",
                             Remedy{Option::columns, "FROM,TO,WEIGHT"}, ", or name another ",
                             Option::format));
  }
  if (width == weighted_width) {
    layout.weight_column = 2;
  }
}

/// `id,from,to` must not be read as the arc from `id` to `from`.
void check_default_order(const Row& header) {
  for (std::size_t column = 0; column < header.size(); ++column) {
    if ((column != 0 && is_tail_word(header[column])) ||
        (column != 1 && is_head_word(header[column])) || (column == 0 && header[0].empty())) {
      throw InputError(message("the header has ", quote(header[column]), " in column ", column + 1,
                               "; say which columns to use with ",
                               Remedy{Option::columns, "FROM,TO,WEIGHT"}));
    }
  }
}

bool first_row_is_header(const EdgeListLayout& layout, std::span<const Row> later_rows) {
  const std::string& tail = layout.first_row[layout.tail_column];
  const std::string& head = layout.first_row[layout.head_column];
  if (is_number(tail) || is_number(head)) {
    return false;
  }
  const auto any_later_end = [&](const auto& test) {
    return std::ranges::any_of(later_rows, [&](const Row& row) {
      return row.size() > std::max(layout.tail_column, layout.head_column) &&
             (test(row[layout.tail_column]) || test(row[layout.head_column]));
    });
  };
  if (layout.weight_column && is_number(layout.first_row[*layout.weight_column])) {
    return false;
  }
  if (std::ranges::any_of(layout.first_row, is_tail_word) &&
      std::ranges::any_of(layout.first_row, is_head_word)) {
    return true;
  }
  if (any_later_end([&](const std::string& label) { return label == tail || label == head; })) {
    return false;
  }
  if (layout.weight_column) {
    return !layout.first_row[*layout.weight_column].empty();
  }
  if (later_rows.empty()) {
    return false;
  }
  if (!any_later_end([](const std::string& label) { return !is_number(label); })) {
    return true;
  }
  throw InputError(message("this row may be a header or an arc; pass ", Option::header, " or ",
                           Option::no_header));
}

bool points_could_group_thousands(std::span<const Row> rows, std::size_t column) {
  bool has_point = false;
  for (const Row& row : rows) {
    const std::size_t point = column < row.size() ? row[column].find('.') : std::string::npos;
    if (point == std::string::npos) {
      continue;
    }
    if (row[column].size() - point != 4 || row[column].starts_with('0')) {
      return false;
    }
    has_point = true;
  }
  return has_point;
}

}  // namespace

EdgeListLayout detect_layout(std::span<const SampleLine> sample, const ReadOptions& options) {
  EdgeListLayout layout;
  layout.delimiter = detect_delimiter(sample);
  layout.first_row_line = sample.front().number;
  std::vector<Row> rows;
  for (const SampleLine& line : sample) {
    rows.push_back(cells_of(line, layout.delimiter));
  }
  layout.first_row = rows.front();
  const std::span later_rows = std::span(rows).subspan(1);

  try {
    const bool names_columns = !std::ranges::all_of(options.columns, is_position);
    if (names_columns && options.header == false) {
      throw InputError(message("without a header, ", Option::columns, " must give positions"));
    }
    if (options.columns.empty()) {
      take_default_columns(layout);
    } else {
      take_given_columns(layout, options.columns);
    }
    layout.has_header =
        options.header ? *options.header : names_columns || first_row_is_header(layout, later_rows);
    if (layout.has_header && options.columns.empty()) {
      check_default_order(layout.first_row);
    }
  } catch (const InputError& cause) {
    throw LineError(layout.first_row_line, cause.message());
  }
  layout.may_group_thousands = layout.delimiter == ';' && layout.weight_column &&
                               points_could_group_thousands(rows, *layout.weight_column);
  return layout;
}

}  // namespace gpusssp::detail::io
