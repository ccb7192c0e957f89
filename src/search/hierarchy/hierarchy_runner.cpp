#include "search/hierarchy/hierarchy_runner.hpp"

#include <algorithm>
#include <utility>

#include "device/kernel/metric.hpp"
#include "support/instantiate.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {

template <Weight W>
HierarchyRunner<W>::HierarchyRunner(Built<W> built, const GraphView<W>& graph,
                                    DeviceResources& device, const Tuning& tuning, unsigned blocks)
    : built_(std::move(built)),
      device_(&device),
      trees_(graph, device, tuning, blocks),
      start_memory_(device.context()) {}

template <Weight W>
Batch<W> HierarchyRunner<W>::solve_next(Method method, std::span<const Search> searches,
                                        const Request<W>& request) {
  const Stopwatch stopwatch;
  Batch<W> batch;
  if (method == Method::meeting) {
    batch = by_meeting(searches, request);
  } else if (may_derive_trees_ || !request.wants_tree()) {
    batch = by_descent(searches, request);
  }
  batch.solve_ms = stopwatch.elapsed_ms();
  return batch;
}

template <Weight W>
void HierarchyRunner<W>::rest() {
  built_.shortcuts->rest();
  met_ = {};
}

template <Weight W>
Bounds<Sum<W>> HierarchyRunner<W>::bounds_of(const Request<W>& request) {
  Bounds<Sum<W>> bounds{limit_of<W>(request.cutoff), nullptr, request.stop};
  if (const std::span starts = request.starting_costs; !starts.empty()) {
    bounds.start_of = [starts](std::size_t source) { return to_key(starts[source]); };
  }
  return bounds;
}

template <Weight W>
Batch<W> HierarchyRunner<W>::by_meeting(std::span<const Search> searches,
                                        const Request<W>& request) {
  met_ = built_.shortcuts->meet(searches, bounds_of(request));
  first_keys_.assign(1, 0);
  for (const Search& search : searches.first(met_.count)) {
    first_keys_.push_back(first_keys_.back() + search.targets.size());
  }
  const auto complete = [this](std::size_t index, Answer<W>& answer) {
    for (std::size_t key = first_keys_[index]; key < first_keys_[index + 1]; ++key) {
      answer.distances.push_back(static_cast<Distance<W>>(met_.keys[key]));
    }
  };
  return {.count = met_.count, .complete = complete, .is_on_host = true};
}

template <Weight W>
Batch<W> HierarchyRunner<W>::by_descent(std::span<const Search> searches,
                                        const Request<W>& request) {
  const std::size_t targets = searches.front().targets.size();
  const std::size_t workspace_bytes = request.wants_tree() ? trees_.layout().bytes : 0;
  // A distance is its own key, unless it is a float.
  descended_ = built_.shortcuts->descend(
      searches, bounds_of(request),
      {.distances = targets == 0,
       .keys = request.wants_tree() && (std::is_same_v<W, float> || targets > 0),
       .workspace_bytes = workspace_bytes});

  Batch<W> batch{.count = descended_.count};
  batch.rows.distances = {static_cast<const Distance<W>*>(descended_.distances), descended_.stride};
  batch.target_distances = static_cast<const Distance<W>*>(descended_.target_distances);
  if (request.wants_tree()) {
    may_derive_trees_ = derive_trees(searches.first(batch.count), request);
    if (!may_derive_trees_) {
      return {};
    }
    const auto rows = trees_.rows({descended_.workspaces, workspace_bytes}, {});
    batch.rows.predecessors = rows.predecessors;
    batch.rows.nearest_sources = rows.nearest_sources;
  }
  batch.complete = [this, targets, with_path = request.path](std::size_t index, Answer<W>& answer) {
    if (targets == 0) {
      const auto [reached, farthest, sum] = descended_.totals[index];
      answer.summary += {reached, static_cast<Distance<W>>(farthest), sum};
    }
    if (with_path) {
      answer.paths.vertices = trees_.fetch_path(index);
    }
  };
  return batch;
}

template <Weight W>
bool HierarchyRunner<W>::derive_trees(std::span<const Search> searches, const Request<W>& request) {
  const auto* keys = descended_.keys != nullptr ? descended_.keys
                                                : static_cast<const Sum<W>*>(descended_.distances);
  std::vector<TreeTask<W>> tasks;
  const std::size_t start_count = request.starting_costs.empty() ? 0 : count_sources(searches);
  auto* const starts = start_memory_.hold<Distance<W>>(start_count);
  copy_async(starts, request.starting_costs.data(), start_count, device_->stream());
  std::size_t first = 0;
  for (const Search& search : searches) {
    const std::size_t index = tasks.size();
    // Knowing the farthest key lets long rows be cut short. That of a real may be rounded.
    const bool knows_farthest = std::is_integral_v<W> && !request.path;
    tasks.push_back({.estimates = keys + (index * descended_.stride),
                     .sources = descended_.sources + first,
                     .starting_costs = start_count == 0 ? nullptr : starts + first,
                     .source_count = search.sources.size(),
                     .target = request.path ? search.targets.front() : no_vertex,
                     .farthest = knows_farthest
                                     ? static_cast<Distance<W>>(descended_.totals[index].max_key)
                                     : unreached<W>,
                     .workspace = descended_.workspaces + (index * trees_.layout().bytes)});
    first += search.sources.size();
  }
  const Turn turn(*device_, request.stop);
  return trees_.template derive<TreeMetric>(
      tasks.size(), [&](std::size_t index) { return tasks[index]; }, request.nearest_sources, turn);
}

#define GPUSSSP_INSTANTIATE(W) template class HierarchyRunner<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
