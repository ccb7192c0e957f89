#pragma once

// Catchments from many sources. Each is tried as a small search, and only those that outgrow it
// become whole trees.

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "gpu/tree/forest_reader.cuh"
#include "gpu/tree/small_search.cuh"

namespace gpusssp::detail::gpu {

template <Weight W>
struct CatchmentTotals {
  Fixed values;
  Summary<W> summary;
};

/// `values` may be null.
template <Weight W>
void total_catchments(SmallSearchLaunch<W> found, std::size_t searches, const double* values,
                      double scale, CatchmentTotals<W>* totals, cudaStream_t stream) {
  for_each_on_device(searches, stream, [=] __device__(std::size_t search) {
    CatchmentTotals<W> total{0, {found.cell_counts[search], 0, 0}};
    for (std::uint32_t index = 0; index < found.cell_counts[search]; ++index) {
      const std::uint32_t cell = found.first_cells[search] + index;
      total.summary.max_distance = larger(total.summary.max_distance, found.distances[cell]);
      total.summary.checksum += found.distances[cell];
      total.values +=
          values == nullptr ? 0 : static_cast<Fixed>(values[found.vertices[cell]] * scale);
    }
    totals[search] = total;
  });
}

/// The device must be current whenever this is made, used or destroyed.
template <Weight W>
class CatchmentReader {
 public:
  /// Whether small searches find all that is asked: no tree, and nothing for unreached vertices.
  [[nodiscard]] static bool serves(const Request<W>& request, const Query& query) {
    return request.cutoff && !request.predecessors && !request.nearest_sources &&
           !query.needs_arcs() &&
           (query.reached_only || (!query.vertex_values.empty() && !request.distances));
  }

  CatchmentReader(DeviceEngine<W>& engine, ForestReader<W>& forest, const Request<W>& request,
                  const Query& query)
      : engine_(engine),
        forest_(forest),
        request_(request),
        query_(query),
        stream_(engine.resources().stream()),
        memory_(engine.resources().spilling_context()) {}

  void read(std::span<const Search> searches, const AnswerSink<W>& sink) {
    for (std::size_t done = 0; done < searches.size(); done += searches_per_launch) {
      const std::span batch =
          searches.subspan(done, std::min(searches_per_launch, searches.size() - done));
      search(batch);
      std::vector<Search> outgrown;
      for (std::size_t index = 0; index < batch.size(); ++index) {
        if (is_outgrown(index)) {
          outgrown.push_back(batch[index]);
        }
      }
      std::size_t next = 0;
      const auto deliver_small_ones = [&] {
        for (; next < batch.size() && !is_outgrown(next); ++next) {
          sink(answer_of(next));
        }
      };
      deliver_small_ones();
      forest_.read(outgrown, [&](Answer<W>&& answer) {
        answer.statistics += statistics_;
        sink(std::move(answer));
        ++next;
        deliver_small_ones();
      });
    }
  }

 private:
  static constexpr std::size_t searches_per_launch = 8192;

  [[nodiscard]] bool is_outgrown(std::size_t index) const {
    return totals_[index].summary.reached == 0;
  }

  void search(std::span<const Search> batch) {
    const Stopwatch stopwatch;
    std::vector<Vertex> sources;
    std::vector<std::uint64_t> first_sources{0};
    for (const Search& search : batch) {
      sources.insert(sources.end(), search.sources.begin(), search.sources.end());
      first_sources.push_back(sources.size());
    }
    Vertex* device_sources = nullptr;
    std::uint64_t* device_first_sources = nullptr;
    CatchmentTotals<W>* totals = nullptr;
    const SmallSearchLaunch<W> launch = memory_.carve([&](Carver& carver) {
      const std::size_t cells = batch.size() * small_search_vertices;
      device_sources = carver.take<Vertex>(sources.size());
      device_first_sources = carver.take<std::uint64_t>(first_sources.size());
      totals = carver.take<CatchmentTotals<W>>(batch.size());
      return SmallSearchLaunch<W>{engine_.graph().out,
                                  request_.cutoff.value_or(0),
                                  device_sources,
                                  device_first_sources,
                                  carver.take<std::uint32_t>(1),
                                  carver.take<Vertex>(cells),
                                  carver.take<Distance<W>>(cells),
                                  carver.take<std::uint32_t>(batch.size()),
                                  carver.take<std::uint32_t>(batch.size())};
    });
    copy_async(device_sources, sources.data(), sources.size(), stream_);
    copy_async(device_first_sources, first_sources.data(), first_sources.size(), stream_);
    fill_bytes_async(launch.cells_claimed, 0, 1, stream_);
    launch_kernel(small_search_kernel<W>,
                  {static_cast<unsigned>(batch.size()), small_search_threads}, stream_, launch);
    total_catchments(launch, batch.size(),
                     query_.vertex_values.empty() ? nullptr : forest_.values(),
                     forest_.value_scale(), totals, stream_);
    const std::uint32_t cells = read_back(launch.cells_claimed, stream_);
    const double solve_ms = stopwatch.elapsed_ms();

    const auto fetch = [&](auto& to, const auto* from, std::size_t count) {
      to.resize(count);
      copy_async(to.data(), from, count, stream_);
    };
    fetch(totals_, totals, batch.size());
    fetch(first_cells_, launch.first_cells, batch.size());
    fetch(vertices_, launch.vertices, query_.reached_only ? cells : 0);
    fetch(distances_, launch.distances, request_.distances ? cells : 0);
    synchronize(stream_);
    statistics_.solve_ms = solve_ms / static_cast<double>(batch.size());
    statistics_.copy_ms = (stopwatch.elapsed_ms() - solve_ms) / static_cast<double>(batch.size());
  }

  [[nodiscard]] Answer<W> answer_of(std::size_t index) const {
    Answer<W> answer;
    answer.summary = totals_[index].summary;
    if constexpr (std::is_integral_v<W>) {
      answer.summary.checksum %= std::uint64_t{1} << 62;
    }
    answer.total = from_fixed_point(totals_[index].values, forest_.value_scale());
    answer.statistics = statistics_;
    const auto cut = [&](auto& to, const auto& all) {
      if (!all.empty()) {
        const std::span cells = std::span(all).subspan(first_cells_[index], answer.summary.reached);
        to.assign(cells.begin(), cells.end());
      }
    };
    cut(answer.vertices, vertices_);
    cut(answer.distances, distances_);
    return answer;
  }

  DeviceEngine<W>& engine_;
  ForestReader<W>& forest_;
  const Request<W>& request_;
  const Query& query_;
  cudaStream_t stream_;
  Arena memory_;

  // What the last launch found.
  std::vector<CatchmentTotals<W>> totals_;
  std::vector<std::uint32_t> first_cells_;
  std::vector<Vertex> vertices_;
  std::vector<Distance<W>> distances_;
  Statistics statistics_;
};

}  // namespace gpusssp::detail::gpu
