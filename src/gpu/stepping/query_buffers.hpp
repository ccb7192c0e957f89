#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/engine.hpp"
#include "gpu/runtime/arena.hpp"
#include "gpu/runtime/device_memory.hpp"
#include "gpu/stepping/launch.hpp"

namespace gpusssp::detail::gpu {

/// The queries of one launch on their way to the device, and their small results on the way back.
template <Weight W>
class QueryBuffers {
 public:
  QueryBuffers(std::size_t max_queries, const DeviceContext& device)
      : stream_(device.stream),
        host_queries_(allocate_pinned<Query>(max_queries)),
        reports_(allocate_pinned<Report<W>>(max_queries)),
        queries_(device.allocator->allocate<Query>(max_queries)),
        arena_(device) {
    static_cast<void>(arena_.hold<std::byte>(kept_bytes));
  }

  /// Starts copying the searches' ids, and their sources' distances if there are any. The queries
  /// follow with `send`.
  void load(std::span<const Search> searches, std::span<const Distance<W>> source_distances) {
    count_ = searches.size();
    std::size_t ids = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      ids += searches[i].sources.size();
      ids += i > 0 && share_targets(searches[i], searches[i - 1]) ? 0 : searches[i].targets.size();
    }
    arrays_ = arena_.carve([&](Carver& carver) {
      return Arrays{
          carver.take<Vertex>(ids), carver.take<Distance<W>>(count_targets(searches)),
          source_distances.empty() ? nullptr : carver.take<Distance<W>>(source_distances.size())};
    });
    lay_out_queries(searches);
    copy_async(arrays_.ids, host_ids_.data(), host_ids_.size(), stream_);
    copy_async(arrays_.source_distances, source_distances.data(), source_distances.size(), stream_);
  }

  /// Starts copying the queries as they now are, and points `launch` at them.
  void send(Launch<W>& launch) const {
    copy_async(queries_.get(), host_queries_.get(), count_, stream_);
    launch.queries = queries_.get();
    launch.reports = reports_.get();
    launch.query_count = static_cast<std::uint32_t>(count_);
    launch.source_distances = arrays_.source_distances;
    launch.target_distances = arrays_.target_distances;
  }

  /// Gives back what a large matrix took, on both sides.
  void shrink() {
    if (arena_.bytes() > kept_bytes) {
      arena_.shrink_to(kept_bytes);
      host_ids_ = std::vector<Vertex>();
    }
  }

  [[nodiscard]] std::span<Query> queries() const { return {host_queries_.get(), count_}; }
  /// The kernel writes these in place.
  [[nodiscard]] std::span<Report<W>> reports() const { return {reports_.get(), count_}; }
  /// In device memory; null if there are none.
  [[nodiscard]] const Distance<W>* source_distances(std::size_t index) const {
    const Distance<W>* all = arrays_.source_distances;
    return all == nullptr ? nullptr : all + queries()[index].first_source;
  }
  /// In device memory, for all queries end to end.
  [[nodiscard]] const Distance<W>* target_distances() const { return arrays_.target_distances; }

 private:
  static constexpr std::size_t kept_bytes = 1 << 20;

  struct Arrays {
    Vertex* ids = nullptr;
    Distance<W>* target_distances = nullptr;
    Distance<W>* source_distances = nullptr;
  };

  void lay_out_queries(std::span<const Search> searches) {
    host_ids_.clear();
    Query query{};
    for (std::size_t i = 0; i < count_; ++i) {
      const Search& search = searches[i];
      const bool shared = i > 0 && share_targets(search, searches[i - 1]);
      query = {.sources = append_ids(search.sources),
               .targets = shared ? query.targets : append_ids(search.targets),
               .first_source = query.first_source + query.source_count,
               .source_count = search.sources.size(),
               .target_count = search.targets.size(),
               .first_result = query.first_result + query.target_count,
               .start = Query::Start::fresh};
      queries()[i] = query;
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
  PinnedArray<Query> host_queries_;
  PinnedArray<Report<W>> reports_;
  DeviceArray<Query> queries_;
  Arena arena_;
  Arrays arrays_;
  std::vector<Vertex> host_ids_;
};

}  // namespace gpusssp::detail::gpu
