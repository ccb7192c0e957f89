#pragma once

#include <functional>
#include <memory>
#include <span>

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

/// The same search, for a caller that has labels of its own and wants only better ones.
template <Weight W>
class Improver {
 public:
  using Found = std::function<void(Vertex vertex, Distance<W> distance)>;

  Improver() = default;
  Improver(const Improver&) = delete;
  Improver& operator=(const Improver&) = delete;
  virtual ~Improver() = default;

  /// Afterwards calls `found` for the sources, and for each vertex whose label they lower. The
  /// request needs a cutoff.
  virtual void improve(const Search& search, const Request<W>& request,
                       std::span<const Distance<W>> labels, const Found& found) = 0;
};

template <Weight W>
[[nodiscard]] std::unique_ptr<Improver<W>> make_improver(const Graph<W>& graph);

inline constexpr const char* engine_name = "Boost.Graph Dijkstra";

}  // namespace gpusssp::detail::cpu
