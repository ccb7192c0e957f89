#include "search/hierarchy/hierarchy_runner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "device/kernel/metric.hpp"
#include "search/hierarchy/build/first_links.hpp"
#include "support/instantiate.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {

template <Weight W>
HierarchyRunner<W>::HierarchyRunner(Built built, const GraphView<W>& graph, DeviceResources& device,
                                    const Tuning& tuning, unsigned blocks)
    : built_(std::move(built)), graph_(graph), device_(&device), tuning_(tuning), blocks_(blocks) {}

template <Weight W>
Batch<W> HierarchyRunner<W>::solve_next(Method method, std::span<const Search> searches,
                                        const Request<W>& request) {
  const Stopwatch stopwatch;
  Batch<W> batch;
  if (method == Method::meeting) {
    batch = by_meeting(searches, request);
    if (batch.count == 0 && searches.size() > 1) {
      searches = searches.first(1);  // Alone it has room for a longer path.
      batch = by_meeting(searches, request);
    }
    failed_paths_ = batch.count == 0 ? failed_paths_ + 1 : 0;
  }
  if (batch.count == 0) {
    batch = by_descent(searches, request);
  }
  batch.solve_ms = stopwatch.elapsed_ms();
  return batch;
}

template <Weight W>
void HierarchyRunner<W>::rest() {
  built_.shortcuts->rest();
  failed_paths_ = 0;
  met_ = {};
}

template <Weight W>
Batch<W> HierarchyRunner<W>::by_meeting(std::span<const Search> searches,
                                        const Request<W>& request) {
  met_ = built_.shortcuts->meet(searches, request.path, built_.scale.limit_of<W>(request.cutoff),
                                request.stop);
  first_keys_.assign(1, 0);
  for (const Search& search : searches.first(met_.count)) {
    first_keys_.push_back(first_keys_.back() + search.targets.size());
  }
  const auto complete = [this](std::size_t index, Answer<W>& answer) {
    for (std::size_t key = first_keys_[index]; key < first_keys_[index + 1]; ++key) {
      answer.distances.push_back(built_.scale.to_distance<W>(met_.keys[key]));
    }
    if (!met_.paths.empty()) {
      answer.paths.vertices = std::move(met_.paths[index]);
    }
  };
  return {.count = met_.count, .complete = complete};
}

template <Weight W>
Batch<W> HierarchyRunner<W>::by_descent(std::span<const Search> searches,
                                        const Request<W>& request) {
  const std::size_t targets = searches.front().targets.size();
  const std::size_t workspace_bytes = request.wants_tree() ? tree_deriver().layout().bytes : 0;
  // An integer distance is its own key.
  descended_ = built_.shortcuts->descend(
      searches, {.limit = built_.scale.limit_of<W>(request.cutoff),
                 .distances = targets == 0,
                 .keys = request.wants_tree() && (std::is_floating_point_v<W> || targets > 0),
                 .workspace_bytes = workspace_bytes,
                 .stop = request.stop});

  Batch<W> batch{.count = descended_.count};
  batch.rows.distances = {static_cast<const Distance<W>*>(descended_.distances), descended_.stride};
  batch.target_distances = static_cast<const Distance<W>*>(descended_.target_distances);
  if (request.wants_tree()) {
    derive_trees(searches.first(batch.count), request);
    const auto rows = tree_deriver().rows({descended_.workspaces, workspace_bytes}, {});
    batch.rows.predecessors = rows.predecessors;
    batch.rows.nearest_sources = rows.nearest_sources;
  }
  batch.complete = [this, targets, with_path = request.path](std::size_t index, Answer<W>& answer) {
    if (targets == 0) {
      answer.summary += summary_of(descended_.totals[index]);
    }
    if (with_path) {
      answer.paths.vertices = tree_deriver().fetch_path(index);
    }
  };
  return batch;
}

template <Weight W>
auto HierarchyRunner<W>::tree_deriver() -> TreeDeriver<TreeWeight>& {
  if (trees_) {
    return *trees_;
  }
  if constexpr (std::is_integral_v<W>) {
    return trees_.emplace(graph_, *device_, tuning_, blocks_);
  } else {
    keyed_arcs_ =
        device_->context().allocator->allocate<PackedArc<std::uint64_t>>(graph_.arc_count);
    convert_arcs(graph_, built_.scale, keyed_arcs_.get(), device_->stream());
    GraphView<std::uint64_t> keyed{};
    keyed.vertex_count = graph_.vertex_count;
    keyed.arc_count = graph_.arc_count;
    keyed.out = {graph_.out.offsets, keyed_arcs_.get()};
    keyed.light = {graph_.out.offsets, 0};
    return trees_.emplace(keyed, *device_, tuning_, blocks_);
  }
}

template <Weight W>
void HierarchyRunner<W>::derive_trees(std::span<const Search> searches, const Request<W>& request) {
  TreeDeriver<TreeWeight>& trees = tree_deriver();
  const auto* keys = descended_.keys != nullptr
                         ? descended_.keys
                         : static_cast<const std::uint64_t*>(descended_.distances);
  std::vector<TreeTask<TreeWeight>> tasks;
  const Vertex* sources = descended_.sources;
  for (const Search& search : searches) {
    const std::size_t index = tasks.size();
    // Knowing the farthest key lets long rows be cut short. That of a real may be rounded.
    const bool knows_farthest = std::is_integral_v<W> && !request.path;
    tasks.push_back({.estimates = keys + (index * descended_.stride),
                     .sources = sources,
                     .source_count = search.sources.size(),
                     .target = request.path ? search.targets.front() : no_vertex,
                     .farthest = knows_farthest ? descended_.totals[index].max_key : no_key,
                     .workspace = descended_.workspaces + (index * trees.layout().bytes)});
    sources += search.sources.size();
  }
  const Turn turn(*device_, request.stop);
  trees.template derive<Metric<TreeWeight, std::uint64_t>>(
      tasks.size(), [&](std::size_t index) { return tasks[index]; }, request.nearest_sources, turn);
}

template <Weight W>
Summary<W> HierarchyRunner<W>::summary_of(const KeyTotals& totals) const {
  Summary<W> summary{.reached = totals.reached,
                     .max_distance = built_.scale.to_distance<W>(totals.max_key)};
  if constexpr (std::is_integral_v<W>) {
    summary.checksum = (totals.sum_of_high_halves << 32) + totals.sum_of_low_halves;
  } else {
    summary.checksum = std::ldexp(std::ldexp(static_cast<double>(totals.sum_of_high_halves), 32) +
                                      static_cast<double>(totals.sum_of_low_halves),
                                  built_.scale.exponent);
  }
  return summary;
}

#define GPUSSSP_INSTANTIATE(W) template class HierarchyRunner<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
