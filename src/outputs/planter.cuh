#pragma once

// The four ways to a forest: whole trees, local trees, the hierarchy's steps, and single paths.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "outputs/errands.hpp"
#include "outputs/forest_rows.cuh"
#include "outputs/gpu_job.hpp"
#include "outputs/path_list.hpp"
#include "search/dispatcher.hpp"
#include "search/local/local_tiers.hpp"

namespace gpusssp::detail::gpu {

/// A forest, and what its searches found besides. It lasts until the next is made.
template <Weight W>
struct Planted {
  struct Found {
    Summary<W> summary{};
    Statistics statistics{};
    std::size_t row_count = 0;
    /// Another forest has to answer it.
    bool is_left = false;
  };

  Forest forest{};
  Distance<W>* distances = nullptr;
  /// For the first few of the searches; for none if this way does not suit them.
  std::vector<Found> found{};
};

template <Weight W>
void find_local_arcs(Forest forest, SearchedArcs<W> kept, cudaStream_t stream) {
  for_each_on_device(forest.size(), stream, [=] __device__(Node node) {
    const Node parent = forest.parent_of(node);
    forest.entering_arcs[node] =
        parent == no_node ? no_arc : kept.between(forest.vertex_of(parent), forest.vertex_of(node));
  });
}

/// For the first level of a `PathList`, which has `count` steps.
template <Weight W>
void find_path_arcs(Steps steps, Step count, SearchedArcs<W> kept, cudaStream_t stream) {
  for_each_on_device(count, stream, [=] __device__(Step arc) {
    steps.slots[arc] =
        arc + 1 == count ? no_arc : kept.between(steps.tail_of(arc), steps.tail_of(arc + 1));
  });
}

template <Weight W>
class Planter {
 public:
  /// Takes the passes' arrays for a forest of that size.
  using LayOut = std::function<void(Carver& carver, const Forest& size)>;

  Planter(const Job<W>& job, LayOut lay_out_passes)
      : job_(job),
        plan_(job.plan),
        device_(job.resources.spilling_context()),
        lay_out_passes_(std::move(lay_out_passes)),
        memory_(job.memory.arenas.lend()),
        target_memory_(job.memory.arenas.lend()) {}

  [[nodiscard]] Planted<W> whole_trees(const Errands<W>& all) {
    const Vertex vertex_count = plan_.network.vertex_count;
    const std::size_t budget = (device_.allocator->free_bytes() + memory_.bytes()) / 3;
    Errands<W> errands = all.first(std::max<std::size_t>(max_nodes / vertex_count, 1));
    const auto take_arrays = [&](Carver& carver) {
      return carve_trees(carver, errands.searches, vertex_count, false);
    };
    for (; errands.size() > 1; errands = errands.first(errands.size() / 2)) {
      Carver measure(nullptr);
      if (take_arrays(measure); measure.bytes() <= budget) {
        break;
      }
    }
    Planted<W> planted = memory_.carve(take_arrays);
    const Forest& forest = planted.forest;

    std::vector<Search> whole;
    for (const Search& search : errands.searches) {
      whole.push_back({search.sources, {}});
    }
    Request<W>& request = errands.request;
    request.distances = true;
    request.path = false;
    request.destination = {planted.distances, forest.predecessors, forest.roots};
    job_.searcher.run(whole, request, [&](const Answer<W>& answer) {
      planted.found.push_back({answer.summary, answer.statistics});
    });
    if (plan_.reads_arcs) {
      job_.arcs->find_entering(forest.predecessors, whole.size(), job_.reverse,
                               forest.entering_arcs);
    }
    list_rows(planted, errands.searches,
              plan_.has_targets()
                  ? TargetRows::upload(errands.searches, target_memory_, device_.stream)
                  : TargetRows());
    return planted;
  }

  /// Searches that reach more than `capacity` vertices are left.
  [[nodiscard]] Planted<W> local_trees(const Errands<W>& errands, std::uint32_t capacity) {
    LocalSearches<W>& local = job_.memory.local_searches;
    const DeviceZones& zones = job_.searcher.zones();
    const SearchesFromTwins<W> started(zones.host(), errands.searches, errands.request);
    const std::vector reports = local.search(job_.searcher.graph(), zones.twins(), started.searches,
                                             started.request, capacity);
    std::size_t fitted = 0;
    Vertex tree_size = 0;
    for (const LocalReport<W>& report : reports) {
      fitted += report.node_count > 0 ? 1 : 0;
      tree_size = std::max(tree_size, report.node_count);
    }
    if (!LocalTiers::pays(fitted, reports.size())) {
      return {};
    }
    const std::span searches = errands.searches.first(reports.size());
    Planted<W> planted = memory_.carve(
        [&](Carver& carver) { return carve_trees(carver, searches, tree_size, true); });
    planted.found.reserve(reports.size());
    for (const LocalReport<W>& report : reports) {
      planted.found.push_back({.summary = report.summary, .is_left = report.node_count == 0});
    }
    planted.forest.twins = zones.twins();
    local.plant(planted.forest, planted.distances);
    if (const std::optional kept = job_.searched_arcs()) {
      find_local_arcs(planted.forest, *kept, device_.stream);
    }
    list_rows(planted, searches, local.targets());
    return planted;
  }

  /// Searches whose ties the hierarchy cannot settle are left.
  [[nodiscard]] Planted<W> traced_ways(const Errands<W>& errands) {
    const DeviceZones& zones = job_.searcher.zones();
    const SearchesFromTwins<W> started(zones.host(), errands.searches, errands.request);
    const Traced<W> traced =
        job_.searcher.dispatcher().trace(started.searches, started.request, job_.searched_arcs());
    Planted<W> planted{traced.forest, traced.distances};
    planted.forest.twins = zones.twins();
    for (std::size_t search = 0; search < traced.doubts.size(); ++search) {
      planted.found.push_back({.row_count = errands.searches[search].targets.size(),
                               .is_left = traced.doubts[search] != 0});
    }
    static_cast<void>(memory_.carve([&](Carver& carver) {
      lay_out_passes_(carver, planted.forest);
      return 0;
    }));
    return planted;
  }

  /// Searches for each target's own path, and calls `take(planted)` until all are answered.
  template <class Take>
  void single_paths(const Errands<W>& errands, const Take& take) {
    ErrandList<W> singles;
    for (Errands<W> rest = errands; rest.size() > 0; rest.pass(1)) {
      for (const Vertex& target : rest.searches.front().targets) {
        singles.add({rest.searches.front().sources, {&target, 1}}, 0, rest.request.starting_costs);
      }
    }
    Errands<W> each = singles.with(errands.request);
    each.request.predecessors = each.request.nearest_sources = false;
    each.request.path = true;
    std::span searches = errands.searches;
    PathList<W> paths;
    std::vector<typename Planted<W>::Found> found(1);
    job_.searcher.run(each.searches, each.request, [&](const Answer<W>& answer) {
      paths.add(answer);
      found.back().statistics += answer.statistics;
      if (++found.back().row_count < searches.front().targets.size()) {
        return;
      }
      searches = searches.subspan(1);
      if (searches.empty() || paths.halves.size() >= usual_path_arcs) {
        paths.join();
        Planted<W> planted = upload(paths);
        planted.found = std::exchange(found, {});
        take(planted);
        paths = {};
      }
      found.emplace_back();
    });
  }

 private:
  /// Enough to keep the GPU busy, and few enough for a `Node` to number them.
  static constexpr std::size_t max_nodes = std::size_t{1} << 29;
  static constexpr std::size_t usual_path_arcs = std::size_t{1} << 22;

  Planted<W> carve_trees(Carver& carver, std::span<const Search> searches, Vertex tree_size,
                         bool is_local) {
    const auto take = [&]<class T>(T*& array, bool is_needed, std::size_t count) {
      array = is_needed ? carver.take<T>(count) : nullptr;
    };
    const Request<W>& request = plan_.request;
    Planted<W> planted{{.tree_count = searches.size(), .tree_size = tree_size}};
    Forest& forest = planted.forest;
    const std::size_t nodes = forest.size();
    forest.row_count = plan_.has_targets() ? count_targets(searches) : nodes;
    take(planted.distances, true, nodes);
    take(forest.vertices, is_local, nodes);
    take(forest.predecessors, is_local ? request.wants_tree() : request.predecessors, nodes);
    take(forest.roots, request.nearest_sources && !is_local, nodes);
    take(forest.entering_arcs, plan_.reads_arcs, nodes);
    take(forest.rows, plan_.reads_rows, forest.row_count);
    take(ranks_, plan_.query.reached_only, nodes + 1);
    lay_out_passes_(carver, forest);
    return planted;
  }

  void list_rows(Planted<W>& planted, std::span<const Search> searches, const TargetRows& targets) {
    Forest& forest = planted.forest;
    forest.row_count = 0;
    for (std::size_t tree = 0; tree < searches.size(); ++tree) {
      auto& found = planted.found[tree];
      const std::size_t vertices =
          plan_.query.reached_only ? found.summary.reached : plan_.network.vertex_count;
      found.row_count = plan_.has_targets() ? searches[tree].targets.size() : vertices;
      forest.row_count += found.row_count;
    }
    if (!plan_.reads_rows) {
      return;
    }
    if (plan_.has_targets()) {
      list_target_nodes(forest, planted.distances, targets, device_.stream);
    } else if (plan_.query.reached_only) {
      list_reached_nodes(forest, planted.distances, ranks_, job_.memory.prefix_sums,
                         device_.stream);
    } else {
      list_all_nodes(forest, planted.distances, device_.stream);
    }
  }

  Planted<W> upload(const PathList<W>& paths) {
    const std::optional kept = job_.searched_arcs();
    Planted<W> planted{{.tree_count = 1,
                        .tree_size = static_cast<Vertex>(paths.vertices.size()),
                        .steps = {Steps::next_serial(), paths.level_begins},
                        .row_count = paths.rows.size()}};
    Forest& forest = planted.forest;
    const auto for_each_array = [&](const auto& visit) {
      visit(forest.vertices, paths.vertices);
      visit(forest.predecessors, paths.predecessors);
      visit(forest.roots, paths.roots);
      visit(planted.distances, paths.distances);
      visit(forest.entering_steps, paths.entering);
      visit(forest.rows, paths.rows);
      visit(forest.steps.halves, paths.halves);
      visit(forest.steps.lengths, paths.lengths);
    };
    forest.steps.slots = memory_.carve([&](Carver& carver) {
      for_each_array([&]<class T>(T*& array, const std::vector<T>& given) {
        array = carver.take<T>(given.size());
      });
      lay_out_passes_(carver, forest);
      return kept ? carver.take<ArcIndex>(paths.halves.size()) : nullptr;
    });
    for_each_array([&]<class T>(T* array, const std::vector<T>& given) {
      copy_async(array, given.data(), given.size(), device_.stream);
    });
    if (kept && !paths.halves.empty()) {
      find_path_arcs(forest.steps, paths.level_begins[1], *kept, device_.stream);
    }
    return planted;
  }

  const Job<W>& job_;
  const Plan<W>& plan_;
  DeviceContext device_;
  LayOut lay_out_passes_;
  Arena& memory_;
  Arena& target_memory_;
  std::uint64_t* ranks_ = nullptr;
};

}  // namespace gpusssp::detail::gpu
