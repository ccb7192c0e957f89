#pragma once

// A raster's arcs, worked out as they are needed. Every search adds up the same products in the
// same way, and so finds the same bits, which are those of scikit-image's MCP_Geometric. Here axis
// 0 is the one along which cells lie side by side: the user's last.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#include <gpusssp/raster.hpp>
#include <gpusssp/types.hpp>

#include "device/kernel/host_device.hpp"

namespace gpusssp::detail::raster {

using gpu::larger;
using gpu::smaller;

/// The cost of a barrier, and the distance of what is not reached.
inline constexpr double infinity = std::numeric_limits<double>::infinity();

[[nodiscard]] GPUSSSP_HOST_DEVICE inline std::uint64_t bits_of(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  return bits;
}

[[nodiscard]] GPUSSSP_HOST_DEVICE inline double from_bits(std::uint64_t bits) {
  double value = 0;
  std::memcpy(&value, &bits, sizeof(bits));
  return value;
}

/// A product that is rounded before anything is added to it. The host's compiler is told so by a
/// flag.
[[nodiscard]] GPUSSSP_HOST_DEVICE inline double rounded_product(double a, double b) {
#ifdef __CUDA_ARCH__
  return __dmul_rn(a, b);
#else
  return a * b;
#endif
}

/// A solver's own copy, in C's order. It holds floats wherever those lose nothing.
struct Costs {
  const void* cells = nullptr;
  bool are_doubles = false;

  [[nodiscard]] GPUSSSP_HOST_DEVICE double operator[](std::size_t cell) const {
    return are_doubles ? static_cast<const double*>(cells)[cell]
                       : static_cast<const float*>(cells)[cell];
  }
  [[nodiscard]] std::size_t bytes_each() const { return are_doubles ? 8 : 4; }
};

/// What steps weigh. One that meets a barrier weighs infinity or NaN, and so improves nothing.
struct StepRule {
  /// By how far a step goes along axes 2, 1 and 0.
  double factors[3][3][3];
  /// One for the cells that count, and zero for the others.
  double share_of_left;
  double share_of_entered;
  double share_of_passed;

  [[nodiscard]] GPUSSSP_HOST_DEVICE double weigh(double factor, double left, double entered) const {
    return rounded_product(factor, ends(left, entered));
  }
  /// `passed` is the sum of the two cells between the ends.
  [[nodiscard]] GPUSSSP_HOST_DEVICE double weigh_knight(double factor, double left, double entered,
                                                        double passed) const {
    return rounded_product(factor, ends(left, entered) + (share_of_passed * passed));
  }

 private:
  [[nodiscard]] GPUSSSP_HOST_DEVICE double ends(double left, double entered) const {
    return (share_of_left * left) + (share_of_entered * entered);
  }
};

struct Position {
  std::int64_t at[3];
};

struct Grid {
  static constexpr int most_steps = 26;

  struct Step {
    int by[3];
    /// From a cell to its neighbour, and for a knight's move to the two cells between them.
    std::ptrdiff_t offset;
    std::ptrdiff_t passed[2];
    double factor;
  };

  /// With `reverse`, each step weighs what the opposite one would.
  Grid(const Raster& raster, bool reverse);

  [[nodiscard]] GPUSSSP_HOST_DEVICE Position position_of(Vertex cell) const {
    const Vertex row = cell / extents[0];
    return {{cell % extents[0], row % extents[1], row / extents[1]}};
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE bool stays_inside(const Position& from, int direction) const {
    const auto is_inside = [&](int axis) {
      const std::uint64_t to = from.at[axis] + steps[direction].by[axis];  // -1 wraps round
      return to < extents[axis];
    };
    return is_inside(0) && is_inside(1) && is_inside(2);
  }

  /// If so, every step does.
  [[nodiscard]] GPUSSSP_HOST_DEVICE bool is_deep_inside(const Position& cell) const {
    bool is_deep = true;
    for (int axis = 0; axis < 3; ++axis) {
      is_deep &= cell.at[axis] >= reach[axis] && cell.at[axis] + reach[axis] < extents[axis];
    }
    return is_deep;
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE Vertex neighbour(Vertex cell, int direction) const {
    return static_cast<Vertex>(cell + steps[direction].offset);
  }

  /// The steps are in rising order, and so lie mirrored.
  [[nodiscard]] GPUSSSP_HOST_DEVICE int opposite(int direction) const {
    return step_count - 1 - direction;
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE double weight(const Costs& costs, Vertex from,
                                                  int direction) const {
    const Step& step = steps[direction];
    const double left = costs[from];
    const double entered = costs[from + step.offset];
    if (step.passed[0] == 0) {
      return rule.weigh(step.factor, left, entered);
    }
    const double passed = costs[from + step.passed[0]] + costs[from + step.passed[1]];
    return rule.weigh_knight(step.factor, left, entered, passed);
  }

  Vertex cell_count;
  Vertex extents[3]{1, 1, 1};
  /// The farthest that a step goes along each axis.
  int reach[3]{};
  int step_count = 0;
  Step steps[most_steps]{};
  StepRule rule{};
};

}  // namespace gpusssp::detail::raster
