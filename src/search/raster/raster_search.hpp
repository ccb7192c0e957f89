#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <gpusssp/solver.hpp>

#include "query/request.hpp"
#include "search/raster/grid.hpp"

namespace gpusssp::detail::raster {

/// One search, and where its results go. What is null is not computed.
struct Task {
  std::span<const Vertex> sources{};
  /// Empty for zero.
  std::span<const double> starting_costs{};
  std::span<const Vertex> targets{};
  /// Finite, and inclusive.
  double cutoff = 0;
  std::optional<double> delta = std::nullopt;
  std::stop_token stop{};

  /// A value for each cell, in memory that the backend can write. With targets the distances are
  /// theirs, and all else but the directions on the way to them is left out; both are on the host.
  double* distances = nullptr;
  std::uint8_t* directions = nullptr;
  Vertex* predecessors = nullptr;
  Vertex* nearest_sources = nullptr;

  [[nodiscard]] bool needs_directions() const {
    return directions != nullptr || predecessors != nullptr || nearest_sources != nullptr;
  }
  [[nodiscard]] double start_of(std::size_t source) const {
    return starting_costs.empty() ? 0 : starting_costs[source] + 0;  // -0.0 becomes 0.0
  }
  /// What the search may end after, as far as these estimates tell. No step leads to a barrier.
  [[nodiscard]] double last_distance(const Costs& costs, const double* estimates) const {
    double farthest = targets.empty() ? infinity : 0;
    for (const Vertex target : targets) {
      farthest = costs[target] == infinity ? farthest : larger(farthest, estimates[target]);
    }
    return smaller(farthest, cutoff);
  }
};

struct Outcome {
  /// With targets it means nothing.
  Summary<double> summary;
  Statistics statistics;
};

/// One backend's copy of a raster's costs, and its way to search them.
class RasterSearch {
 public:
  RasterSearch() = default;
  RasterSearch(const RasterSearch&) = delete;
  RasterSearch& operator=(const RasterSearch&) = delete;
  virtual ~RasterSearch() = default;

  /// Throws Interrupted on a stop request.
  virtual Outcome run(const Task& task) = 0;
  /// How many threads may call `run` at once.
  [[nodiscard]] virtual unsigned concurrency() const { return 1; }
  [[nodiscard]] virtual std::size_t peak_device_bytes() const { return 0; }

  SolverInfo info;
};

[[nodiscard]] std::unique_ptr<RasterSearch> make_cpu_search(const Raster& raster, const Grid& grid);

/// A build without CUDA links no_cuda.cpp in its place.
[[nodiscard]] std::unique_ptr<RasterSearch> make_gpu_search(const Raster& raster, const Grid& grid,
                                                            const SolverOptions& options);

}  // namespace gpusssp::detail::raster
