#pragma once

// From longitudes and latitudes to points on a graph's streets, for `Query::places`.

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <gpusssp/geometry.hpp>
#include <gpusssp/graph.hpp>

namespace gpusssp {

namespace detail {
class StreetIndex;
}  // namespace detail

/// A place that is farther than this from every street is taken for a mistake.
inline constexpr double default_max_snap_metres = 5000;

/// An index of the streets of a graph with a geometry. It leaves out *fragments*: what is closed,
/// or cannot be both reached from and left for the rest of the network, turns considered. It needs
/// no solver, does not refer to the graph, and threads may share it.
class Snapper {
 public:
  /// Throws InputError if the graph has no geometry, or no street.
  template <Weight W>
  explicit Snapper(const Graph<W>& graph);

  /// The nearest point of a street to each place. Throws InputError for one that has no coordinates
  /// or is too far away, and names it by its id, or without ids by its position.
  [[nodiscard]] std::vector<Landing> snap(std::span<const Place> places,
                                          std::span<const std::string> ids = {},
                                          double max_metres = default_max_snap_metres) const;

 private:
  std::shared_ptr<const detail::StreetIndex> streets_;
};

}  // namespace gpusssp
