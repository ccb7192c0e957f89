#include "search/raster/narrows.hpp"

#include <algorithm>
#include <functional>

#include <gpusssp/error.hpp>

#include "search/raster/given_costs.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::raster {
namespace {

/// Dijkstra's algorithm, from estimates that are already there.
class Front {
 public:
  Front(const Grid& grid, const Costs& costs, const Task& task, double* distances)
      : grid_(grid),
        costs_(costs),
        task_(task),
        distances_(distances),
        last_distance_(task.cutoff) {}

  void relax_from(const Window& window) {
    for (int z = window.begin[2]; z < window.end[2]; ++z) {
      for (int y = window.begin[1]; y < window.end[1]; ++y) {
        for (int x = window.begin[0]; x < window.end[0]; ++x) {
          relax_from(static_cast<Vertex>(window.cell_at(x, y, z)));
        }
      }
    }
  }

  /// Settles some more cells, or all that are left.
  void advance() {
    if (task_.stop.stop_requested()) {
      throw Interrupted();
    }
    last_distance_ = task_.last_distance(costs_, distances_);
    for (std::size_t left = task_.targets.size() + 4096; left > 0 && !heap.empty(); --left) {
      std::ranges::pop_heap(heap, std::greater(), &Seed::distance);
      const Seed next = heap.back();
      heap.pop_back();
      if (next.distance == distances_[next.cell]) {
        relax_from(next.cell);
      }
    }
  }

  std::vector<Seed> heap;

 private:
  void relax_from(Vertex cell) {
    const Position position = grid_.position_of(cell);
    const double own = distances_[cell];
    const bool is_deep_inside = grid_.is_deep_inside(position);
    for (int direction = 0; direction < grid_.step_count; ++direction) {
      const Vertex head = grid_.neighbour(cell, direction);
      if (!(is_deep_inside || grid_.stays_inside(position, direction)) ||
          costs_[head] == infinity || distances_[head] <= own) {
        continue;
      }
      const double offer = own + grid_.weight(costs_, cell, direction);
      if (offer < distances_[head] && offer <= last_distance_) {
        distances_[head] = offer;
        heap.push_back({head, offer});
        std::ranges::push_heap(heap, std::greater(), &Seed::distance);
      }
    }
  }

  const Grid& grid_;
  Costs costs_;
  const Task& task_;
  double* distances_;
  double last_distance_;
};

/// Whether a flood from this cell soon covers many. Through corridors that are up to about ten
/// cells wide, it does not.
bool floods_widely(const Grid& grid, const GivenCosts& costs, Vertex start) {
  constexpr int hops = 48;
  constexpr std::size_t many = 1024;
  std::vector<bool> is_seen(grid.cell_count);
  is_seen[start] = true;
  std::vector<Vertex> flooded{start};
  std::size_t next = 0;
  for (int hop = 0; hop < hops && flooded.size() < many; ++hop) {
    for (const std::size_t end = flooded.size(); next < end; ++next) {
      const Position position = grid.position_of(flooded[next]);
      for (int direction = 0; direction < grid.step_count; ++direction) {
        const Vertex head = grid.neighbour(flooded[next], direction);
        if (grid.stays_inside(position, direction) && !is_seen[head]) {
          is_seen[head] = true;
          if (costs[grid.position_of(head)] != infinity) {
            flooded.push_back(head);
          }
        }
      }
    }
  }
  return flooded.size() >= many;
}

}  // namespace

bool suits_one_core(const Raster& raster) {
  constexpr std::size_t few_steps = 100'000;
  // From here on, `cross_narrows` makes up for the GPU's start.
  constexpr Vertex most_narrow_cells = 640 * 640;
  constexpr Vertex samples = 4;
  const Grid grid(raster, false);
  if (grid.cell_count > most_narrow_cells) {
    return false;
  }
  if (std::size_t{grid.cell_count} * grid.step_count <= few_steps) {
    return true;
  }
  const GivenCosts costs(raster);
  const Vertex part = grid.cell_count / samples;
  for (Vertex sample = 0; sample < samples; ++sample) {
    // Away from the edges, and on to the first cell that is open.
    Vertex cell = ((sample * part) + (part / 2) + (grid.extents[0] / 3)) % grid.cell_count;
    for (Vertex left = part; left > 0 && costs[grid.position_of(cell)] == infinity; --left) {
      cell = (cell + 1) % grid.cell_count;
    }
    if (floods_widely(grid, costs, cell)) {
      return false;
    }
  }
  return true;
}

std::vector<Seed> cross_narrows(const Grid& grid, const Costs& costs, const Task& task,
                                const Tiling& tiling, std::span<const Key> keys, double* distances,
                                double least_ms) {
  constexpr std::size_t wide = 2048;
  const Stopwatch stopwatch;
  Front front(grid, costs, task, distances);
  for (std::uint32_t tile = 0; tile < tiling.tile_count; ++tile) {
    if (keys[tiling.slot_of(tile)] != not_due) {
      front.relax_from(tiling.window_of(tile));
    }
  }
  while (!front.heap.empty() && (front.heap.size() < wide || stopwatch.elapsed_ms() < least_ms)) {
    front.advance();
  }
  return std::move(front.heap);
}

}  // namespace gpusssp::detail::raster
