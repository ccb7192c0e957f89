// A raster's engine, for either backend. Its searches give whole trees, or the distances to targets
// and the directions back from those; every other column is made from these, here on the host.

#include <algorithm>
#include <limits>
#include <memory>
#include <ranges>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>
#include <gpusssp/raster.hpp>
#include <gpusssp/solver.hpp>

#include "outputs/k_nearest/ranking.hpp"
#include "outputs/output.hpp"
#include "outputs/totals/terms.hpp"
#include "search/raster/raster_search.hpp"
#include "support/memory.hpp"
#include "support/parallel.hpp"

namespace gpusssp {
namespace detail::raster {
namespace {

/// Makes a column of the answer, or gives this search's row of the caller's array.
template <class T>
T* place_of(bool is_wanted, std::vector<T>& column, T* callers, std::size_t search,
            std::size_t rows) {
  if (callers != nullptr) {
    return callers + (search * rows);
  }
  if (is_wanted) {
    require_host_memory(static_cast<double>(rows * sizeof(T)), "the answer");
    if (column.capacity() < rows) {
      column.reserve(rows);
      fault_in(std::as_writable_bytes(std::span(column.data(), rows)));
    }
    column.resize(rows);
  }
  return is_wanted ? column.data() : nullptr;
}

void keep_reached(Answer<double>& answer) {
  std::vector<std::size_t> rows;
  for (std::size_t cell = 0; cell < answer.row_count; ++cell) {
    if (answer.distances[cell] != infinity) {
      rows.push_back(cell);
    }
  }
  answer.select(rows);
  answer.vertices.assign(rows.begin(), rows.end());
}

/// Takes one more search into each cell's ranks. Ties go to the earlier search.
void rank(Vertex search, std::span<const double> distances, std::uint32_t ranks,
          Answer<double>& nearest) {
  nearest.distances.resize(distances.size() * ranks, infinity);
  nearest.nearest_sources.resize(distances.size() * ranks, no_vertex);
  parallel_slices(distances.size(), 0, [&](std::size_t begin, std::size_t end) {
    for (std::size_t cell = begin; cell < end; ++cell) {
      std::pair carried(distances[cell], search);
      for (std::size_t row = cell * ranks; carried.first != infinity && row < (cell + 1) * ranks;
           ++row) {
        if (carried < std::pair(nearest.distances[row], nearest.nearest_sources[row])) {
          std::swap(carried.first, nearest.distances[row]);
          std::swap(carried.second, nearest.nearest_sources[row]);
        }
      }
    }
  });
}

std::unique_ptr<RasterSearch> make_search(const Raster& raster, const Grid& grid,
                                          const SolverOptions& options) {
  require(options.hierarchy != Hierarchy::on, "a raster has no hierarchy");
  require(!options.keep_arcs, "a raster has no arcs to keep");
  require(options.no_through.empty(),
          "a raster has no no-through vertices; make those cells barriers");
  const bool is_on_device = raster.costs().is_on_device;
  require(!is_on_device || options.backend != Backend::cpu,
          "the CPU backend cannot read a raster in device memory");
  const std::optional obstacle = options.backend == Backend::automatic && !is_on_device
                                     ? why_gpu_unusable(options.device)
                                     : std::nullopt;
  if (options.backend != Backend::cpu && !obstacle) {
    return make_gpu_search(raster, grid, options);
  }
  std::unique_ptr search = make_cpu_search(raster, grid);
  search->info.fallback_reason = obstacle.value_or("");
  return search;
}

class RasterEngine final : public Engine<double> {
 public:
  RasterEngine(const Raster& raster, const SolverOptions& options)
      : Engine({.vertex_count = raster.vertex_count(), .is_raster = true}),
        grid_(raster, options.reverse),
        search_(make_search(raster, grid_, options)) {
    info = search_->info;
  }

  void answer(const Plan<double>& plan, const TakeAnswer<double>& take,
              Conclusion<double>& conclusion) override {
    const std::size_t count = plan.searches.size();
    std::vector<Answer<double>> wave(count > 1 ? search_->concurrency() : 1);
    Answer<double> nearest;
    for (std::size_t first = 0; first < count; first += wave.size()) {
      wave.resize(std::min(wave.size(), count - first));
      parallel_for(wave.size(), 0,
                   [&](std::size_t index) { answer_one(plan, first + index, wave[index]); });
      for (std::size_t index = 0; index < wave.size(); ++index) {
        Answer<double>& answer = wave[index];
        answer.statistics.solve_ms /= static_cast<double>(wave.size());
        if (plan.query.k_nearest != 0) {
          rank(static_cast<Vertex>(first + index), answer.distances, plan.query.k_nearest, nearest);
        }
        if (!plan.gives.distances) {
          answer.distances.clear();
        }
        take(std::move(answer));
      }
    }
    if (plan.query.k_nearest != 0) {
      name_ranked_sources(plan, nearest);
      nearest.statistics = conclusion.answer.statistics;
      conclusion.answer = std::move(nearest);
    }
  }

  void set_weights(const NewWeights<double>& /*update*/) override {}

  [[nodiscard]] std::size_t peak_device_bytes() const override {
    return search_->peak_device_bytes();
  }

 private:
  void answer_one(const Plan<double>& plan, std::size_t index, Answer<double>& answer) const {
    const Search& search = plan.searches[index];
    const Query& query = plan.query;
    const Request<double>& request = plan.request;
    Task task{search.sources, query.starting_costs,
              search.targets, request.cutoff.value_or(std::numeric_limits<double>::max()),
              request.delta,  request.stop};
    if (!task.starting_costs.empty()) {
      task.starting_costs = task.starting_costs.subspan(index, search.sources.size());
    }
    answer.clear();
    const Outcome outcome = search.targets.empty() ? find_tree(plan, index, task, answer)
                                                   : find_targets(plan, task, answer);
    answer.summary = search.targets.empty() ? outcome.summary : Summary<double>();
    answer.statistics = outcome.statistics;
  }

  Outcome find_tree(const Plan<double>& plan, std::size_t index, Task& task,
                    Answer<double>& answer) const {
    const Query& query = plan.query;
    const Destination<double>& given = plan.request.destination;
    const std::size_t rows = answer.row_count = grid_.cell_count;
    task.distances = place_of(plan.gives.distances || plan.reads_trees, answer.distances,
                              given.distances, index, rows);
    task.directions = place_of(query.directions, answer.directions, given.directions, index, rows);
    task.predecessors =
        place_of(plan.gives.predecessors, answer.predecessors, given.predecessors, index, rows);
    task.nearest_sources = place_of(plan.gives.nearest_sources, answer.nearest_sources,
                                    given.nearest_sources, index, rows);
    const Outcome outcome = search_->run(task);
    if (!query.vertex_values.empty()) {
      add_up_totals<double>(list_totals<double>(query, grid_.cell_count), query.vertex_values,
                            std::views::iota(Vertex{0}, static_cast<Vertex>(rows)),
                            answer.distances.data(), answer);
    }
    if (query.reached_only) {
      keep_reached(answer);
    }
    return outcome;
  }

  Outcome find_targets(const Plan<double>& plan, Task& task, Answer<double>& answer) const {
    const bool walks = plan.query.paths || plan.gives.nearest_sources;
    // Only the pages that the search has reached are touched.
    const std::size_t size = walks ? grid_.cell_count : 0;
    const auto directions = std::make_unique_for_overwrite<std::uint8_t[]>(size);
    prefer_huge_pages(std::as_writable_bytes(std::span(directions.get(), size)));
    answer.row_count = task.targets.size();
    answer.distances.resize(answer.row_count);
    task.distances = answer.distances.data();
    task.directions = walks ? directions.get() : nullptr;
    const Outcome outcome = search_->run(task);

    Paths& paths = answer.paths;
    paths.offsets.assign(plan.query.paths ? 1 : 0, 0);
    std::vector<Vertex> path;
    for (std::size_t row = 0; walks && row < answer.row_count; ++row) {
      path.assign(answer.distances[row] == infinity ? 0 : 1, task.targets[row]);
      while (!path.empty() && directions[path.back()] != no_direction) {
        path.push_back(grid_.neighbour(path.back(), directions[path.back()]));
      }
      if (plan.gives.nearest_sources) {
        answer.nearest_sources.push_back(path.empty() ? no_vertex : path.back());
      }
      if (plan.query.paths) {
        paths.vertices.insert(paths.vertices.end(), path.rbegin(), path.rend());
        paths.offsets.push_back(paths.vertices.size());
      }
    }
    return outcome;
  }

  Grid grid_;
  std::unique_ptr<RasterSearch> search_;
};

}  // namespace
}  // namespace detail::raster

template <Weight W>
Solver<W>::Solver(const Raster& raster, const SolverOptions& options)
  requires std::same_as<W, double>
    : Solver(std::make_unique<detail::raster::RasterEngine>(raster, options)) {}

template Solver<double>::Solver(const Raster&, const SolverOptions&);

}  // namespace gpusssp
