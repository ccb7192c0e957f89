#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "device/runtime/arena.hpp"
#include "device/runtime/download.hpp"
#include "query/method.hpp"
#include "search/hierarchy/query/ascent.hpp"
#include "search/hierarchy/query/meeting.hpp"
#include "search/hierarchy/query/shortcuts.hpp"

namespace gpusssp::detail::gpu {

/// Pairs and routes: sizes a batch, and takes it from its climbs to its distances and paths.
template <class Key>
class MeetingRunner {
 public:
  MeetingRunner(Ascent<Key>& ascent, DeviceResources& device)
      : ascent_(&ascent), device_(&device), stream_(device.stream()), memory_(device.context()) {
    MeetingKernels<Key>::load();
  }

  [[nodiscard]] Met<Sum<Key>> meet(std::span<const Search> searches, bool with_paths,
                                   Sum<Key> limit, const std::stop_token& stop) {
    const Levels<Key>& levels = ascent_->levels();
    const bool core_estimates = with_paths || !levels.has_table;
    searches = searches.first(batch_size(searches, with_paths, core_estimates));
    const auto ascent = ascent_->ascend(searches, {true, core_estimates, limit, stop});

    Pairs<Key> pairs{levels, ascent.climbs, ascent.searches + ascent.climbs.forward_count,
                     ascent.core_estimates, nullptr};
    const std::size_t paths = with_paths ? searches.size() : 0;
    const std::size_t nodes_each =
        std::min<std::size_t>(levels.vertex_count, max_nodes / searches.size());
    PathHead* heads = nullptr;
    const Rows<PathNode> nodes = memory_.carve([&](Carver& carver) {
      pairs.meetings = carver.take<Meeting<Key>>(pairs.count());
      heads = carver.take<PathHead>(paths);
      return Rows<PathNode>{carver.take<PathNode>(paths * nodes_each), nodes_each};
    });
    MeetingKernels<Key>::meet(pairs, stream_);
    if (with_paths) {
      MeetingKernels<Key>::unpack(pairs, heads, nodes, stream_);
    }

    Met<Sum<Key>> met{.count = searches.size()};
    for (const Meeting<Key>& meeting : download(pairs.meetings, pairs.count(), stream_)) {
      met.keys.push_back(meeting.key <= limit ? meeting.key : unreached<Key>);
    }
    if (with_paths) {
      fetch_paths(download(heads, paths, stream_), nodes, met);
    }
    return met;
  }

  void rest() { memory_.shrink_to(kept_scratch_bytes); }

 private:
  static constexpr std::size_t batch_bytes = std::size_t{128} << 20;
  static constexpr std::size_t max_nodes = std::size_t{1} << 22;
  /// This leaves each path 16,384 vertices or more.
  static constexpr std::size_t max_paths = 256;

  [[nodiscard]] std::size_t batch_size(std::span<const Search> searches, bool with_paths,
                                       bool core_estimates) const {
    std::size_t count = 0;
    std::size_t bytes = 0;
    for (const Search& search :
         searches.first(std::min(searches.size(), with_paths ? max_paths : searches.size()))) {
      if (bytes > batch_bytes || search.sources.size() > 1 ||
          search.targets.size() > max_met_targets) {
        break;
      }
      bytes += ascent_->bytes_for(1 + search.targets.size(), core_estimates);
      ++count;
    }
    return count;
  }

  void fetch_paths(const std::vector<PathHead>& heads, Rows<PathNode> nodes,
                   Met<Sum<Key>>& met) const {
    // One copy of as much of each list as the longest has.
    std::size_t longest = 0;
    for (const PathHead& head : heads) {
      longest = std::max<std::size_t>(longest, head.failed ? 0 : head.length);
    }
    Download<PathNode> lists({nodes.first, nodes.stride}, longest, heads.size(), *device_);
    std::vector<PathNode> list;
    for (const PathHead& head : heads) {
      list.clear();
      lists.append_to(list, longest);
      const std::size_t index = met.paths.size();
      const bool reached = met.keys[index] != unreached<Key>;
      if (reached && head.failed) {
        break;
      }
      std::vector<Vertex>& path = met.paths.emplace_back();
      if (reached) {
        path.reserve(head.length);
        for (std::uint32_t node = head.first; node != PathNode::last; node = list[node].next) {
          path.push_back(list[node].vertex);
        }
      }
    }
    met.count = met.paths.size();
  }

  Ascent<Key>* ascent_;
  DeviceResources* device_;
  cudaStream_t stream_;
  Arena memory_;
};

}  // namespace gpusssp::detail::gpu
