#pragma once

// In a spiral or a narrow maze each tile waits for the one before, and one core is faster than a
// GPU. So a search that reaches too few cells for its time goes on on the host, until its front is
// wide.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "search/raster/raster_search.hpp"
#include "search/raster/schedule.hpp"

namespace gpusssp::detail::raster {

/// How long the kernel runs before its progress is judged: about what moving to the host would
/// take, but less than a display's watchdog allows.
[[nodiscard]] inline double stint_ms(Vertex cell_count) {
  return smaller(larger(1e-6 * cell_count, 0.5), 500.0);
}

[[nodiscard]] inline bool is_narrow(std::uint64_t newly_reached, double elapsed_ms) {
  constexpr double one_cores_cells_per_ms = 20000;
  return static_cast<double>(newly_reached) < one_cores_cells_per_ms * elapsed_ms;
}

/// Whether one core is done with a raster in host memory about as soon as a GPU is ready for it:
/// if it is small, or of a modest size and all corridors.
[[nodiscard]] bool suits_one_core(const Raster& raster);

/// A cell from which a search starts or goes on.
struct Seed {
  Vertex cell;
  double distance;
};

/// Takes over from the tiles that these keys make due, all in host memory. Returns what is left for
/// the GPU, which is nothing once the search has ended, but not within `least_ms` otherwise.
[[nodiscard]] std::vector<Seed> cross_narrows(const Grid& grid, const Costs& costs,
                                              const Task& task, const Tiling& tiling,
                                              std::span<const Key> keys, double* distances,
                                              double least_ms);

}  // namespace gpusssp::detail::raster
