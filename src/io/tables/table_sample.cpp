#include "io/tables/table_sample.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <gpusssp/error.hpp>

#include "io/bytes/input_file.hpp"
#include "io/text/attributes.hpp"
#include "io/text/weights.hpp"
#include "support/message.hpp"

namespace gpusssp::detail::io {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// Nothing if the row is malformed.
std::optional<std::span<const std::string_view>> try_split(CellSplitter& splitter,
                                                           std::string_view row) {
  try {
    return splitter.split(row);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// The first rows that hold cells, not yet cut.
std::vector<SampleRow> first_rows(Lines preview, const Dialect& dialect) {
  std::vector<SampleRow> sample;
  Rows rows(preview, &dialect);
  while (!rows.at_end() && sample.size() < TableSample::capacity) {
    const std::string_view row = rows.take();
    // The preview may end inside a quoted cell.
    if (dialect.holds_cells(row) && (!rows.is_open() || sample.empty())) {
      sample.push_back({rows.first_line(), std::string(row)});
    }
  }
  return sample;
}

/// `weight`, and the other keys of the first rows' dictionaries. Nothing if they have none.
std::vector<std::string> attribute_keys(Lines preview, Dialect dialect) {
  dialect.attributes = {"weight"};
  const std::vector<SampleRow> rows = first_rows(preview, dialect);
  if (rows.empty() || find_attributes(rows.front().text) == npos) {
    return {};
  }
  std::set<std::string> keys{"weight"};
  for (const SampleRow& row : rows) {
    const std::size_t start = find_attributes(row.text);
    try {
      for_each_attribute(
          start == npos ? "{}" : std::string_view(row.text).substr(start),
          [&](std::string_view key, std::string_view /*value*/) { keys.emplace(key); });
    } catch (const InputError&) {
      break;  // the parser will name the line
    }
  }
  return {keys.begin(), keys.end()};
}

/// Whether a cell looks like several, cut at the wrong delimiter: "1 2", or "1," before a space.
bool is_miscut(std::string_view cell) {
  const bool is_numbers = cell.find_first_not_of("0123456789.,; \t") == npos;
  return is_numbers && (cell.find_first_of("; \t") != npos || cell.ends_with(','));
}

/// The number of cells in a row, or nothing if the dialect makes no sense of it.
std::optional<std::size_t> sensible_width(std::string_view row, const Dialect& dialect) {
  CellSplitter splitter(dialect);
  const std::optional cells = try_split(splitter, row);
  if (!cells || cells->size() == 1 + dialect.attributes.size() ||
      std::ranges::any_of(cells->first(std::min<std::size_t>(cells->size(), 2)), is_miscut)) {
    return std::nullopt;
  }
  return dialect.delimiter == '\t' && dialect.attributes.empty() ? filled_width(*cells)
                                                                 : cells->size();
}

bool cuts_evenly(Lines preview, const Dialect& dialect) {
  std::size_t width = 0;
  return std::ranges::all_of(first_rows(preview, dialect), [&](const SampleRow& row) {
    const std::optional cells = sensible_width(row.text, dialect);
    if (cells && width == 0) {
      width = *cells;
    }
    // Tabs that only line columns up count as blanks.
    const bool has_idle_tabs = row.text.starts_with('\t') || trim(row.text).find("\t\t") != npos;
    return cells && (*cells == width || *cells == 0) &&
           (dialect.delimiter != '\t' || !has_idle_tabs);
  });
}

/// Semicolon, tab, comma or `blanks`: the first to cut the sample into even rows of sensible cells.
char detect_delimiter(Lines preview, Dialect dialect) {
  constexpr std::array candidates{';', '\t', ',', blanks};
  for (const char delimiter : candidates) {
    dialect.delimiter = delimiter;
    if (cuts_evenly(preview, dialect)) {
      return delimiter;
    }
  }
  // The table is uneven. Going by its first row lets the parser name the row that differs.
  for (const char delimiter : candidates) {
    dialect.delimiter = delimiter;
    const std::vector<SampleRow> rows = first_rows(preview, dialect);
    if (!rows.empty() && sensible_width(rows.front().text, dialect)) {
      return delimiter;
    }
  }
  return blanks;
}

/// Cuts the rows up to the first that is malformed, whose line the parser will name.
void cut_rows(TableSample& sample) {
  CellSplitter splitter(sample.dialect);
  std::vector<SampleRow> rows;
  for (SampleRow& row : sample.rows) {
    try {
      for (const std::string_view cell : splitter.split(row.text)) {
        row.quoted.push_back(splitter.was_quoted(row.cells.size()));
        row.cells.emplace_back(cell);
      }
    } catch (const InputError& cause) {
      if (rows.empty()) {
        throw LineError(row.line, cause.message());
      }
      break;
    }
    if (!row.cells.empty()) {
      rows.push_back(std::move(row));
    }
  }
  sample.rows = std::move(rows);
}

/// A header may also be short because it forgot the weights, so the first column must look the
/// part: distinct, and either quoted numbers or, beside a full header, quoted or counting up.
bool has_row_names(const TableSample& sample) {
  const Cells& header = sample.rows.front().cells;
  const std::span rows = sample.later_rows();
  if (rows.empty() || header.back().empty() || std::ranges::any_of(header, is_number)) {
    return false;
  }
  const bool is_full = header.size() >= 3;
  std::set<std::string_view> names;
  return std::ranges::all_of(rows, [&](const SampleRow& row) {
    const std::string& name = row.cells.front();
    const std::optional number = parse<std::size_t>(name);
    return row.cells.size() == header.size() + 1 && !row.cells.back().empty() &&
           names.insert(name).second &&
           (row.quoted.front() ? is_full || number : is_full && number == names.size());
  });
}

std::string_view without_marker(std::string_view comment) {
  comment = trim(comment);
  return comment.substr(std::min(comment.find_first_not_of("#%"), comment.size()));
}

}  // namespace

std::optional<Cells> TableSample::comment_header(std::size_t width) const {
  for (const char delimiter : {dialect.delimiter, blanks, ','}) {
    CellSplitter splitter({delimiter});
    const std::optional cells =
        try_split(splitter, comments.empty() ? "" : trim(without_marker(comments.back())));
    if (cells && filled_width(*cells) == width && std::ranges::none_of(*cells, is_number)) {
      return Cells(cells->begin(), cells->begin() + static_cast<std::ptrdiff_t>(width));
    }
  }
  return std::nullopt;
}

bool TableSample::first_row_counts(std::size_t first) const {
  const Cells& cells = rows.front().cells;
  for (std::size_t column = first; column < cells.size(); ++column) {
    if (cells[column] != concat(column - first)) {
      return false;
    }
  }
  return cells.size() > first;
}

TableSample sample_table(Lines preview, std::uint64_t lines_before, bool has_comments) {
  TableSample sample{{.has_comments = has_comments}};
  Dialect& dialect = sample.dialect;
  Lines opening = preview;
  for (auto line = opening.next(); line && !dialect.holds_cells(*line); line = opening.next()) {
    if (dialect.is_comment(*line)) {
      sample.comments.emplace_back(*line);
    }
  }
  dialect.attributes = attribute_keys(preview, dialect);
  dialect.delimiter = detect_delimiter(preview, dialect);
  sample.rows = first_rows(preview, dialect);
  for (SampleRow& row : sample.rows) {
    row.line += lines_before;
  }
  cut_rows(sample);
  sample.has_row_names = !sample.rows.empty() && has_row_names(sample);
  if (sample.has_row_names) {
    SampleRow& header = sample.rows.front();
    header.cells.emplace(header.cells.begin());
    header.quoted.insert(header.quoted.begin(), false);
  }
  return sample;
}

void Tally::add(std::string_view example) {
  if (count++ == 0) {
    first = quote(example);
  }
}

void Tally::merge(const Tally& later) {
  if (count == 0) {
    first = later.first;
  }
  count += later.count;
}

bool looks_like_row(std::string_view comment, CellSplitter& splitter, std::size_t width,
                    std::optional<std::size_t> number_column) {
  comment = trim(comment);
  const std::string_view body = without_marker(comment);
  const bool is_set_apart = body.empty() || is_blank(body.front());
  // KONECT gives a graph's sizes after "% ".
  if (body.size() == comment.size() || (is_set_apart && comment.starts_with('%'))) {
    return false;
  }
  // No cells, unless there are as many as a row has.
  const auto cells_of = [&](std::string_view text) {
    const std::span cells = try_split(splitter, text).value_or(std::span<const std::string_view>());
    return cells.first(cells.size() >= width && filled_width(cells) <= width ? width : 0);
  };
  if (const std::span cells = cells_of(body);
      !cells.empty() &&
      std::ranges::all_of(cells.first(std::min<std::size_t>(width, 2)), is_number)) {
    return true;
  }
  const std::span cells = cells_of(comment);
  const auto is_caption = [](std::string_view cell) { return cell.ends_with(':'); };
  if (cells.empty() || std::ranges::any_of(cells, is_caption)) {
    return false;
  }
  if (!number_column) {
    return !is_set_apart;
  }
  const std::string_view number = cells[*number_column];
  return is_number(number) || (number.empty() && !is_set_apart);
}

Message skipped_rows_notice(const Tally& skipped) {
  return message("lines that look like rows were skipped as comments: ", skipped.count,
                 ", the first ", skipped.first, "; if labels here start with # or %, pass ",
                 Option::no_comments);
}

}  // namespace gpusssp::detail::io
