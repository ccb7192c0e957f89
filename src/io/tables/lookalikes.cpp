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

/// The name in `# name`.
std::optional<std::string_view> lgl_vertex(std::string_view line) {
  Fields fields(line);
  const bool is_marked = fields.next() == "#";
  const std::string_view name = fields.next();
  return is_marked && !name.empty() && fields.at_end() ? std::optional(name) : std::nullopt;
}

/// Comments can be single words too, but those are not the names of vertices.
bool looks_like_lgl(const TableSample& sample, Lines preview) {
  const std::optional first =
      sample.comments.empty() ? std::nullopt : lgl_vertex(sample.comments.back());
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
                        return cell.empty() || is_number(cell) || means_missing(cell);
                      });
         });
}

bool has_names_on_both_sides(const TableSample& sample) {
  const Cells& top = sample.rows.front().cells;
  const std::span rows = sample.later_rows();
  if (top.size() < 3 || is_number(top.front()) || !is_square(sample, rows, top.size() - 1, 1)) {
    return false;
  }
  return std::ranges::equal(rows, std::span(top).subspan(1, rows.size()), {},
                            [](const SampleRow& row) { return row.cells.front(); });
}

}  // namespace

void refuse_lgl(const TableSample& sample, Lines preview, std::string_view extension) {
  if (extension == ".lgl" || looks_like_lgl(sample, preview)) {
    throw InputError(
        message("this is LGL, which is not read; have igraph write it as NCOL, or pass ",
                Remedy{Option::format, "edges"}, " if its # lines are only comments"));
  }
}

void refuse_adjacency_matrix(const TableSample& sample) {
  const std::size_t width = sample.rows.front().cells.size();
  if (has_names_on_both_sides(sample) || (width > 3 && is_square(sample, sample.rows, width, 0))) {
    throw InputError(message(
        "this is an adjacency matrix, where a zero may be no arc or an arc of weight zero; save it "
        "as rows of from, to and weight, or sparse with scipy.io.mmwrite. If it is such rows, "
        "pass ",
        Option::columns));
  }
}

bool may_be_adjacency_matrix(const TableSample& sample) {
  const auto is_zero = [&](std::size_t index) {
    return parse<double>(sample.rows[index].cells[index]) == 0;
  };
  return is_square(sample, sample.rows, 3, 0) && is_zero(0) && is_zero(1) && is_zero(2);
}

bool may_give_sizes(const Cells& first_row, std::uint64_t later_rows, bool may_be_metis) {
  std::vector<std::uint64_t> sizes;
  for (const std::string& cell :
       std::span(first_row).first(std::max<std::size_t>(filled_width(first_row), 2))) {
    sizes.push_back(parse<std::uint64_t>(cell).value_or(0));
  }
  const std::uint64_t entries = later_rows * sizes.size();
  const bool counts_rows =
      sizes.back() == later_rows && (sizes.size() == 2 || sizes[0] == sizes[1]);
  const bool is_metis =
      may_be_metis && sizes[0] == later_rows && (sizes[1] == entries || 2 * sizes[1] == entries);
  return later_rows > 1 && (counts_rows || is_metis);
}

}  // namespace gpusssp::detail::io
