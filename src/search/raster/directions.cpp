#include "search/raster/directions.hpp"

#include <bit>
#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

namespace gpusssp::detail::raster {
namespace {

/// Breadth first, from the plateaus' edges inward.
class Plateaus {
 public:
  // `calloc` leaves alone the pages on which no flat cell lies.
  Plateaus(const Grid& grid, std::span<const FlatCell> flat_cells)
      : grid_(grid),
        memory_(static_cast<std::uint32_t*>(std::calloc(grid.cell_count, sizeof(std::uint32_t)))),
        states_(memory_.get(), grid.cell_count) {
    if (!memory_) {
      throw std::bad_alloc();
    }
    for (const FlatCell& flat : flat_cells) {
      states_[flat.cell] = flat.way | is_open;
    }
  }

  /// Gives a direction to those of `cells` that are one step from a cell that is not open, and
  /// returns the open cells that are one step from them.
  std::vector<FlatCell> advance(std::span<FlatCell> cells) {
    for (FlatCell& flat : cells) {
      flat.way = first_exit(flat.cell);
    }
    for (const FlatCell& flat : cells) {
      states_[flat.cell] = flat.way == no_direction ? states_[flat.cell] : flat.way;
    }
    std::vector<FlatCell> next;
    for (const FlatCell& flat : cells) {
      if (flat.way != no_direction) {
        queue_followers(flat.cell, next);
      }
    }
    return next;
  }

  [[nodiscard]] std::uint32_t direction_of(Vertex cell) const { return states_[cell]; }

 private:
  /// An open cell's state has these beside its level directions. A closed one's is its direction.
  static constexpr std::uint32_t is_open = 1U << 31;
  static constexpr std::uint32_t is_queued = 1U << 30;

  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  [[nodiscard]] std::uint32_t first_exit(Vertex cell) const {
    for (std::uint32_t rest = states_[cell] & (is_queued - 1); rest != 0; rest &= rest - 1) {
      const int direction = std::countr_zero(rest);
      if ((states_[grid_.neighbour(cell, direction)] & is_open) == 0) {
        return direction;
      }
    }
    return no_direction;
  }

  void queue_followers(Vertex cell, std::vector<FlatCell>& next) {
    const Position position = grid_.position_of(cell);
    for (int direction = 0; direction < grid_.step_count; ++direction) {
      const std::uint32_t waits = is_open | (1U << grid_.opposite(direction));
      const Vertex other = grid_.neighbour(cell, direction);
      if (grid_.stays_inside(position, direction) &&
          (states_[other] & (waits | is_queued)) == waits) {
        states_[other] |= is_queued;
        next.push_back({other, 0});
      }
    }
  }

  const Grid& grid_;
  std::unique_ptr<std::uint32_t, Free> memory_;
  std::span<std::uint32_t> states_;
};

}  // namespace

void leave_plateaus(const Grid& grid, std::span<FlatCell> flat_cells) {
  if (flat_cells.empty()) {
    return;
  }
  Plateaus plateaus(grid, flat_cells);
  for (std::vector cells = plateaus.advance(flat_cells); !cells.empty();) {
    cells = plateaus.advance(cells);
  }
  for (FlatCell& flat : flat_cells) {
    flat.way = plateaus.direction_of(flat.cell);
  }
}

}  // namespace gpusssp::detail::raster
