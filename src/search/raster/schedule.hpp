#pragma once

// Which tile is visited when. A tile that is *due* has a key: about the least distance that has
// changed in it. Keys only order the work, and no answer depends on them.

#include <cstddef>
#include <cstdint>

#include "search/raster/grid.hpp"

namespace gpusssp::detail::raster {

/// The upper half of a distance's bits, which keeps their order.
using Key = std::uint32_t;

inline constexpr Key not_due = ~Key{0};

[[nodiscard]] GPUSSSP_HOST_DEVICE inline Key key_of(double distance) {
  return static_cast<Key>(bits_of(distance) >> 32);
}

[[nodiscard]] GPUSSSP_HOST_DEVICE inline double distance_of(Key key) {
  return from_bits(std::uint64_t{key} << 32);
}

/// A tile and its halo, as far as they lie in the raster.
struct Window {
  /// The number that the halo's first corner would have as a cell.
  std::ptrdiff_t corner;
  std::ptrdiff_t strides[3];
  /// Counted from that corner.
  int begin[3];
  int end[3];

  [[nodiscard]] GPUSSSP_HOST_DEVICE bool holds(int x, int y, int z) const {
    return x >= begin[0] && x < end[0] && y >= begin[1] && y < end[1] && z >= begin[2] &&
           z < end[2];
  }
  [[nodiscard]] GPUSSSP_HOST_DEVICE std::ptrdiff_t cell_at(int x, int y, int z) const {
    return corner + x + (y * strides[1]) + (z * strides[2]);
  }
};

/// A tile and those around it, which count along axis 0 first.
inline constexpr int tiles_around = 27;
inline constexpr int middle_tile = 13;

/// Tiles count as cells do, and are dealt to the workers in turn.
struct Tiling {
  /// Of `most_workers`, it takes a prime number, so that no straight front falls to a few of them.
  Tiling(const Grid& grid, int tile_side, int tile_halo, int dimensions, std::uint32_t most_workers)
      : workers(most_workers) {
    for (int axis = 0; axis < 3; ++axis) {
      extents[axis] = grid.extents[axis];
      halos[axis] = axis < dimensions ? tile_halo : 0;
      sides[axis] = axis < dimensions ? tile_side : 1;
      counts[axis] = ((extents[axis] - 1) / sides[axis]) + 1;
      tile_count *= counts[axis];
    }
    for (std::uint32_t divisor = 2; divisor * divisor <= workers;) {
      const bool divides = workers % divisor == 0;
      workers -= divides ? 1 : 0;
      divisor = divides ? 2 : divisor + 1;
    }
    workers = smaller(workers, tile_count);
    tiles_each = ((tile_count - 1) / workers) + 1;
  }

  /// Each worker's keys lie side by side.
  [[nodiscard]] std::size_t slot_count() const { return std::size_t{workers} * tiles_each; }
  [[nodiscard]] GPUSSSP_HOST_DEVICE std::uint32_t slot_of(std::uint32_t tile) const {
    return (tile % workers * tiles_each) + (tile / workers);
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE std::uint32_t tile_of(Vertex cell) const {
    const Vertex row = cell / extents[0];
    return (cell % extents[0] / sides[0]) +
           (counts[0] *
            ((row % extents[1] / sides[1]) + (counts[1] * (row / extents[1] / sides[2]))));
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE std::uint32_t tile_beside(std::uint32_t tile, int which) const {
    return tile + (which % 3 - 1) +
           (counts[0] * ((which / 3 % 3 - 1) + (counts[1] * (which / 9 - 1))));
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE Window window_of(std::uint32_t tile) const {
    Window window{};
    std::ptrdiff_t stride = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t first = (std::int64_t{tile % counts[axis]} * sides[axis]) - halos[axis];
      window.corner += first * stride;
      window.strides[axis] = stride;
      window.begin[axis] = first < 0 ? halos[axis] : 0;
      window.end[axis] = static_cast<int>(
          smaller<std::int64_t>(sides[axis] + (2 * halos[axis]), extents[axis] - first));
      stride *= extents[axis];
      tile /= counts[axis];
    }
    return window;
  }

  Vertex extents[3]{};
  int sides[3]{};
  int halos[3]{};
  std::uint32_t counts[3]{};
  std::uint32_t tile_count = 1;
  std::uint32_t workers;
  std::uint32_t tiles_each = 0;
};

/// Tiles may be visited up to a horizon, which lies a width of at least Δ beyond the least key.
class Horizon {
 public:
  GPUSSSP_HOST_DEVICE Horizon(double delta, bool is_fixed)
      : delta_(delta), width_(delta), is_fixed_(is_fixed) {}

  [[nodiscard]] GPUSSSP_HOST_DEVICE Key key() const { return key_; }

  /// Of the workers that have a tile due, so many lie `within` the present horizon. Where costs are
  /// far above the usual, few would, and so the width grows there.
  GPUSSSP_HOST_DEVICE void move(Key least, std::uint32_t within, std::uint32_t due) {
    if (!is_fixed_ && 4 * within < due) {
      width_ = smaller(2 * width_, 1e300);
    } else if (2 * within > due) {
      width_ = larger(width_ / 2, delta_);
    }
    key_ = least == not_due ? key_ : key_of(distance_of(least) + width_);
  }

 private:
  double delta_;
  double width_;
  bool is_fixed_;
  Key key_ = 0;
};

}  // namespace gpusssp::detail::raster
