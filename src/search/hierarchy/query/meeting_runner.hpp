#pragma once

#include <cstddef>
#include <span>

#include "device/runtime/arena.hpp"
#include "device/runtime/download.hpp"
#include "query/method.hpp"
#include "search/hierarchy/query/ascent.hpp"
#include "search/hierarchy/query/meeting.hpp"
#include "search/hierarchy/query/shortcuts.hpp"

namespace gpusssp::detail::gpu {

/// Pairs: sizes a batch, and takes it from its climbs to its distances.
template <class Key>
class MeetingRunner {
 public:
  MeetingRunner(Ascent<Key>& ascent, DeviceResources& device)
      : ascent_(&ascent), stream_(device.stream()), memory_(device.context()) {
    MeetingKernels<Key>::load();
  }

  [[nodiscard]] Met<Sum<Key>> meet(std::span<const Search> searches,
                                   const Bounds<Sum<Key>>& bounds) {
    const Levels<Key>& levels = ascent_->levels();
    searches = searches.first(batch_size(searches));
    const auto ascent = ascent_->ascend(
        searches, bounds, {.from_targets = true, .core_estimates = !levels.has_table});
    Pairs<Key> pairs{levels, ascent.climbs, ascent.searches, ascent.core_estimates, nullptr};
    pairs.keys = memory_.hold<Sum<Key>>(pairs.count());
    MeetingKernels<Key>::meet(pairs, stream_);

    Met<Sum<Key>> met{searches.size(), download(pairs.keys, pairs.count(), stream_)};
    for (Sum<Key>& key : met.keys) {
      key = key <= bounds.limit ? key : unreached<Key>;
    }
    return met;
  }

  void rest() { memory_.shrink_to(kept_scratch_bytes); }

 private:
  static constexpr std::size_t batch_bytes = std::size_t{128} << 20;

  [[nodiscard]] std::size_t batch_size(std::span<const Search> searches) const {
    std::size_t count = 0;
    for (std::size_t bytes = 0;
         count < searches.size() && bytes <= batch_bytes && suits_meeting(searches[count]);
         ++count) {
      bytes += ascent_->bytes_for(searches[count].sources.size() + searches[count].targets.size(),
                                  !ascent_->levels().has_table);
    }
    return count;
  }

  Ascent<Key>* ascent_;
  cudaStream_t stream_;
  Arena memory_;
};

}  // namespace gpusssp::detail::gpu
