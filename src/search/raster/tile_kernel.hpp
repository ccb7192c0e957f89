#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <cuda_runtime_api.h>

#include "device/kernel/shape.hpp"
#include "search/raster/schedule.hpp"

namespace gpusssp::detail::raster {

/// What the workers poll. There are several, each on a cache line of its own, since one address
/// would not serve them all.
struct alignas(128) Beacon {
  static constexpr int count = 32;
  /// In place of a horizon.
  static constexpr Key ended = not_due;

  Key horizon;
  /// No distance of this much or more is wanted.
  double cap;
};

struct TileCounts {
  /// Tiles that are due or being visited.
  std::int64_t pending;
  std::uint64_t visits;
};

/// With the distances, the keys and `pending` are all that a search needs to go on after a pause.
struct TileQueue {
  /// One for each of the tiling's slots.
  Key* keys;
  TileCounts* counts;
  /// For each worker, that of the tile which it visits or would visit next.
  Key* least_keys;
  Beacon* beacons;
};

struct TileLaunch {
  Tiling tiling;
  StepRule rule;
  Costs costs;
  double* distances;
  TileQueue queue;
  const Vertex* targets;
  std::size_t target_count;
  double cutoff;
  double delta;
  bool is_delta_fixed;
  gpu::Signal* signal;
};

/// The kernel for one kind of raster, loaded on the current device.
class TileKernel {
 public:
  TileKernel(const Grid& grid, const Costs& costs);

  [[nodiscard]] const Tiling& tiling() const { return instance_.tiling; }
  /// How many steps one visit to a tile relaxes.
  [[nodiscard]] std::uint64_t steps_per_visit() const { return instance_.steps_per_visit; }

  /// It runs until no tile is pending, or until the signal. Does not wait.
  void launch(const TileLaunch& launch, cudaStream_t stream) const;

 private:
  struct Instance {
    void (*function)(TileLaunch);
    unsigned threads;
    std::size_t shared_bytes;
    std::uint64_t steps_per_visit;
    Tiling tiling;
  };

  Instance instance_;
};

}  // namespace gpusssp::detail::raster
