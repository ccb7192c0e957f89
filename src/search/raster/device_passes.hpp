#pragma once

// The passes over a raster before and after its search. All arrays are the device's, and no
// function waits unless it returns something.

#include <cstddef>
#include <cstdint>
#include <span>

#include <cuda_runtime_api.h>

#include "search/raster/directions.hpp"
#include "search/raster/given_costs.hpp"
#include "search/raster/narrows.hpp"
#include "search/raster/tile_kernel.hpp"

namespace gpusssp::detail::raster {

/// Of the cells within some distance.
struct Survey {
  std::uint64_t reached = 0;
  double max_distance = 0;
  double checksum = 0;
  Vertex first = no_vertex;
  Vertex last = 0;

  [[nodiscard]] GPUSSSP_HOST_DEVICE Survey operator+(const Survey& more) const {
    return {reached + more.reached, larger(max_distance, more.max_distance),
            checksum + more.checksum, smaller(first, more.first), larger(last, more.last)};
  }
};

/// Where the passes leave what the host reads.
struct PassScratch {
  /// Every GPU runs so many blocks, so that its sums are added in the same order.
  static constexpr unsigned blocks = 1024;

  Survey surveys[blocks];
  double samples[blocks];
  std::uint32_t count;
};

class DevicePasses {
 public:
  DevicePasses(const Grid& grid, PassScratch* scratch, cudaStream_t stream)
      : grid_(&grid), scratch_(scratch), stream_(stream) {}

  [[nodiscard]] bool need_doubles(const GivenCosts& given) const;
  void copy(const GivenCosts& given, bool as_doubles, void* to) const;
  /// The lower quartile, since paths keep to cheap cells, of some costs that are neither zero nor
  /// barriers; or else 1.
  [[nodiscard]] double usual_cost(const Costs& costs) const;

  void clear(double* distances) const;
  /// Empties the queue, gives the seeds their distances unless they have better ones, and makes
  /// their tiles due.
  void sow(std::span<const Seed> seeds, const Tiling& tiling, const TileQueue& queue,
           double* distances) const;

  [[nodiscard]] Survey survey(const double* distances, double last_distance) const;
  void gather(const double* distances, std::span<const Vertex> cells, double* to) const;

  /// Returns the number of flat cells, and lists them if there is a place for that.
  [[nodiscard]] std::size_t find_directions(const Costs& costs, const double* distances,
                                            double last_distance, std::span<const Seed> sources,
                                            std::uint8_t* directions, FlatCell* flat_cells) const;
  void set_directions(std::span<const FlatCell> flat_cells, std::uint8_t* directions) const;
  void find_predecessors(const std::uint8_t* directions, Vertex* predecessors) const;
  /// It waits.
  void find_nearest_sources(const std::uint8_t* directions, const double* distances,
                            Vertex* roots) const;

 private:
  /// Runs `body(grid, cell, count)` for each cell, and gives what those have added to `count`.
  template <class Body>
  std::uint32_t count_over_cells(const Body& body) const;
  template <class Body>
  void for_each_cell(const Body& body) const;

  const Grid* grid_;
  PassScratch* scratch_;
  cudaStream_t stream_;
};

}  // namespace gpusssp::detail::raster
