#pragma once

// Answers a query from whole trees, a batch at a time: the engine leaves them in device memory,
// kernels work on them there, and only the cells that were asked for go to the host.

#include <algorithm>
#include <cstddef>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "engine/tree_engine.hpp"
#include "gpu/device_engine.hpp"
#include "gpu/runtime/download.hpp"
#include "gpu/runtime/prefix_sums.hpp"
#include "gpu/tree/forest_batch.cuh"
#include "gpu/tree/kept_arcs.cuh"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {

/// The device must be current whenever this is made, used or destroyed.
template <Weight W>
class ForestReader {
 public:
  /// `arcs` may be null unless the query needs them.
  ForestReader(DeviceEngine<W>& engine, const KeptArcs<W>* arcs, bool reverse,
               const Request<W>& request, const Query& query)
      : engine_(engine),
        arcs_(arcs),
        reverse_(reverse),
        request_(request),
        query_(query),
        device_(engine.resources().spilling_context()),
        vertex_count_(engine.graph().vertex_count),
        batch_memory_(device_),
        path_memory_(device_),
        prefix_sums_(device_),
        values_(upload(query.vertex_values, device_)),
        value_scale_(fixed_point_scale(query.vertex_values)),
        demand_scale_(fixed_point_scale(query.demand)),
        load_count_(query.demand.empty() ? 0 : arcs->view().arc_count),
        loads_(device_.allocator->allocate<SharedSum>(load_count_)) {
    for (const std::span column : query.sums) {
      columns_.push_back(upload(column, device_));
    }
    fill_bytes_async(loads_.get(), 0, load_count_, device_.stream);
  }

  void read(std::span<const Search> searches, const AnswerSink<W>& sink) {
    const std::size_t targets = count_targets(searches);
    jumps_ = plan_jumps(targets == 0
                            ? vertex_count_
                            : static_cast<double>(targets) / static_cast<double>(searches.size()),
                        vertex_count_);
    while (!searches.empty()) {
      const Stopwatch stopwatch;
      search_next(searches);
      list_cells(searches.first(answers_.size()));
      derive();
      synchronize(device_.stream);
      deliver(stopwatch.elapsed_ms() - hierarchy_ms_, sink);
      searches = searches.subspan(answers_.size());
    }
  }

  [[nodiscard]] Answer<W> read_k_nearest(std::span<const Search> searches) {
    const Stopwatch stopwatch;
    const std::size_t cells = std::size_t{vertex_count_} * query_.k_nearest;
    const auto distances = device_.allocator->allocate<Distance<W>>(cells);
    const auto nearest = device_.allocator->allocate<Vertex>(cells);
    Answer<W> all;
    double hierarchy_ms = 0;
    for (std::size_t done = 0; done < searches.size(); done += answers_.size()) {
      search_next(searches.subspan(done));
      merge_nearest<Distance<W>>(batch_.forest, batch_.distances, static_cast<Vertex>(done),
                                 {distances.get(), nearest.get(), query_.k_nearest},
                                 device_.stream);
      for (const Answer<W>& answer : answers_) {
        all.statistics += answer.statistics;
      }
      hierarchy_ms += hierarchy_ms_;
    }
    synchronize(device_.stream);
    const double solved_ms = stopwatch.elapsed_ms();
    all.distances = Download<Distance<W>>(distances.get(), cells, engine_.resources()).take(cells);
    all.nearest_sources = Download<Vertex>(nearest.get(), cells, engine_.resources()).take(cells);
    all.statistics.solve_ms = solved_ms - hierarchy_ms;
    all.statistics.copy_ms = stopwatch.elapsed_ms() - solved_ms;
    return all;
  }

  [[nodiscard]] Loads loads() && {
    Loads loads{{}, std::move(unserved_)};
    for (const SharedSum load : download(loads_.get(), load_count_, device_.stream)) {
      loads.arcs.push_back(from_fixed_point(load.value(), demand_scale_));
    }
    return loads;
  }

  /// `Query::vertex_values` in device memory, and their scale in fixed point.
  [[nodiscard]] const double* values() const { return values_.get(); }
  [[nodiscard]] double value_scale() const { return value_scale_; }

 private:
  /// Enough trees to keep the GPU busy, and few enough for a `Node` to number their vertices.
  static constexpr std::size_t max_nodes = std::size_t{1} << 29;

  /// Lays out as many of the searches as a third of the free memory holds, and at least one.
  void plan_batch(std::span<const Search> searches) {
    const std::size_t budget = (device_.allocator->free_bytes() + batch_memory_.bytes()) / 3;
    std::size_t rows = std::clamp<std::size_t>(max_nodes / vertex_count_, 1, searches.size());
    const auto lay_out = [&](Carver& carver) {
      return ForestBatch<W>::lay_out(
          carver, {rows, vertex_count_, count_targets(searches.first(rows)), jumps_}, request_,
          query_);
    };
    for (; rows > 1; rows /= 2) {
      Carver measure(nullptr);
      static_cast<void>(lay_out(measure));
      if (measure.bytes() <= budget) {
        break;
      }
    }
    batch_ = batch_memory_.carve(lay_out);
  }

  /// Solves the first few searches as whole trees, and starts an answer for each.
  void search_next(std::span<const Search> searches) {
    plan_batch(searches);
    std::vector<Search> whole;
    for (const Search& search : searches.first(batch_.forest.rows)) {
      whole.push_back({search.sources, {}});
    }
    Request<W> trees = request_;
    trees.distances = true;
    trees.predecessors = batch_.forest.predecessors != nullptr;
    trees.nearest_sources = batch_.roots != nullptr;
    trees.destination = {batch_.distances, batch_.forest.predecessors, batch_.roots};
    answers_.clear();
    const double built_before_ms = engine_.hierarchy().build_ms;
    engine_.run(whole, trees, [&](const Outcome<W>& outcome) {
      Answer<W>& answer = answers_.emplace_back();
      answer.summary = outcome.tree.summary;
      answer.statistics = outcome.tree.statistics;
    });
    hierarchy_ms_ = engine_.hierarchy().build_ms - built_before_ms;
  }

  void list_cells(std::span<const Search> searches) {
    cell_counts_.clear();
    std::vector<RowStart> starts;
    std::vector<Vertex> targets;
    Cells& cells = batch_.cells;
    for (std::size_t row = 0; row < searches.size(); ++row) {
      const std::span own = searches[row].targets;
      if (row == 0 || !share_targets(searches[row], searches[row - 1])) {
        targets.insert(targets.end(), own.begin(), own.end());
      }
      starts.push_back({cells.count, targets.size() - own.size()});
      const std::size_t vertices =
          query_.reached_only ? answers_[row].summary.reached : vertex_count_;
      cells.count += cell_counts_.emplace_back(own.empty() ? vertices : own.size());
    }
    if (!targets.empty()) {
      copy_async(batch_.row_starts, starts.data(), starts.size(), device_.stream);
      copy_async(batch_.targets, targets.data(), targets.size(), device_.stream);
      list_target_nodes(cells, batch_.forest, batch_.distances, batch_.row_starts, batch_.targets,
                        device_.stream);
      synchronize(device_.stream);
    } else if (query_.reached_only) {
      list_reached_nodes(cells, batch_.forest, batch_.distances, batch_.ranks, prefix_sums_,
                         device_.stream);
    } else if (cells.nodes != nullptr) {
      list_all_nodes(cells, batch_.distances, device_.stream);
    }
  }

  void derive() {
    const ForestBatch<W>& batch = batch_;
    const Forest& forest = batch.forest;
    if (query_.needs_arcs()) {
      find_entering_arcs(arcs_->view(), reverse_, forest, device_.stream);
    }
    gather_any<Distance<W>>(batch.distances, unreached<W>, batch.cell_distances);
    gather_any(forest.predecessors, no_vertex, batch.cell_predecessors);
    gather_any(batch.roots, no_vertex, batch.cell_roots);
    gather_any(forest.entering_arcs, no_arc, batch.cell_arcs);
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      sum_along_paths(forest, batch.cells, columns_[column].get(), batch.sum_scratch,
                      batch.cell_sums + column, columns_.size(), device_.stream);
    }
    if (batch.totals != nullptr) {
      total_values(forest, batch.distances, values_.get(), value_scale_, batch.totals,
                   device_.stream);
    }
    if (query_.paths) {
      trace_paths();
    }
    if (!query_.demand.empty()) {
      load();
    }
  }

  template <class T>
  void gather_any(const T* values, T if_unreached, T* gathered) const {
    if (gathered != nullptr) {
      gather(batch_.cells, values, if_unreached, gathered, device_.stream);
    }
  }

  void trace_paths() {
    measure_paths(batch_.forest, batch_.cells, batch_.path_offsets, prefix_sums_, device_.stream);
    path_offsets_ = download(batch_.path_offsets, batch_.cells.count + 1, device_.stream);
    std::tie(path_vertices_, path_arcs_) = path_memory_.carve([&](Carver& carver) {
      auto* const vertices = carver.take<Vertex>(path_offsets_.back());
      return std::pair(vertices,
                       query_.arcs ? carver.take<ArcIndex>(path_offsets_.back()) : nullptr);
    });
    write_paths(batch_.forest, batch_.cells, batch_.path_offsets, path_vertices_, path_arcs_,
                device_.stream);
  }

  void load() {
    const Cells cells = batch_.cells;
    const std::span amounts = query_.demand.subspan(amounts_loaded_, cells.count);
    copy_async(batch_.amounts, amounts.data(), cells.count, device_.stream);
    add_loads(batch_.forest, cells, batch_.amounts, demand_scale_, batch_.load_scratch,
              loads_.get(), batch_.has_unserved, device_.stream);
    if (read_back(batch_.has_unserved, device_.stream) != 0) {
      const std::vector nodes = download(cells.nodes, cells.count, device_.stream);
      for (std::size_t cell = 0; cell < cells.count; ++cell) {
        if (nodes[cell] == no_node && amounts[cell] > 0) {
          unserved_.push_back(amounts_loaded_ + cell);
        }
      }
    }
    amounts_loaded_ += cells.count;
  }

  void deliver(double solve_ms, const AnswerSink<W>& sink) {
    const std::size_t cell_count = batch_.cells.count;
    const std::size_t steps = path_offsets_.empty() ? 0 : path_offsets_.back();
    DeviceResources& device = engine_.resources();
    Download<Node> nodes(query_.reached_only ? batch_.cells.nodes : nullptr, cell_count, device);
    Download<Distance<W>> distances(batch_.cell_distances, cell_count, device);
    Download<Vertex> predecessors(batch_.cell_predecessors, cell_count, device);
    Download<Vertex> roots(batch_.cell_roots, cell_count, device);
    Download<ArcIndex> arcs(batch_.cell_arcs, cell_count, device);
    Download<double> sums(batch_.cell_sums, cell_count * columns_.size(), device);
    Download<SharedSum> totals(batch_.totals, answers_.size(), device);
    Download<Vertex> path_vertices(path_vertices_, steps, device);
    Download<ArcIndex> path_arcs(path_arcs_, steps, device);

    std::size_t first_cell = 0;
    for (std::size_t row = 0; row < answers_.size(); first_cell += cell_counts_[row++]) {
      const Stopwatch stopwatch;
      const std::size_t count = cell_counts_[row];
      Answer<W> answer = std::move(answers_[row]);
      answer.vertices = nodes.take(count, std::move(last_.vertices));
      for (Vertex& vertex : answer.vertices) {
        vertex -= static_cast<Node>(row * vertex_count_);
      }
      answer.distances = distances.take(count, std::move(last_.distances));
      answer.predecessors = predecessors.take(count, std::move(last_.predecessors));
      answer.nearest_sources = roots.take(count, std::move(last_.nearest_sources));
      answer.arcs = arcs.take(count, std::move(last_.arcs));
      answer.sums = sums.take(count * columns_.size(), std::move(last_.sums));
      for (const SharedSum total : totals.take(1)) {
        answer.total = from_fixed_point(total.value(), value_scale_);
      }
      if (query_.paths) {
        for (const std::uint64_t offset : std::span(path_offsets_).subspan(first_cell, count + 1)) {
          answer.paths.offsets.push_back(offset - path_offsets_[first_cell]);
        }
        answer.paths.vertices = path_vertices.take(answer.paths.offsets.back());
        answer.paths.arcs = path_arcs.take(answer.paths.offsets.back());
      }
      answer.statistics.solve_ms = solve_ms / static_cast<double>(answers_.size());
      answer.statistics.copy_ms = stopwatch.elapsed_ms();
      last_ = std::move(answer);
      sink(std::move(last_));
    }
  }

  DeviceEngine<W>& engine_;
  const KeptArcs<W>* arcs_;
  bool reverse_;
  const Request<W>& request_;
  const Query& query_;
  DeviceContext device_;
  Vertex vertex_count_;
  Arena batch_memory_;
  Arena path_memory_;
  PrefixSums prefix_sums_;

  // For the whole query.
  std::vector<DeviceArray<double>> columns_;
  DeviceArray<double> values_;
  double value_scale_;
  double demand_scale_;
  std::size_t load_count_;
  DeviceArray<SharedSum> loads_;
  std::size_t amounts_loaded_ = 0;
  std::vector<std::size_t> unserved_;
  int jumps_ = 0;
  /// Arrays that the sink leaves in it serve again.
  Answer<W> last_;

  // For the current batch.
  ForestBatch<W> batch_{};
  std::vector<Answer<W>> answers_;
  std::vector<std::size_t> cell_counts_;
  std::vector<std::uint64_t> path_offsets_;
  Vertex* path_vertices_ = nullptr;
  ArcIndex* path_arcs_ = nullptr;
  /// The part of its time that went into building a hierarchy, which is reported apart.
  double hierarchy_ms_ = 0;
};

}  // namespace gpusssp::detail::gpu
