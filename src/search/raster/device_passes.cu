#include "search/raster/device_passes.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <cub/block/block_reduce.cuh>

#include "device/kernel/launching.cuh"
#include "device/runtime/download.hpp"
#include "search/raster/atomics.cuh"

namespace gpusssp::detail::raster {
namespace {

constexpr unsigned threads = 256;
/// One each would leave a light pass bound by the starting of blocks.
constexpr unsigned cells_per_thread = 4;

template <class Body>
__global__ void __launch_bounds__(threads)
    visit_cells(const __grid_constant__ Grid grid, const __grid_constant__ Body body) {
  const std::size_t first = (std::size_t{blockIdx.x} * threads * cells_per_thread) + threadIdx.x;
  for (unsigned item = 0; item < cells_per_thread; ++item) {
    if (const std::size_t cell = first + (item * threads); cell < grid.cell_count) {
      body(grid, static_cast<Vertex>(cell));
    }
  }
}

__global__ void __launch_bounds__(threads) survey_cells(const double* distances, Vertex cell_count,
                                                        double last_distance, Survey* surveys) {
  using Reduce = cub::BlockReduce<Survey, threads>;
  __shared__ Reduce::TempStorage storage;
  Survey own;
#pragma unroll 4
  for (std::size_t cell = (blockIdx.x * threads) + threadIdx.x; cell < cell_count;
       cell += PassScratch::blocks * threads) {
    const double distance = distances[cell];
    const auto number = static_cast<Vertex>(cell);
    own = distance <= last_distance ? own + Survey{1, distance, distance, number, number} : own;
  }
  own = Reduce(storage).Reduce(own, cuda::std::plus());
  if (threadIdx.x == 0) {
    surveys[blockIdx.x] = own;
  }
}

/// Most threads find it raised already, in their own cache.
__device__ void raise(std::uint32_t* flag) {
  if (*flag == 0) {
    shared_by_grid(*flag).store(1, relaxed);
  }
}

}  // namespace

template <class Body>
void DevicePasses::for_each_cell(const Body& body) const {
  const unsigned blocks = ((grid_->cell_count - 1) / (threads * cells_per_thread)) + 1;
  gpu::launch_kernel(visit_cells<Body>, {blocks, threads}, stream_, *grid_, body);
}

template <class Body>
std::uint32_t DevicePasses::count_over_cells(const Body& body) const {
  gpu::fill_bytes_async(&scratch_->count, 0, 1, stream_);
  for_each_cell(body);
  return gpu::read_back(&scratch_->count, stream_);
}

bool DevicePasses::need_doubles(const GivenCosts& given) const {
  const auto check = [given, flag = &scratch_->count] __device__(const Grid& grid, Vertex cell) {
    if (!GivenCosts::fits_float(given[grid.position_of(cell)])) {
      raise(flag);
    }
  };
  return !given.has_narrow_type() && count_over_cells(check) != 0;
}

void DevicePasses::copy(const GivenCosts& given, bool as_doubles, void* to) const {
  for_each_cell([=] __device__(const Grid& grid, Vertex cell) {
    const double cost = given[grid.position_of(cell)];
    if (as_doubles) {
      static_cast<double*>(to)[cell] = cost;
    } else {
      static_cast<float*>(to)[cell] = static_cast<float>(cost);
    }
  });
}

double DevicePasses::usual_cost(const Costs& costs) const {
  double* const samples = std::begin(scratch_->samples);
  gpu::for_each_on_device(PassScratch::blocks, stream_,
                          [=, count = grid_->cell_count] __device__(std::size_t index) {
                            // Its multiples fall into no pattern of rows.
                            constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
                            samples[index] = costs[__umul64hi(index * golden, count)];
                          });
  std::vector some = gpu::download(samples, PassScratch::blocks, stream_);
  std::erase_if(some, [](double cost) { return cost == 0 || cost == infinity; });
  const auto quartile = some.begin() + (std::ssize(some) / 4);
  std::nth_element(some.begin(), quartile, some.end());
  return some.empty() ? 1 : *quartile;
}

void DevicePasses::clear(double* distances) const {
  for_each_cell([=] __device__(const Grid& /*grid*/, Vertex cell) { distances[cell] = infinity; });
}

void DevicePasses::sow(std::span<const Seed> seeds, const Tiling& tiling, const TileQueue& queue,
                       double* distances) const {
  gpu::fill_bytes_async(queue.keys, 0xFF, tiling.slot_count(), stream_);
  gpu::fill_bytes_async(&queue.counts->pending, 0, 1, stream_);
  gpu::for_each_on_device(seeds.size(), stream_,
                          [=, first = seeds.data()] __device__(std::size_t index) {
                            const Seed seed = first[index];
                            // Distances that are not negative have the order of their bits.
                            atomicMin(reinterpret_cast<long long*>(&distances[seed.cell]),
                                      __double_as_longlong(seed.distance));
                            if (atomicMin(&queue.keys[tiling.slot_of(tiling.tile_of(seed.cell))],
                                          key_of(seed.distance)) == not_due) {
                              shared_by_grid(queue.counts->pending).fetch_add(1, relaxed);
                            }
                          });
}

Survey DevicePasses::survey(const double* distances, double last_distance) const {
  Survey* const surveys = std::begin(scratch_->surveys);
  gpu::launch_kernel(survey_cells, {PassScratch::blocks, threads}, stream_, distances,
                     grid_->cell_count, last_distance, surveys);
  const std::vector parts = gpu::download(surveys, PassScratch::blocks, stream_);
  return std::accumulate(parts.begin(), parts.end(), Survey());
}

void DevicePasses::gather(const double* distances, std::span<const Vertex> cells,
                          double* to) const {
  gpu::for_each_on_device(cells.size(), stream_,
                          [=, first = cells.data()] __device__(std::size_t index) {
                            to[index] = distances[first[index]];
                          });
}

std::size_t DevicePasses::find_directions(const Costs& costs, const double* distances,
                                          double last_distance, std::span<const Seed> sources,
                                          std::uint8_t* directions, FlatCell* flat_cells) const {
  gpu::fill_bytes_async(directions, no_direction, grid_->cell_count, stream_);
  gpu::for_each_on_device(sources.size(), stream_,
                          [=, first = sources.data()] __device__(std::size_t index) {
                            if (distances[first[index].cell] == first[index].distance) {
                              directions[first[index].cell] = root_mark;
                            }
                          });
  return count_over_cells([=, count = &scratch_->count] __device__(const Grid& grid, Vertex cell) {
    const bool has_way = distances[cell] <= last_distance && directions[cell] != root_mark;
    const WayBack way = has_way ? find_way_back(grid, costs, distances, cell) : WayBack();
    directions[cell] = way.direction;
    if (way.level_directions != 0) {
      const std::uint32_t place = atomicAdd(count, 1);
      if (flat_cells != nullptr) {
        flat_cells[place] = {cell, way.level_directions};
      }
    }
  });
}

void DevicePasses::set_directions(std::span<const FlatCell> flat_cells,
                                  std::uint8_t* directions) const {
  gpu::for_each_on_device(flat_cells.size(), stream_,
                          [=, first = flat_cells.data()] __device__(std::size_t index) {
                            const FlatCell flat = first[index];
                            directions[flat.cell] = static_cast<std::uint8_t>(flat.way);
                          });
}

void DevicePasses::find_predecessors(const std::uint8_t* directions, Vertex* predecessors) const {
  for_each_cell([=] __device__(const Grid& grid, Vertex cell) {
    predecessors[cell] =
        directions[cell] == no_direction ? no_vertex : grid.neighbour(cell, directions[cell]);
  });
}

// Pointer jumping. Whatever another thread writes meanwhile is an ancestor too.
void DevicePasses::find_nearest_sources(const std::uint8_t* directions, const double* distances,
                                        Vertex* roots) const {
  for_each_cell([=] __device__(const Grid& grid, Vertex cell) {
    const Vertex root = distances[cell] == infinity ? no_vertex : cell;
    roots[cell] = directions[cell] == no_direction ? root : grid.neighbour(cell, directions[cell]);
  });
  const auto jump = [=, flag = &scratch_->count] __device__(const Grid& /*grid*/, Vertex cell) {
    constexpr int most_jumps = 8;
    Vertex ancestor = shared_by_grid(roots[cell]).load(relaxed);
    for (int jumps = 0; ancestor != no_vertex && jumps < most_jumps; ++jumps) {
      const Vertex next = shared_by_grid(roots[ancestor]).load(relaxed);
      if (next == ancestor) {
        return;
      }
      ancestor = next;
      shared_by_grid(roots[cell]).store(ancestor, relaxed);
    }
    if (ancestor != no_vertex) {
      raise(flag);
    }
  };
  while (count_over_cells(jump) != 0) {
  }
}

}  // namespace gpusssp::detail::raster
