#pragma once

#include <cstdint>

#include <gpusssp/types.hpp>

namespace gpusssp {

/// Whether the GPU backend adds shortcuts to its copy of the graph, which takes a while once and
/// makes every later query faster. The CPU backend never does.
enum class Hierarchy : std::uint8_t {
  /// When the work asked for, or already done, justifies it, and only if no distance changes.
  automatic,
  /// Before the first search, as far as it pays. Real weights may then be summed in another order.
  on,
  off,
};

/// What has become of a solver's hierarchy so far.
struct HierarchyInfo {
  /// The time spent on building hierarchies, kept or not.
  double build_ms = 0;
  bool in_use = false;
  std::uint32_t levels = 0;
  /// What contraction left over.
  Vertex core_vertices = 0;
  ArcIndex core_arcs = 0;
  /// Real distances may differ from Dijkstra's. A `double` is within 1e-9 of the true distance,
  /// relatively, and a `float` is the true distance rounded once. Only with `Hierarchy::on`.
  bool rounds_reals = false;
  /// The work justified a hierarchy, but `automatic` went without, as it would have to round reals.
  bool withheld_for_exactness = false;
};

}  // namespace gpusssp
