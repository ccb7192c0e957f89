#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "device/runtime/arena.hpp"
#include "query/request.hpp"

namespace gpusssp::detail::gpu {

/// The targets of some searches, a row for each, as kernels see them.
struct TargetRows {
  /// Where a search's rows begin, and its targets, which those of a matrix share.
  struct Start {
    std::size_t row;
    std::size_t target;
  };

  std::size_t search_count = 0;
  std::size_t row_count = 0;
  std::size_t target_count = 0;
  /// One more than there are searches.
  Start* starts = nullptr;
  Vertex* targets = nullptr;

  /// It waits for the stream.
  [[nodiscard]] static TargetRows upload(std::span<const Search> searches, Arena& memory,
                                         cudaStream_t stream) {
    std::vector<Start> starts;
    std::vector<Vertex> targets;
    std::size_t rows = 0;
    for (std::size_t index = 0; index < searches.size(); ++index) {
      const std::span own = searches[index].targets;
      if (index == 0 || !share_targets(searches[index], searches[index - 1])) {
        targets.insert(targets.end(), own.begin(), own.end());
      }
      starts.push_back({rows, targets.size() - own.size()});
      rows += own.size();
    }
    starts.push_back({rows, 0});
    const TargetRows uploaded = memory.carve([&](Carver& carver) {
      return TargetRows{searches.size(), rows, targets.size(), carver.take<Start>(starts.size()),
                        carver.take<Vertex>(targets.size())};
    });
    copy_async(uploaded.starts, starts.data(), starts.size(), stream);
    copy_async(uploaded.targets, targets.data(), targets.size(), stream);
    synchronize(stream);
    return uploaded;
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE std::size_t search_of(std::size_t row) const {
    return collective::partition_point(
        0, search_count, [&](std::size_t search) { return starts[search + 1].row <= row; });
  }
  [[nodiscard]] GPUSSSP_HOST_DEVICE Vertex target_of(std::size_t search, std::size_t row) const {
    return targets[starts[search].target + row - starts[search].row];
  }
};

}  // namespace gpusssp::detail::gpu
