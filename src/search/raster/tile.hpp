#pragma once

// A tile and its halo in shared memory, and what one thread does there between two barriers.
//
// Each warp sweeps through the layers of one axis, one way, and offers each cell the steps that go
// mostly that way. The warps do not wait for each other. One may overwrite another's better offer,
// but every value is some path's length and below the one before the sweeps, and a tile that
// has changed is due again. So its last sweeps change nothing, and have seen the final values.

#include <cmath>
#include <cstddef>

#include "search/raster/schedule.hpp"

#ifdef __CUDA_ARCH__
#define GPUSSSP_UNROLL _Pragma("unroll")
#else
#define GPUSSSP_UNROLL
#endif

namespace gpusssp::detail::raster {

template <class CostType, int Neighbours>
class Tile {
 public:
  using Cost = CostType;

  static constexpr int dimensions = Neighbours == 4 || Neighbours == 8 || Neighbours == 16 ? 2 : 3;
  static constexpr int halo = Neighbours == 16 ? 2 : 1;
  /// With the halo. A volume's tile must fit the 64 KB of an sm_75.
  static constexpr int side = dimensions == 2 ? 32 : static_cast<int>(20 - sizeof(Cost));
  static constexpr int inner_side = side - (2 * halo);
  static constexpr int warps = 2 * dimensions;
  static constexpr int threads = 32 * warps;
  static constexpr int cell_count = side * side * (dimensions == 3 ? side : 1);
  /// How many axes a step may go along beside that of its sweep.
  static constexpr int most_sideways = Neighbours <= 6 ? 0 : 1 + (Neighbours / 26);
  /// About, as a step that goes equally far along several axes is in the sweeps of each.
  static constexpr int steps_per_visit =
      cell_count * warps * (1 + ((warps - 2) * most_sideways * halo));

  /// `read(cell)` gives an estimate. None is taken for more than `cap`, so no offer of that much is
  /// accepted.
  template <class Read>
  GPUSSSP_HOST_DEVICE void load(int thread, const Window& window, const Cost* costs, double cap,
                                const Read& read) {
    // All the loads of a batch are under way before the first is needed.
    constexpr int batch = 8;
    for (int first = 0; first < cells_each; first += batch) {
      Cost batch_costs[batch];
      double batch_estimates[batch];
      GPUSSSP_UNROLL
      for (int item = 0; item < batch; ++item) {
        const auto [x, y, z] = spot_of(thread, first + item);
        const bool is_there = window.holds(x, y, z);
        batch_costs[item] = is_there ? costs[window.cell_at(x, y, z)] : static_cast<Cost>(infinity);
        batch_estimates[item] = is_there ? read(window.cell_at(x, y, z)) : infinity;
      }
      GPUSSSP_UNROLL
      for (int item = 0; item < batch; ++item) {
        if (const Spot spot = spot_of(thread, first + item); spot.z < side) {
          costs_[index_of(spot)] = batch_costs[item];
          estimates_[index_of(spot)] = smaller(batch_estimates[item], cap);
        }
      }
    }
  }

  /// Where a lane's sweep has come to.
  struct Cursor {
    int index;
    /// From there to the layer before.
    int back;
    /// Counted from the sweep's start, and along the two axes after its own.
    int depth;
    int across;
    int along;
  };

  template <int Axis>
  [[nodiscard]] GPUSSSP_HOST_DEVICE static Cursor start_sweep(bool is_rising, int lane) {
    const int across = lane % side;
    const int along = lane / side * run;
    const int index = margin + (is_rising ? 0 : (side - 1) * stride(Axis)) +
                      (across * stride((Axis + 1) % dimensions)) +
                      (dimensions == 3 ? along * stride((Axis + 2) % 3) : 0);
    return {index, is_rising ? -stride(Axis) : stride(Axis), 0, across, along};
  }

  /// Goes on to the next layer, and relaxes one lane's share of the steps into it.
  template <int Axis>
  GPUSSSP_HOST_DEVICE void advance(const StepRule& rule, Cursor& at) {
    constexpr int run_stride = stride((Axis + 2) % 3);
    at.index -= at.back;
    ++at.depth;
    if (32 % side != 0 && at.along >= side) {  // Such a layer leaves some lanes over.
      return;
    }
    double known[run];
    double best[run];
    GPUSSSP_UNROLL
    for (int item = 0; item < run; ++item) {
      const int index = at.index + (item * run_stride);
      known[item] = std::fabs(estimates_[index]);
      best[item] = best_offer<Axis>(rule, {index, at.back, at.depth, at.across, at.along + item},
                                    known[item]);
    }
    GPUSSSP_UNROLL
    for (int item = 0; item < run; ++item) {
      if (best[item] < known[item]) {
        estimates_[at.index + (item * run_stride)] = -best[item];
      }
    }
  }

  /// Calls `write(cell, estimate)` for what has changed in the tile itself, and `wake(which, key)`
  /// for the tiles around it, and for itself, in which anything has.
  template <class Write, class Wake>
  GPUSSSP_HOST_DEVICE void store(int thread, const Window& window, const Write& write,
                                 const Wake& wake) const {
    Key own_key = not_due;
    for (int item = 0; item < cells_each; ++item) {
      const Spot spot = spot_of(thread, item);
      const double marked = spot.z < side ? estimates_[index_of(spot)] : 0;
      if (!std::signbit(marked)) {
        continue;
      }
      const int which =
          part_of(spot.x) + (3 * part_of(spot.y)) + (9 * (dimensions == 3 ? part_of(spot.z) : 1));
      if (which == middle_tile) {
        write(window.cell_at(spot.x, spot.y, spot.z), std::fabs(marked));
        own_key = smaller(own_key, key_of(std::fabs(marked)));
      } else {
        wake(which, key_of(std::fabs(marked)));
      }
    }
    if (own_key != not_due) {
      wake(middle_tile, own_key);
    }
  }

 private:
  /// A thread loads and stores so many.
  static constexpr int cells_each = ((cell_count - 1) / threads) + 1;
  /// A lane has so many cells of a layer, in a row.
  static constexpr int run = dimensions == 2 ? 1 : side / 2;
  /// Odd strides spread the cells of any layer over the banks.
  static constexpr int row_stride = side + 1;
  static constexpr int plane_stride = (side * row_stride) + 1;
  /// Steps from beyond the halo are read, which spares branches, but never taken.
  static constexpr int margin = dimensions == 2 ? row_stride + 1 : plane_stride + row_stride;
  static constexpr int size = (plane_stride * (dimensions == 3 ? side : 1)) + (2 * margin);

  struct Spot {
    int x;
    int y;
    int z;
  };

  [[nodiscard]] GPUSSSP_HOST_DEVICE static constexpr int stride(int axis) {
    constexpr int strides[]{1, row_stride, plane_stride};
    return strides[axis];
  }
  /// A thread keeps to one column. A volume's last spots lie beyond its last plane.
  [[nodiscard]] GPUSSSP_HOST_DEVICE static Spot spot_of(unsigned thread, int item) {
    static_assert(threads % side == 0 && (dimensions == 3 || cell_count % threads == 0));
    const int x = static_cast<int>(thread % side);
    const unsigned row = (thread / side) + (item * (threads / side));
    return dimensions == 2 ? Spot{x, static_cast<int>(row), 0}
                           : Spot{x, static_cast<int>(row % side), static_cast<int>(row / side)};
  }
  [[nodiscard]] GPUSSSP_HOST_DEVICE static int index_of(const Spot& spot) {
    return margin + spot.x + (spot.y * row_stride) + (spot.z * plane_stride);
  }
  /// 0 and 2 for the halo's two sides, and 1 between them.
  [[nodiscard]] GPUSSSP_HOST_DEVICE static int part_of(int at) {
    return (at >= halo ? 1 : 0) + (at >= side - halo ? 1 : 0);
  }
  /// Whether a place that lies `by` from a good one is good too.
  [[nodiscard]] GPUSSSP_HOST_DEVICE static bool stays_inside(int at, int by) {
    return by == 0 || at != (by < 0 ? 0 : side - 1);
  }
  /// Of a step that goes so far along the sweep's axis, and along the two after it.
  template <int Axis>
  [[nodiscard]] GPUSSSP_HOST_DEVICE static double factor(const StepRule& rule, int forward,
                                                         int across, int along) {
    int by[3]{};
    by[Axis] = forward;
    by[(Axis + 1) % dimensions] = across * across;
    by[dimensions == 3 ? (Axis + 2) % 3 : 2] = along * along;
    return rule.factors[by[2]][by[1]][by[0]];
  }

  template <int Axis>
  [[nodiscard]] GPUSSSP_HOST_DEVICE double best_offer(const StepRule& rule, const Cursor& cell,
                                                      double best) const {
    constexpr int reach_along = dimensions - 2;
    constexpr int across_stride = stride((Axis + 1) % dimensions);
    const double entered = costs_[cell.index];
    const auto consider = [&](bool is_inside, int from, double weight) {
      const double offer = std::fabs(estimates_[from]) + weight;
      best = offer < best && is_inside ? offer : best;
    };
    GPUSSSP_UNROLL
    for (int along = -reach_along; along <= reach_along; ++along) {
      GPUSSSP_UNROLL
      for (int across = -1; across <= 1; ++across) {
        const bool is_inside = stays_inside(cell.across, across) && stays_inside(cell.along, along);
        const int from =
            cell.index + cell.back + (across * across_stride) + (along * stride((Axis + 2) % 3));
        if ((across * across) + (along * along) <= most_sideways) {
          consider(is_inside, from,
                   rule.weigh(factor<Axis>(rule, 1, across, along), costs_[from], entered));
        }
        if (Neighbours == 16 && across != 0) {
          const double passed = static_cast<double>(costs_[cell.index + cell.back]) + costs_[from];
          consider(is_inside && cell.depth > 1, from + cell.back,
                   rule.weigh_knight(factor<Axis>(rule, 2, 1, 0), costs_[from + cell.back], entered,
                                     passed));
        }
      }
    }
    return best;
  }

  /// Negated where they have changed since they were loaded.
  double estimates_[size];
  Cost costs_[size];
};

/// Calls `visit` with a null pointer to the tile for such a raster.
template <class Visit>
auto with_tile(const Grid& grid, const Costs& costs, const Visit& visit) {
  const auto with_cost = [&]<class Cost>(Cost) {
    switch (grid.step_count) {
      case 4:
        return visit(static_cast<Tile<Cost, 4>*>(nullptr));
      case 8:
        return visit(static_cast<Tile<Cost, 8>*>(nullptr));
      case 16:
        return visit(static_cast<Tile<Cost, 16>*>(nullptr));
      case 6:
        return visit(static_cast<Tile<Cost, 6>*>(nullptr));
      case 18:
        return visit(static_cast<Tile<Cost, 18>*>(nullptr));
      default:
        return visit(static_cast<Tile<Cost, 26>*>(nullptr));
    }
  };
  return costs.are_doubles ? with_cost(double{}) : with_cost(float{});
}

}  // namespace gpusssp::detail::raster
