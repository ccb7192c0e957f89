#pragma once

#include <gpusssp/graph.hpp>

#include "io/bytes/output_file.hpp"

namespace gpusssp::detail::io {

void write_dimacs(OutputFile& file, const AnyGraph& graph);
void write_matrix_market(OutputFile& file, const AnyGraph& graph);

/// With commas and a header if `as_csv`, and otherwise with tabs and none. An isolated vertex gets
/// a closed row. Throws InputError for labels that would read back as others.
void write_edge_list(OutputFile& file, const AnyGraph& graph, bool as_csv);

}  // namespace gpusssp::detail::io
