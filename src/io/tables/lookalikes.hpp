#pragma once

// Nearly any text parses as an edge list. These refuse the tables that may be something else.

#include <string_view>

#include "io/tables/arc_table.hpp"
#include "io/tables/table_sample.hpp"

namespace gpusssp::detail::io {

/// LGL, and adjacency matrices. `preview` starts below the sample's header.
void refuse_lookalikes(const TableSample& sample, Lines preview, std::string_view extension,
                       const ReadOptions& options);

/// A first row that could count the others: `n m` above m arcs, `n n m` above m entries, or, if
/// `may_be_metis`, the header of a METIS graph whose vertices all have one degree.
void refuse_row_of_sizes(const SampleRow& first_row, ArcTable& table, bool may_be_metis);

}  // namespace gpusssp::detail::io
