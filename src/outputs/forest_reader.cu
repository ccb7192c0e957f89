// The searches leave a batch of trees in device memory, the outputs' kernels work on them there,
// and only the rows that were asked for go to the host.

#include "outputs/forest_reader.hpp"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>

#include "device/runtime/device.hpp"
#include "outputs/forest_rows.cuh"
#include "outputs/gpu_pass.cuh"
#include "outputs/path_list.hpp"
#include "query/method.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {
namespace {

template <Weight W>
class ForestReader {
 public:
  ForestReader(Searcher<W>& searcher, const KeptArcs<W>* arcs, bool reverse, const Plan<W>& plan)
      : searcher_(searcher),
        arcs_(arcs),
        reverse_(reverse),
        plan_(plan),
        job_{plan,
             searcher.resources(),
             arcs == nullptr ? ArcOrderView() : arcs->view().order,
             arcs,
             reverse,
             searcher.zones()},
        device_(searcher.resources().spilling_context()),
        memory_(device_),
        small_scratch_(device_),
        prefix_sums_(device_) {
    for (const Output<W>* output : plan.outputs) {
      passes_.push_back(output->gpu_pass(job_));
    }
  }

  void read(std::span<const Search> searches, const TakeAnswer<W>& take) {
    if (plan_.has_few_targets_each()) {
      read_paths(searches, take);
      return;
    }
    if (!searches.empty() && choose_method(searches, plan_.request, {}) == Method::small) {
      while (!searches.empty()) {
        searches = searches.subspan(read_small(searches, take));
      }
    }
    read_whole(searches, take);
  }

  void conclude(Conclusion<W>& conclusion) {
    for (const auto& pass : passes_) {
      pass->conclude(conclusion);
    }
  }

 private:
  struct Size {
    std::size_t trees;
    Vertex nodes_each;
    std::size_t rows;
    bool names_vertices;
  };

  struct Found {
    Summary<W> summary;
    Statistics statistics{};
    std::size_t row_count = 0;
  };

  /// Enough to keep the GPU busy, and few enough for a `Node` to number them.
  static constexpr std::size_t max_nodes = std::size_t{1} << 29;
  static constexpr std::size_t max_small_trees = 8192;
  static constexpr std::size_t usual_path_nodes = std::size_t{1} << 22;

  void read_whole(std::span<const Search> searches, const TakeAnswer<W>& take) {
    const Vertex vertex_count = plan_.network.vertex_count;
    while (!searches.empty()) {
      const Stopwatch stopwatch;
      const double built_before_ms = searcher_.hierarchy().build_ms;
      const std::span batch = lay_out(searches, max_nodes / vertex_count, vertex_count, false);
      search_whole(batch);
      list_rows(batch);
      run_passes();
      // Building a hierarchy is reported apart.
      deliver(stopwatch.elapsed_ms() - (searcher_.hierarchy().build_ms - built_before_ms), take);
      searches = searches.subspan(batch.size());
    }
  }

  /// The passes get only the paths, and so cost nothing for the rest of the graph.
  void read_paths(std::span<const Search> searches, const TakeAnswer<W>& take) {
    std::vector<Search> singles;
    for (const Search& search : searches) {
      for (const Vertex& target : search.targets) {
        singles.push_back({search.sources, {&target, 1}});
      }
    }
    Request<W> request = plan_.request;
    request.predecessors = request.nearest_sources = request.is_sparse = false;
    request.path = true;
    PathList<W> paths;
    Found next{};
    double solve_ms = 0;
    found_.clear();
    searcher_.run(singles, request, [&](const Answer<W>& answer) {
      paths.add(answer);
      next.statistics += answer.statistics;
      solve_ms += answer.statistics.solve_ms + answer.statistics.copy_ms;
      if (++next.row_count < searches.front().targets.size()) {
        return;
      }
      found_.push_back(std::exchange(next, {}));
      searches = searches.subspan(1);
      if (searches.empty() || paths.vertices.size() >= usual_path_nodes) {
        const Stopwatch stopwatch;
        plant(std::exchange(paths, {}));
        run_passes();
        deliver(std::exchange(solve_ms, 0) + stopwatch.elapsed_ms(), take);
        found_.clear();
      }
    });
  }

  void plant(const PathList<W>& paths) {
    if (paths.vertices.size() >= no_node) {
      throw InputError("one source's paths have 2^32 vertices or more");
    }
    const Size size{1, static_cast<Vertex>(paths.vertices.size()), paths.rows.size(), true};
    static_cast<void>(memory_.carve([&](Carver& carver) { return carve(carver, size); }));
    const auto fill = [&]<class T>(T* to, const std::vector<T>& from) {
      copy_async(to, from.data(), to == nullptr ? 0 : from.size(), device_.stream);
    };
    fill(forest_.vertices, paths.vertices);
    fill(forest_.predecessors, paths.parents);
    fill(forest_.roots, paths.roots);
    fill(distances_, paths.distances);
    fill(forest_.rows, paths.rows);
    if (plan_.reads_arcs) {
      arcs_->find_entering(forest_.vertices, forest_.predecessors, forest_.size(), reverse_,
                           forest_.entering_arcs);
    }
    synchronize(device_.stream);
  }

  /// Answers the first few, and says how many. Those that outgrow a small search get whole trees.
  std::size_t read_small(std::span<const Search> searches, const TakeAnswer<W>& take) {
    const Stopwatch stopwatch;
    const std::span batch = lay_out(searches, max_small_trees, small_search_vertices, true);
    found_.clear();
    std::vector<Search> outgrown;
    for (const Summary<W>& summary :
         searcher_.run_small(batch, plan_.request.cutoff.value_or(0),
                             {forest_.vertices, distances_}, small_scratch_)) {
      if (summary.reached == 0) {
        outgrown.push_back(batch[found_.size()]);
      }
      found_.push_back({summary});
    }
    list_rows(batch);
    run_passes();
    if (outgrown.empty()) {
      deliver(stopwatch.elapsed_ms(), take);
      return batch.size();
    }

    std::vector<Answer<W>> small;
    deliver(stopwatch.elapsed_ms(),
            [&](Answer<W>&& answer) { small.push_back(std::move(answer)); });
    auto next = small.begin();
    const auto deliver_small_ones = [&] {
      for (; next != small.end() && next->summary.reached != 0; ++next) {
        take(std::move(*next));
      }
    };
    deliver_small_ones();
    read_whole(outgrown, [&](Answer<W>&& answer) {
      answer.statistics += (next++)->statistics;
      take(std::move(answer));
      deliver_small_ones();
    });
    return batch.size();
  }

  /// For as many of the searches as a third of the free memory holds, and at least one.
  std::span<const Search> lay_out(std::span<const Search> searches, std::size_t most,
                                  Vertex tree_size, bool is_small) {
    const std::size_t budget = (device_.allocator->free_bytes() + memory_.bytes()) / 3;
    searches = searches.first(std::clamp<std::size_t>(most, 1, searches.size()));
    const auto take_arrays = [&](Carver& carver) {
      const std::size_t rows =
          plan_.has_targets() ? count_targets(searches) : searches.size() * tree_size;
      return carve(carver, {searches.size(), tree_size, rows, is_small});
    };
    for (Carver measure(nullptr); searches.size() > 1 && take_arrays(measure) > budget;
         measure = Carver(nullptr)) {
      searches = searches.first(searches.size() / 2);
    }
    static_cast<void>(memory_.carve(take_arrays));
    return searches;
  }

  /// Returns the bytes taken.
  std::size_t carve(Carver& carver, const Size& size) {
    const auto take = [&]<class T>(T*& array, bool is_needed, std::size_t count) {
      array = is_needed ? carver.take<T>(count) : nullptr;
    };
    forest_ = {};
    forest_.tree_count = size.trees;
    forest_.tree_size = size.nodes_each;
    const std::size_t nodes = forest_.size();
    forest_.row_count = size.rows;
    take(distances_, true, nodes);
    take(forest_.vertices, size.names_vertices, nodes);
    take(forest_.predecessors, plan_.request.predecessors, nodes);
    take(forest_.roots, plan_.request.nearest_sources, nodes);
    take(forest_.entering_arcs, plan_.reads_arcs, nodes);
    take(forest_.rows, plan_.reads_rows, forest_.row_count);
    take(ranks_, plan_.query.reached_only, nodes + 1);
    take(tree_starts_, plan_.has_targets(), size.trees);
    take(targets_, plan_.has_targets(), forest_.row_count);
    for (const auto& pass : passes_) {
      pass->lay_out(carver, forest_);
    }
    return carver.bytes();
  }

  void search_whole(std::span<const Search> batch) {
    std::vector<Search> whole;
    for (const Search& search : batch) {
      whole.push_back({search.sources, {}});
    }
    Request<W> request = plan_.request;
    request.distances = true;
    request.path = request.is_sparse = false;
    request.destination = {distances_, forest_.predecessors, forest_.roots};
    found_.clear();
    searcher_.run(whole, request, [&](const Answer<W>& answer) {
      found_.push_back({answer.summary, answer.statistics});
    });
    if (plan_.reads_arcs) {
      arcs_->find_entering(forest_.predecessors, batch.size(), reverse_, forest_.entering_arcs);
    }
  }

  void list_rows(std::span<const Search> batch) {
    std::vector<TreeStart> starts;
    std::vector<Vertex> targets;
    forest_.row_count = 0;
    forest_.searches = batch.data();
    for (std::size_t tree = 0; tree < batch.size(); ++tree) {
      const std::span own = batch[tree].targets;
      if (tree == 0 || !share_targets(batch[tree], batch[tree - 1])) {
        targets.insert(targets.end(), own.begin(), own.end());
      }
      starts.push_back({forest_.row_count, targets.size() - own.size()});
      const std::size_t vertices =
          plan_.query.reached_only ? found_[tree].summary.reached : plan_.network.vertex_count;
      found_[tree].row_count = own.empty() ? vertices : own.size();
      forest_.row_count += found_[tree].row_count;
    }
    if (!plan_.reads_rows) {
      return;
    }
    if (plan_.has_targets()) {
      copy_async(tree_starts_, starts.data(), starts.size(), device_.stream);
      copy_async(targets_, targets.data(), targets.size(), device_.stream);
      list_target_nodes(forest_, distances_, tree_starts_, targets_, device_.stream);
      synchronize(device_.stream);
    } else if (plan_.query.reached_only) {
      list_reached_nodes(forest_, distances_, ranks_, prefix_sums_, device_.stream);
    } else {
      list_all_nodes(forest_, distances_, device_.stream);
    }
  }

  void run_passes() {
    for (const auto& pass : passes_) {
      pass->run(forest_, distances_);
    }
    synchronize(device_.stream);
  }

  void deliver(double solve_ms, const TakeAnswer<W>& take) {
    for (const Found& found : found_) {
      const Stopwatch stopwatch;
      answer_.clear();
      answer_.row_count = found.row_count;
      answer_.summary += found.summary;
      answer_.statistics = found.statistics;
      for (const auto& pass : passes_) {
        pass->read(answer_);
      }
      answer_.statistics.solve_ms = solve_ms / static_cast<double>(found_.size());
      answer_.statistics.copy_ms = stopwatch.elapsed_ms();
      take(std::move(answer_));
    }
  }

  Searcher<W>& searcher_;
  const KeptArcs<W>* arcs_;
  bool reverse_;
  const Plan<W>& plan_;
  Job<W> job_;
  DeviceContext device_;
  Arena memory_;
  Arena small_scratch_;
  PrefixSums prefix_sums_;
  std::vector<std::unique_ptr<Pass<W>>> passes_;
  Answer<W> answer_;

  // For the current batch.
  Forest forest_{};
  Distance<W>* distances_ = nullptr;
  std::uint64_t* ranks_ = nullptr;
  TreeStart* tree_starts_ = nullptr;
  Vertex* targets_ = nullptr;
  std::vector<Found> found_;
};

}  // namespace

template <Weight W>
void read_forests(Searcher<W>& searcher, const KeptArcs<W>* arcs, bool reverse, const Plan<W>& plan,
                  const TakeAnswer<W>& take, Conclusion<W>& conclusion) {
  const CurrentDevice current(searcher.resources().index());
  ForestReader<W> reader(searcher, arcs, reverse, plan);
  reader.read(plan.searches,
              [&](Answer<W>&& answer) { current.step_aside([&] { take(std::move(answer)); }); });
  reader.conclude(conclusion);
}

#define GPUSSSP_INSTANTIATE(W)                                                       \
  template void read_forests(Searcher<W>&, const KeptArcs<W>*, bool, const Plan<W>&, \
                             const TakeAnswer<W>&, Conclusion<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
