#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "device/runtime/arena.hpp"
#include "device/runtime/device_memory.hpp"
#include "query/request.hpp"
#include "search/stepping/launch.hpp"

namespace gpusssp::detail::gpu {

/// The tasks of one launch on their way to the device, and their small results on the way back.
template <Weight W>
class TaskBuffers {
 public:
  TaskBuffers(std::size_t max_tasks, const DeviceContext& device)
      : stream_(device.stream),
        host_tasks_(allocate_pinned<SearchTask>(max_tasks)),
        reports_(allocate_pinned<Report<W>>(max_tasks)),
        tasks_(device.allocator->allocate<SearchTask>(max_tasks)),
        arena_(device) {
    static_cast<void>(arena_.hold<std::byte>(kept_bytes));
  }

  /// Starts copying the searches' ids, and their sources' distances if there are any. The tasks
  /// follow with `send`.
  void load(std::span<const Search> searches, std::span<const Distance<W>> starting_costs) {
    count_ = searches.size();
    std::size_t ids = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      ids += searches[i].sources.size();
      ids += i > 0 && share_targets(searches[i], searches[i - 1]) ? 0 : searches[i].targets.size();
    }
    arrays_ = arena_.carve([&](Carver& carver) {
      return Arrays{
          carver.take<Vertex>(ids), carver.take<Distance<W>>(count_targets(searches)),
          starting_costs.empty() ? nullptr : carver.take<Distance<W>>(starting_costs.size())};
    });
    lay_out_tasks(searches);
    copy_async(arrays_.ids, host_ids_.data(), host_ids_.size(), stream_);
    copy_async(arrays_.starting_costs, starting_costs.data(), starting_costs.size(), stream_);
  }

  /// Starts copying the tasks as they now are, and points `launch` at them.
  void send(Launch<W>& launch) const {
    copy_async(tasks_.get(), host_tasks_.get(), count_, stream_);
    launch.tasks = tasks_.get();
    launch.reports = reports_.get();
    launch.task_count = static_cast<std::uint32_t>(count_);
    launch.starting_costs = arrays_.starting_costs;
    launch.target_distances = arrays_.target_distances;
  }

  /// Gives back what a large matrix took, on both sides.
  void shrink() {
    if (arena_.bytes() > kept_bytes) {
      arena_.shrink_to(kept_bytes);
      host_ids_ = std::vector<Vertex>();
    }
  }

  [[nodiscard]] std::span<SearchTask> tasks() const { return {host_tasks_.get(), count_}; }
  /// The kernel writes these in place.
  [[nodiscard]] std::span<Report<W>> reports() const { return {reports_.get(), count_}; }
  /// In device memory; null if there are none.
  [[nodiscard]] const Distance<W>* starting_costs(std::size_t index) const {
    const Distance<W>* all = arrays_.starting_costs;
    return all == nullptr ? nullptr : all + tasks()[index].first_source;
  }
  /// In device memory, for all tasks end to end.
  [[nodiscard]] const Distance<W>* target_distances() const { return arrays_.target_distances; }

 private:
  static constexpr std::size_t kept_bytes = 1 << 20;

  struct Arrays {
    Vertex* ids = nullptr;
    Distance<W>* target_distances = nullptr;
    Distance<W>* starting_costs = nullptr;
  };

  void lay_out_tasks(std::span<const Search> searches) {
    host_ids_.clear();
    SearchTask task{};
    for (std::size_t i = 0; i < count_; ++i) {
      const Search& search = searches[i];
      const bool shared = i > 0 && share_targets(search, searches[i - 1]);
      task = {.sources = append_ids(search.sources),
              .targets = shared ? task.targets : append_ids(search.targets),
              .first_source = task.first_source + task.source_count,
              .source_count = search.sources.size(),
              .target_count = search.targets.size(),
              .first_result = task.first_result + task.target_count,
              .start = SearchTask::Start::fresh};
      tasks()[i] = task;
      reports()[i] = {};
    }
  }

  /// Returns where they will be on the device.
  const Vertex* append_ids(std::span<const Vertex> ids) {
    const Vertex* place = arrays_.ids + host_ids_.size();
    host_ids_.insert(host_ids_.end(), ids.begin(), ids.end());
    return place;
  }

  cudaStream_t stream_;
  std::size_t count_ = 0;
  PinnedArray<SearchTask> host_tasks_;
  PinnedArray<Report<W>> reports_;
  DeviceArray<SearchTask> tasks_;
  Arena arena_;
  Arrays arrays_;
  std::vector<Vertex> host_ids_;
};

}  // namespace gpusssp::detail::gpu
