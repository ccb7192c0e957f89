#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "engine/engine.hpp"
#include "gpu/runtime/device_memory.hpp"
#include "gpu/stepping/launch.hpp"

namespace gpusssp::detail::gpu {

/// The queries of one launch on their way to the device, and their small results on the way back.
template <Weight W>
class QueryBuffers {
 public:
  QueryBuffers(std::size_t max_queries, const DeviceContext& device)
      : device_(device),
        host_queries_(allocate_pinned<Query>(max_queries)),
        reports_(allocate_pinned<Report<W>>(max_queries)),
        queries_(device.allocator->allocate<Query>(max_queries)) {
    reserve(ids_, initial_capacity);
    reserve(target_distances_, initial_capacity);
  }

  /// Starts copying the searches' ids. The queries follow with `send`.
  void load(std::span<const Search> searches) {
    count_ = searches.size();
    std::size_t ids = 0;
    std::size_t results = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      ids += searches[i].sources.size();
      ids += shares_targets(searches, i) ? 0 : searches[i].targets.size();
      results += searches[i].targets.size();
    }
    reserve(ids_, ids);
    reserve(target_distances_, results);

    host_ids_.clear();
    const Vertex* targets = nullptr;
    results = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      const Search& search = searches[i];
      targets = shares_targets(searches, i) ? targets : append_ids(search.targets);
      queries()[i] = {append_ids(search.sources), targets, search.sources.size(),
                      search.targets.size(),      results, Query::Start::fresh};
      reports()[i] = {};
      results += search.targets.size();
    }
    host_target_distances_.resize(results);
    copy_async(ids_.array.get(), host_ids_.data(), host_ids_.size(), device_.stream);
  }

  /// Starts copying the queries as they now are, and points `launch` at them.
  void send(Launch<W>& launch) const {
    copy_async(queries_.get(), host_queries_.get(), count_, device_.stream);
    launch.queries = queries_.get();
    launch.reports = reports_.get();
    launch.query_count = static_cast<std::uint32_t>(count_);
    launch.target_distances = target_distances_.array.get();
  }

  /// Waits for the copy.
  void fetch_target_distances() {
    if (!host_target_distances_.empty()) {
      copy_async(host_target_distances_.data(), target_distances_.array.get(),
                 host_target_distances_.size(), device_.stream);
      synchronize(device_.stream);
    }
  }

  [[nodiscard]] std::span<Query> queries() const { return {host_queries_.get(), count_}; }
  /// The kernel writes these in place.
  [[nodiscard]] std::span<Report<W>> reports() const { return {reports_.get(), count_}; }
  [[nodiscard]] std::span<const Distance<W>> target_distances(std::size_t index) const {
    const Query& query = queries()[index];
    return std::span(host_target_distances_).subspan(query.first_result, query.target_count);
  }

 private:
  static constexpr std::size_t initial_capacity = 1 << 16;

  template <class T>
  struct Growing {
    DeviceArray<T> array;
    std::size_t capacity = 0;
  };

  /// The rows of a distance matrix all have the same targets.
  static bool shares_targets(std::span<const Search> searches, std::size_t i) {
    return i > 0 && searches[i].targets.data() == searches[i - 1].targets.data() &&
           searches[i].targets.size() == searches[i - 1].targets.size();
  }

  template <class T>
  void reserve(Growing<T>& buffer, std::size_t count) {
    if (count > buffer.capacity) {
      buffer = {};
      buffer = {device_.allocator->allocate<T>(count), count};
    }
  }

  /// Returns where they will be on the device.
  const Vertex* append_ids(std::span<const Vertex> ids) {
    const Vertex* place = ids_.array.get() + host_ids_.size();
    host_ids_.insert(host_ids_.end(), ids.begin(), ids.end());
    return place;
  }

  DeviceContext device_;
  std::size_t count_ = 0;
  PinnedArray<Query> host_queries_;
  PinnedArray<Report<W>> reports_;
  DeviceArray<Query> queries_;
  std::vector<Vertex> host_ids_;
  Growing<Vertex> ids_;
  std::vector<Distance<W>> host_target_distances_;
  Growing<Distance<W>> target_distances_;
};

}  // namespace gpusssp::detail::gpu
