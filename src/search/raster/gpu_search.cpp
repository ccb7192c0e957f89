// The host's side of a raster's search on the GPU: its memory, and the order of its kernels.

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include <gpusssp/error.hpp>

#include "device/runtime/device.hpp"
#include "device/runtime/download.hpp"
#include "device/runtime/parallel_download.hpp"
#include "device/runtime/resources.hpp"
#include "device/runtime/upload.hpp"
#include "search/availability.hpp"
#include "search/raster/device_passes.hpp"
#include "support/memory.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::raster {
namespace {

using gpu::DeviceArray;

/// Δ is what it usually costs to cross so many tiles.
constexpr int tiles_per_delta = 5;

/// Device memory that is taken when it is first needed, and kept.
template <class T>
class Reusable {
 public:
  T* reserve(std::size_t count, const gpu::DeviceContext& device) {
    if (count > capacity_) {
      capacity_ = 0;
      array_.reset();
      array_ = device.allocator->allocate<T>(count);
      capacity_ = count;
    }
    return array_.get();
  }

  std::span<const T> upload(std::span<const T> values, const gpu::DeviceContext& device) {
    gpu::copy_async(reserve(values.size(), device), values.data(), values.size(), device.stream);
    return {array_.get(), values.size()};
  }

 private:
  DeviceArray<T> array_;
  std::size_t capacity_ = 0;
};

/// What has one size for every raster.
struct Fixtures {
  Beacon beacons[Beacon::count];
  TileCounts counts;
  PassScratch scratch;
};

/// The device must be current whenever this is made, used or destroyed.
class DeviceRaster {
 public:
  DeviceRaster(const Raster& raster, const Grid& grid, const SolverOptions& options)
      : grid_(grid),
        device_(options.device, options.stream, options.device_memory),
        fixtures_(context().allocator->allocate<Fixtures>(1)),
        passes_(grid_, &fixtures_->scratch, stream()),
        costs_(take_costs(raster)),
        kernel_(grid_, costs_),
        keys_(context().allocator->allocate<Key>(tiling().slot_count() + tiling().workers)),
        queue_{keys_.get(), &fixtures_->counts, keys_.get() + tiling().slot_count(),
               std::begin(fixtures_->beacons)},
        usual_step_(passes_.usual_cost(costs_) * usual_factor()) {}

  [[nodiscard]] std::size_t peak_bytes() const { return device_.account().peak_device_bytes; }

  Outcome run(const Task& task) {
    const Stopwatch stopwatch;
    copy_ms_ = 0;
    const bool is_whole = task.targets.empty();
    double* const distances = place_for(is_whole ? task.distances : nullptr, distances_);
    std::vector<Seed> sources;
    for (std::size_t index = 0; index < task.sources.size(); ++index) {
      if (task.start_of(index) <= task.cutoff) {
        sources.push_back({task.sources[index], task.start_of(index)});
      }
    }
    const std::span targets = targets_.upload(task.targets, context());
    const TileCounts counts = search(task, sources, targets, distances);

    const double last_distance = is_whole ? task.cutoff : deliver_targets(task, targets, distances);
    const Survey survey =
        is_whole || task.needs_directions() ? passes_.survey(distances, last_distance) : Survey();
    if (task.needs_directions()) {
      std::uint8_t* const directions = place_for(task.directions, directions_);
      find_directions(sources, distances, last_distance, directions);
      deliver_tree(task, survey, distances, directions);
    }
    deliver(distances, is_whole ? task.distances : nullptr);
    return {{survey.reached, survey.max_distance, survey.checksum},
            {.solve_ms = stopwatch.elapsed_ms() - copy_ms_,
             .copy_ms = copy_ms_,
             .rounds = counts.visits,
             .relaxations = counts.visits * kernel_.steps_per_visit()}};
  }

 private:
  [[nodiscard]] gpu::DeviceContext context() { return device_.context(); }
  [[nodiscard]] cudaStream_t stream() const { return device_.stream(); }
  [[nodiscard]] const Tiling& tiling() const { return kernel_.tiling(); }

  /// What a step along an axis weighs for each unit of cost, on average.
  [[nodiscard]] double usual_factor() const {
    const StepRule& rule = grid_.rule;
    const double sum = rule.factors[0][0][1] + rule.factors[0][1][0] + rule.factors[1][0][0];
    return rule.weigh(sum / (2 + grid_.reach[2]), 1, 1);
  }

  Costs take_costs(const Raster& raster) {
    const GivenCosts given(raster);
    const bool is_there = raster.costs().is_on_device;
    Costs costs{nullptr, is_there ? passes_.need_doubles(given) : given.need_doubles(grid_)};
    if (!is_there) {
      require_room(costs.bytes_each() + sizeof(double) + 1);
    }
    cost_memory_ = context().allocator->allocate<std::byte>(grid_.cell_count * costs.bytes_each());
    costs.cells = cost_memory_.get();
    if (is_there) {
      passes_.copy(given, costs.are_doubles, cost_memory_.get());
      return costs;
    }
    const auto fill = [&](std::size_t first, std::size_t count, void* to) {
      given.copy(grid_, first, count, costs.are_doubles, to);
    };
    gpu::Upload(
        {{cost_memory_.get(), gpu::Place::device, grid_.cell_count, costs.bytes_each(), fill}},
        *context().allocator)
        .wait_for(0, grid_.cell_count);
    return costs;
  }

  /// Before an upload, which would be slow to no end.
  void require_room(std::size_t bytes_per_cell) {
    const std::size_t needed = bytes_per_cell * grid_.cell_count;
    if (const std::size_t free = context().allocator->free_bytes(); needed > free) {
      throw OutOfDeviceMemory(concat("not enough GPU memory for a raster of ", grid_.cell_count,
                                     " cells: ", ((needed - 1) >> 20) + 1, " MiB needed, ",
                                     free >> 20, " MiB free"));
    }
  }

  /// The caller's array if that is on the device, and otherwise one of ours.
  template <class T>
  [[nodiscard]] T* place_for(T* callers, Reusable<T>& own) {
    cudaPointerAttributes memory{};
    if (callers != nullptr) {
      gpu::check(cudaPointerGetAttributes(&memory, callers), "asking about an array");
    }
    const bool is_here = memory.type == cudaMemoryTypeDevice && memory.device == device_.index();
    return is_here ? callers : own.reserve(grid_.cell_count, context());
  }

  /// Copies a value for each cell, unless they lie there already or are not wanted.
  template <class T>
  void deliver(const T* from, T* to, std::size_t begin = 0, std::optional<std::size_t> end = {}) {
    gpu::synchronize(stream());  // so that the copy is timed alone
    const Stopwatch stopwatch;
    if (to != nullptr && to != from) {
      download_.copy(to + begin, from + begin, end.value_or(grid_.cell_count) - begin);
    }
    copy_ms_ += stopwatch.elapsed_ms();
  }

  TileCounts search(const Task& task, std::span<const Seed> sources,
                    std::span<const Vertex> targets, double* distances) {
    const double steps_per_delta = tiles_per_delta * tiling().sides[0];
    TileLaunch launch{tiling(),
                      grid_.rule,
                      costs_,
                      distances,
                      queue_,
                      targets.data(),
                      targets.size(),
                      task.cutoff,
                      task.delta.value_or(steps_per_delta * usual_step_),
                      task.delta.has_value(),
                      nullptr};
    gpu::fill_bytes_async(queue_.counts, 0, 1, stream());
    passes_.clear(distances);
    passes_.sow(seeds_.upload(sources, context()), tiling(), queue_, distances);
    const double stint = stint_ms(grid_.cell_count);
    for (std::uint64_t reached = 0;;) {
      const double elapsed_ms = run_stint(launch, stint, task.stop);
      const TileCounts counts = gpu::read_back(queue_.counts, stream());
      if (counts.pending == 0) {
        return counts;
      }
      const auto count_reached = [&] { return passes_.survey(distances, task.cutoff).reached; };
      const std::uint64_t before = std::exchange(reached, count_reached());
      if (elapsed_ms >= stint && is_narrow(reached - before, elapsed_ms)) {
        go_on_on_host(task, distances, 4 * stint);
        reached = count_reached();
      }
    }
  }

  /// Returns how long the kernel ran.
  double run_stint(TileLaunch& launch, double most_ms, const std::stop_token& stop) {
    const gpu::Turn turn(device_, stop);
    launch.signal = turn.signal(true);
    gpu::synchronize(stream());  // What the caller has queued is no part of the stint.
    kernel_.launch(launch, stream());
    const Stopwatch stopwatch;
    turn.wait(most_ms);
    if (stop.stop_requested()) {
      throw Interrupted();
    }
    return stopwatch.elapsed_ms();
  }

  template <class T>
  [[nodiscard]] std::unique_ptr<T[]> mirror(const T* from, std::size_t count) const {
    auto copy = std::make_unique_for_overwrite<T[]>(count);
    prefer_huge_pages(std::as_writable_bytes(std::span(copy.get(), count)));
    gpu::copy_async(copy.get(), from, count, stream());
    gpu::synchronize(stream());
    return copy;
  }

  void go_on_on_host(const Task& task, double* distances, double least_ms) {
    const std::size_t cost_bytes = grid_.cell_count * costs_.bytes_each();
    if (static_cast<double>(cost_bytes) + (8.0 * grid_.cell_count) > memory_limit() / 2) {
      return;
    }
    const auto costs = mirror(cost_memory_.get(), cost_bytes);
    const auto estimates = mirror(distances, grid_.cell_count);
    const std::vector seeds = cross_narrows(
        grid_, {costs.get(), costs_.are_doubles}, task, tiling(),
        gpu::download(queue_.keys, tiling().slot_count(), stream()), estimates.get(), least_ms);
    gpu::copy_async(distances, estimates.get(), grid_.cell_count, stream());
    passes_.sow(seeds_.upload(seeds, context()), tiling(), queue_, distances);
    gpu::synchronize(stream());
  }

  /// Returns the greatest distance among those that are reached.
  double deliver_targets(const Task& task, std::span<const Vertex> targets,
                         const double* distances) {
    double* const gathered = target_distances_.reserve(targets.size(), context());
    passes_.gather(distances, targets, gathered);
    deliver(gathered, task.distances, 0, targets.size());
    double farthest = 0;
    for (const double distance : std::span(task.distances, targets.size())) {
      farthest = distance == infinity ? farthest : std::max(farthest, distance);
    }
    return farthest;
  }

  void find_directions(std::span<const Seed> sources, const double* distances, double last_distance,
                       std::uint8_t* directions) {
    const auto find = [&, seeds = seeds_.upload(sources, context())](FlatCell* flat_cells) {
      return passes_.find_directions(costs_, distances, last_distance, seeds, directions,
                                     flat_cells);
    };
    if (const std::size_t count = find(nullptr); count != 0) {
      const auto memory = context().allocator->allocate<FlatCell>(count, gpu::Place::host);
      const std::span flat_cells(memory.get(), find(memory.get()));
      leave_plateaus(grid_, flat_cells);
      passes_.set_directions(flat_cells, directions);
      gpu::synchronize(stream());
    }
  }

  void deliver_tree(const Task& task, const Survey& survey, const double* distances,
                    const std::uint8_t* directions) {
    if (task.targets.empty()) {
      deliver(directions, task.directions);
    } else if (survey.reached != 0) {
      deliver(directions, task.directions, survey.first, std::size_t{survey.last} + 1);
    }
    if (task.predecessors != nullptr) {
      Vertex* const predecessors = place_for(task.predecessors, vertices_);
      passes_.find_predecessors(directions, predecessors);
      deliver(predecessors, task.predecessors);
    }
    if (task.nearest_sources != nullptr) {
      Vertex* const roots = place_for(task.nearest_sources, vertices_);
      passes_.find_nearest_sources(directions, distances, roots);
      deliver(roots, task.nearest_sources);
    }
  }

  Grid grid_;
  gpu::DeviceResources device_;
  DeviceArray<Fixtures> fixtures_;
  DevicePasses passes_;
  DeviceArray<std::byte> cost_memory_;
  Costs costs_;
  TileKernel kernel_;
  DeviceArray<Key> keys_;
  TileQueue queue_;
  double usual_step_;

  Reusable<double> distances_;
  Reusable<std::uint8_t> directions_;
  Reusable<Vertex> vertices_;
  Reusable<Seed> seeds_;
  Reusable<Vertex> targets_;
  Reusable<double> target_distances_;
  gpu::ParallelDownload download_{context()};
  double copy_ms_ = 0;
};

class GpuSearch final : public RasterSearch {
 public:
  GpuSearch(const Raster& raster, const Grid& grid, const SolverOptions& options)
      : device_(options.device) {
    const Stopwatch stopwatch;
    const gpu::CurrentDevice current(device_);
    raster_ = std::make_unique<DeviceRaster>(raster, grid, options);
    info = {Backend::gpu, gpu::device_name(device_), "", 0, stopwatch.elapsed_ms()};
  }
  GpuSearch(const GpuSearch&) = delete;
  GpuSearch& operator=(const GpuSearch&) = delete;
  ~GpuSearch() override { gpu::release_on(device_, raster_); }

  Outcome run(const Task& task) override {
    const gpu::CurrentDevice current(device_);
    return raster_->run(task);
  }

  [[nodiscard]] std::size_t peak_device_bytes() const override { return raster_->peak_bytes(); }

 private:
  int device_;
  std::unique_ptr<DeviceRaster> raster_;
};

/// A kernel that read a stray pointer would end all CUDA work in the caller's process.
void check_place(const CellArray& array, const char* name, int device) {
  if (array.is_on_device && !gpu::is_readable_on(device, array.first)) {
    throw InputError(concat("the ", name, " must be in the memory of GPU ", device));
  }
}

}  // namespace

std::unique_ptr<RasterSearch> make_gpu_search(const Raster& raster, const Grid& grid,
                                              const SolverOptions& options) {
  if (const std::optional obstacle = gpu::why_unfit(options.device)) {
    throw DeviceError(*obstacle);
  }
  check_place(raster.costs(), "costs", options.device);
  check_place(raster.options().mask.value_or(CellArray()), "mask", options.device);
  return std::make_unique<GpuSearch>(raster, grid, options);
}

}  // namespace gpusssp::detail::raster
