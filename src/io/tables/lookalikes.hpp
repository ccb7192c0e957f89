#pragma once

// Nearly any text parses as an edge list. These notice the tables that are something else.

#include <cstdint>
#include <string_view>

#include "io/tables/table_sample.hpp"
#include "io/text/lines.hpp"

namespace gpusssp::detail::io {

/// LGL heads each vertex's neighbours with `# vertex`. `preview` starts at the sample's first row.
void refuse_lgl(const TableSample& sample, Lines preview, std::string_view extension);

/// A square of numbers, with or without the vertices' names along two sides.
void refuse_adjacency_matrix(const TableSample& sample);

/// Three rows of three numbers, with zeros on the diagonal, could be either.
[[nodiscard]] bool may_be_adjacency_matrix(const TableSample& sample);

/// Whether the first row could count the `later_rows`: `n m` above m arcs, `n n m` above m entries,
/// or, if `may_be_metis`, the header of a METIS graph whose vertices all have one degree.
[[nodiscard]] bool may_give_sizes(const Cells& first_row, std::uint64_t later_rows,
                                  bool may_be_metis);

}  // namespace gpusssp::detail::io
