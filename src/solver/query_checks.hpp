#pragma once

#include <optional>

#include <gpusssp/query.hpp>

namespace gpusssp::detail {

/// Throws InputError unless the query makes sense on such a graph. There is an `arc_count` only if
/// the solver keeps its arcs.
void check_query(const Query& query, Vertex vertex_count, std::optional<ArcIndex> arc_count);

/// Whether the answers are trees as `Tree` has them, and nothing else.
[[nodiscard]] bool asks_for_plain_trees(const Query& query);

}  // namespace gpusssp::detail
