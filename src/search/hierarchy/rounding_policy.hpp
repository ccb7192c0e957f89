#pragma once

// Where a hierarchy may change a real distance's last digits, a run must still repeat itself. So
// there the choice goes by what is asked and reached, and never by the clock.

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "search/hierarchy/build/contraction_policy.hpp"

namespace gpusssp::detail::gpu {

/// Searches with a cutoff differ widely in size, so this many run first to show theirs.
inline constexpr unsigned trial_searches = 4;

/// About how many milliseconds so many searches take without a hierarchy, if each reaches `share`
/// of a graph that is as deep as a road map. The device holds `blocks` blocks.
[[nodiscard]] inline double foreseen_stepping_ms(GraphSize graph, double share,
                                                 std::size_t searches, unsigned blocks) {
  const double vertices = share * static_cast<double>(graph.vertices);
  const double work = vertices + (share * static_cast<double>(graph.arcs));
  const double on_grid_ms = 0.1 + (1.2e-3 * std::sqrt(vertices)) + (work / 1e6 / blocks);
  const double on_one_block_ms = std::max(on_grid_ms, work / 150e3);
  const auto count = static_cast<double>(searches);
  return std::min(count * on_grid_ms, 2 + (std::ceil(count / blocks) * on_one_block_ms));
}

/// What a search takes beyond that in a graph that is `hops` deep, each of which waits for the
/// last.
[[nodiscard]] inline double foreseen_crawl_ms(double hops) {
  return 4e-4 * hops;
}

}  // namespace gpusssp::detail::gpu
