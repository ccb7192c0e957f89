#pragma once

#include <cstdint>

#include <gpusssp/types.hpp>

namespace gpusssp {

/// Whether the GPU backend adds shortcuts to its copy of the graph, which takes a while once and
/// makes every later query faster. The CPU backend never does.
enum class Hierarchy : std::uint8_t {
  /// When the work asked for, or already done, justifies it.
  automatic,
  /// Before the first search, as far as it pays.
  on,
  /// Real distances are then Dijkstra's, bit for bit.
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
  /// Real distances may differ from Dijkstra's in their last digits. A `double` is its path's
  /// weights added in some order, and a `float` is that rounded once.
  bool rounds_reals = false;
};

}  // namespace gpusssp
