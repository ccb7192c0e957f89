#include "io/tables/lookalikes.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include <gpusssp/error.hpp>

#include "io/text/weights.hpp"
#include "support/message.hpp"

namespace gpusssp::detail::io {
namespace {

/// LGL heads each vertex's neighbours with `# vertex`.
std::optional<std::string_view> lgl_vertex(std::string_view line) {
  Fields fields(line);
  const bool is_marked = fields.next() == "#";
  const std::string_view name = fields.next();
  return is_marked && !name.empty() && fields.at_end() ? std::optional(name) : std::nullopt;
}

/// Comments can be single words too, but those are not the names of vertices.
bool looks_like_lgl(const TableSample& sample, Lines preview) {
  const std::optional first =
      sample.comments.empty() ? std::nullopt : lgl_vertex(sample.comments.back().text);
  if (!first || sample.dialect.delimiter == ',' || sample.rows.front().cells.size() > 2) {
    return false;
  }
  std::set<std::string_view> headings{*first};
  std::set<std::string_view> neighbours;
  while (const std::optional line = preview.next()) {
    if (const std::optional vertex = lgl_vertex(*line)) {
      headings.insert(*vertex);
    } else if (sample.dialect.is_comment(*line)) {
      return false;
    } else {
      neighbours.insert(Fields(*line).next());
    }
  }
  return headings.size() > 1 && std::ranges::any_of(headings, [&](std::string_view vertex) {
           return neighbours.contains(vertex) || is_number(vertex);
         });
}

/// Whether `rows` can be all, or the first, of `order` rows of numbers after `skipped` cells.
bool is_square(const TableSample& sample, std::span<const SampleRow> rows, std::size_t order,
               std::size_t skipped) {
  const bool is_cut = sample.rows.size() == TableSample::capacity && rows.size() < order;
  return (rows.size() == order || is_cut) && std::ranges::all_of(rows, [&](const SampleRow& row) {
           return row.cells.size() == skipped + order &&
                  std::ranges::all_of(
                      std::span(row.cells).subspan(skipped), [](const std::string& cell) {
                        return cell.empty() || is_numeric(cell) || means_missing(cell);
                      });
         });
}

bool is_adjacency_matrix(const TableSample& sample) {
  const Cells& top = sample.rows.front().cells;
  const std::span rows = std::span(sample.rows).subspan(1);
  if (top.size() >= 3 && !is_number(top.front()) && is_square(sample, rows, top.size() - 1, 1) &&
      std::ranges::equal(rows, std::span(top).subspan(1, rows.size()), {},
                         [](const SampleRow& row) { return row.cells.front(); })) {
    return true;
  }
  // Three rows of three numbers are arcs, unless the diagonal is zero.
  const auto is_zero = [&](std::size_t at) {
    return parse<double>(sample.rows[at].cells[at]) == 0;
  };
  return top.size() >= 3 && is_square(sample, sample.rows, top.size(), 0) &&
         (top.size() > 3 || (is_zero(0) && is_zero(1) && is_zero(2)));
}

}  // namespace

void refuse_lookalikes(const TableSample& sample, Lines preview, std::string_view extension,
                       const ReadOptions& options) {
  if (!options.format && options.comments != false &&
      (extension == ".lgl" || looks_like_lgl(sample, preview))) {
    throw InputError(
        message("this is LGL, which is not read; have igraph write it as NCOL, or pass ",
                Remedy{Option::format, "edges"}, " if its # lines are only comments"));
  }
  if (options.columns.empty() && !options.format && sample.dialect.attributes.empty() &&
      is_adjacency_matrix(sample)) {
    throw InputError(message(
        "this looks like an adjacency matrix, where a zero may be no arc or an arc of weight zero; "
        "save it as rows of from, to and weight, or sparse with scipy.io.mmwrite. If it is such "
        "rows, pass ",
        Option::columns));
  }
}

void refuse_row_of_sizes(const SampleRow& first_row, ArcTable& table, bool may_be_metis) {
  std::vector<std::uint64_t> sizes;
  for (const std::string& cell : std::span(first_row.cells).first(filled_width(first_row.cells))) {
    sizes.push_back(parse<std::uint64_t>(cell).value_or(0));
  }
  const std::uint64_t rows = table.row_count() - 1;
  const std::uint64_t entries = rows * sizes.size();
  const bool counts_rows = sizes.back() == rows && (sizes.size() == 2 || sizes[0] == sizes[1]);
  const bool is_metis =
      may_be_metis && sizes[0] == rows && (sizes[1] == entries || 2 * sizes[1] == entries);
  if (rows > 1 && (counts_rows || is_metis) && table.largest_code(1) <= sizes[0]) {
    throw LineError(first_row.line,
                    message("this row may give the graph's size or be an arc; pass ",
                            Option::header, " to skip it, ", Option::no_header,
                            " to keep it, or name another ", Option::format));
  }
}

}  // namespace gpusssp::detail::io
