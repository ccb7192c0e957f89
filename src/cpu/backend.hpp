#pragma once

#include <gpusssp/graph.hpp>

#include "engine/tree_engine.hpp"

namespace gpusssp::detail::cpu {

/// Boost.Graph's Dijkstra over a copy of `graph`, with its arcs turned round if `reverse`.
template <Weight W>
[[nodiscard]] PreparedTreeEngine<W> make_tree_engine(const Graph<W>& graph, bool reverse,
                                                     bool keep_arcs);

/// The same, for searches alone.
template <Weight W>
[[nodiscard]] PreparedEngine<W> make_engine(const Graph<W>& graph, bool reverse);

}  // namespace gpusssp::detail::cpu
