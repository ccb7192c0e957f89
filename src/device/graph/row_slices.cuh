#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "device/graph/device_csr.hpp"
#include "device/graph/tail_of_arc.cuh"
#include "device/kernel/launching.cuh"

namespace gpusssp::detail::gpu {

/// Leaves in `cuts[i]` the start of the row that holds arc `i * length`.
inline void find_cuts(const ArcIndex* offsets, Vertex vertex_count, ArcIndex length,
                      std::vector<ArcIndex>& cuts, const DeviceContext& device) {
  const auto found = device.allocator->allocate<ArcIndex>(cuts.size());
  ArcIndex* cut = found.get();
  for_each_on_device(cuts.size(), device.stream, [=] __device__(std::size_t i) {
    cut[i] = offsets[tail_of_arc(offsets, vertex_count, i * length)];
  });
  copy_async(cuts.data(), cut, cuts.size(), device.stream);
  synchronize(device.stream);
}

/// A graph's arcs, cut between rows about every `length`. A slice can be longer by a row.
class RowSlices {
 public:
  /// The offsets must be there; the arcs need not.
  template <Weight W>
  RowSlices(const DeviceCsr<W>& csr, ArcIndex length, const DeviceContext& device)
      : cuts_((csr.arc_count + length - 1) / length) {
    if (cuts_.size() > 1) {
      find_cuts(csr.offsets.get(), csr.vertex_count, length, cuts_, device);
    }
    cuts_.push_back(csr.arc_count);
    cuts_.erase(std::ranges::unique(cuts_).begin(), cuts_.end());
  }

  /// Calls `visit(first, end)` for each in turn.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t slice = 1; slice < cuts_.size(); ++slice) {
      visit(cuts_[slice - 1], cuts_[slice]);
    }
  }

  [[nodiscard]] ArcIndex longest() const {
    ArcIndex length = 0;
    for_each([&](ArcIndex first, ArcIndex end) { length = std::max(length, end - first); });
    return length;
  }

 private:
  std::vector<ArcIndex> cuts_;
};

}  // namespace gpusssp::detail::gpu
