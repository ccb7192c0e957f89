// Boost.Graph's Dijkstra, on a graph whose arcs are never made.

#include <algorithm>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/property_map/function_property_map.hpp>

#include <gpusssp/error.hpp>

#include "search/dijkstra/dijkstra.hpp"
#include "search/raster/boost_grid.hpp"
#include "search/raster/directions.hpp"
#include "search/raster/given_costs.hpp"
#include "search/raster/raster_search.hpp"
#include "support/memory.hpp"
#include "support/parallel.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::raster {
namespace {

/// An exception is Boost's only way to end a search early.
struct Finished {};

/// Ends a search beyond the cutoff or the last target.
class Watch {
 public:
  Watch(const Task& task, const Costs& costs, const double* distances)
      : task_(task), costs_(costs), distances_(distances), last_distance_(task.cutoff) {}

  void settle(Vertex cell) {
    if (settled_++ % (task_.targets.size() + 256) == 0) {
      if (task_.stop.stop_requested()) {
        throw Interrupted();
      }
      last_distance_ = task_.last_distance(costs_, distances_);
    }
    if (distances_[cell] > last_distance_) {
      throw Finished();
    }
  }

 private:
  const Task& task_;
  Costs costs_;
  const double* distances_;
  double last_distance_;
  std::size_t settled_ = 0;
};

struct Visitor : boost::default_dijkstra_visitor {
  Watch* watch;

  void examine_vertex(Vertex cell, const BoostGrid& /*graph*/) const { watch->settle(cell); }
};

class CpuSearch final : public RasterSearch {
 public:
  CpuSearch(const Raster& raster, const Grid& grid) : grid_(grid) {
    const Stopwatch stopwatch;
    const GivenCosts given(raster);
    costs_.are_doubles = given.need_doubles(grid);
    require_host_memory(
        static_cast<double>(grid.cell_count * costs_.bytes_each()) + bytes_of_search(),
        "solving this raster on the CPU");
    memory_ = std::make_unique_for_overwrite<std::byte[]>(grid.cell_count * costs_.bytes_each());
    costs_.cells = memory_.get();
    parallel_slices(grid.cell_count, 0, [&](std::size_t begin, std::size_t end) {
      given.copy(grid, begin, end - begin, costs_.are_doubles,
                 &memory_[begin * costs_.bytes_each()]);
    });
    info.device_name = cpu::dijkstra_name;
    info.prepare_ms = stopwatch.elapsed_ms();
  }

  /// A thread for each core, as far as a quarter of the memory goes.
  [[nodiscard]] unsigned concurrency() const override {
    const double affordable = memory_limit() / 4 / (2 * bytes_of_search());
    return static_cast<unsigned>(std::clamp<double>(affordable, 1, thread_count()));
  }

  Outcome run(const Task& task) override {
    const Stopwatch stopwatch;
    const bool is_whole = task.targets.empty();
    const auto own = per_cell<double>(!is_whole || task.distances == nullptr);
    const std::span distances(own ? own.get() : task.distances, grid_.cell_count);
    find_distances(task, distances);
    Outcome outcome;
    for (const double distance : distances.first(is_whole ? distances.size() : 0)) {
      if (distance != infinity) {
        outcome.summary += {1, distance, distance};
      }
    }
    if (!is_whole) {
      std::ranges::transform(task.targets, task.distances,
                             [&](Vertex cell) { return distances[cell]; });
    }
    if (task.needs_directions()) {
      const auto spare = per_cell<std::uint8_t>(task.directions == nullptr);
      const std::span directions(spare ? spare.get() : task.directions, grid_.cell_count);
      find_directions(task, distances.data(), directions);
      follow(directions, distances, task);
    }
    outcome.statistics.solve_ms = stopwatch.elapsed_ms();
    return outcome;
  }

 private:
  /// Distances, places in the heap and directions.
  [[nodiscard]] double bytes_of_search() const { return 14.0 * grid_.cell_count; }

  template <class T>
  [[nodiscard]] std::unique_ptr<T[]> per_cell(bool is_needed = true) const {
    return is_needed ? std::make_unique_for_overwrite<T[]>(grid_.cell_count) : nullptr;
  }

  /// The body of `dijkstra_shortest_paths_no_init`, which would take twice the memory for its heap.
  void find_distances(const Task& task, std::span<double> distances) const {
    std::ranges::fill(distances, infinity);
    std::vector<Vertex> sources;
    for (std::size_t index = 0; index < task.sources.size(); ++index) {
      if (double& estimate = distances[task.sources[index]]; task.start_of(index) <= task.cutoff) {
        sources.insert(sources.end(), estimate == infinity ? 1 : 0, task.sources[index]);
        estimate = std::min(estimate, task.start_of(index));
      }
    }
    const auto places = per_cell<Vertex>();
    boost::d_ary_heap_indirect<Vertex, 4, Vertex*, double*, std::less<>> heap(distances.data(),
                                                                              places.get());
    Watch watch(task, costs_, distances.data());
    const auto extend = [cutoff = task.cutoff](double distance, double weight) {
      return distance + weight <= cutoff ? distance + weight : infinity;
    };
    const auto estimates =
        boost::make_iterator_property_map(distances.data(), boost::identity_property_map());
    const boost::detail::dijkstra_bfs_visitor relaxing(
        Visitor{{}, &watch}, heap,
        boost::make_function_property_map<GridArc>([](const GridArc& arc) { return arc.weight; }),
        boost::dummy_property_map(), estimates, extend, std::less(), 0.0);
    try {
      boost::breadth_first_visit(BoostGrid{grid_, costs_}, sources.begin(), sources.end(), heap,
                                 relaxing, boost::two_bit_color_map<>(grid_.cell_count));
    } catch (const Finished&) {  // NOLINT(bugprone-empty-catch): all that is asked for is final
    }
  }

  void find_directions(const Task& task, const double* distances,
                       std::span<std::uint8_t> directions) const {
    std::ranges::fill(directions, no_direction);
    for (std::size_t index = 0; index < task.sources.size(); ++index) {
      if (distances[task.sources[index]] == task.start_of(index)) {
        directions[task.sources[index]] = root_mark;
      }
    }
    const double last_distance = task.last_distance(costs_, distances);
    std::mutex mutex;
    std::vector<FlatCell> flat_cells;
    parallel_slices(grid_.cell_count, 0, [&](std::size_t begin, std::size_t end) {
      std::vector<FlatCell> own;
      for (auto cell = static_cast<Vertex>(begin); cell < end; ++cell) {
        const bool has_way = distances[cell] <= last_distance && directions[cell] != root_mark;
        const WayBack way = has_way ? find_way_back(grid_, costs_, distances, cell) : WayBack();
        directions[cell] = way.direction;
        if (way.level_directions != 0) {
          own.push_back({cell, way.level_directions});
        }
      }
      const std::scoped_lock lock(mutex);
      flat_cells.insert(flat_cells.end(), own.begin(), own.end());
    });
    leave_plateaus(grid_, flat_cells);
    for (const FlatCell& flat : flat_cells) {
      directions[flat.cell] = static_cast<std::uint8_t>(flat.way);
    }
  }

  /// To the predecessors and the nearest sources.
  void follow(std::span<const std::uint8_t> directions, std::span<const double> distances,
              const Task& task) const {
    const auto before = [&](Vertex cell) {
      return directions[cell] == no_direction ? no_vertex : grid_.neighbour(cell, directions[cell]);
    };
    for (Vertex cell = 0; task.predecessors != nullptr && cell < grid_.cell_count; ++cell) {
      task.predecessors[cell] = before(cell);
    }
    const std::span roots(task.nearest_sources,
                          task.nearest_sources == nullptr ? 0 : grid_.cell_count);
    std::ranges::fill(roots, no_vertex);
    for (Vertex cell = 0; cell < roots.size(); ++cell) {
      Vertex known = cell;
      while (roots[known] == no_vertex && before(known) != no_vertex) {
        known = before(known);
      }
      if (roots[known] == no_vertex && distances[known] != infinity) {
        roots[known] = known;
      }
      for (Vertex step = cell; step != known; step = before(step)) {
        roots[step] = roots[known];
      }
    }
  }

  Grid grid_;
  std::unique_ptr<std::byte[]> memory_;
  Costs costs_;
};

}  // namespace

std::unique_ptr<RasterSearch> make_cpu_search(const Raster& raster, const Grid& grid) {
  return std::make_unique<CpuSearch>(raster, grid);
}

}  // namespace gpusssp::detail::raster
