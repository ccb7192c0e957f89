#pragma once

// The ways to some targets, as steps of the hierarchy. Whatever is made of paths is made of those:
// sums, loads, and the paths themselves. They are the paths of a whole tree, at the cost of a
// descent to the targets alone.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "device/runtime/arena.hpp"
#include "search/hierarchy/query/ascent.hpp"
#include "search/hierarchy/query/descent.hpp"
#include "search/hierarchy/query/shortcuts.hpp"
#include "search/hierarchy/trace/ties.hpp"
#include "search/target_rows.hpp"

namespace gpusssp::detail::gpu {

template <class Key, Weight W>
class Tracer {
 public:
  Tracer(Ascent<Key>& ascent, const GraphView<W>& graph, DeviceResources& device,
         const Tuning& tuning)
      : ascent_(&ascent),
        graph_(graph),
        device_(&device),
        tuning_(tuning),
        step_memory_(device.context()),
        target_memory_(device.context()),
        selection_memory_(device.context()),
        memory_(device.context()) {}

  [[nodiscard]] Traced<W> trace(std::span<const Search> searches, const Bounds<Sum<W>>& bounds,
                                const TraceRequest<W>& request);

  void rest();

 private:
  void prepare_steps(const TraceRequest<W>& request);
  [[nodiscard]] bool has_room_for(std::size_t nodes) const;
  [[nodiscard]] std::size_t batch_size(std::span<const Search> searches) const;
  [[nodiscard]] Selection select(const TargetRows& targets, const Climbs<Key>& climbs,
                                 const std::stop_token& stop);

  Ascent<Key>* ascent_;
  GraphView<W> graph_;
  DeviceResources* device_;
  Tuning tuning_;

  /// Made when they are first needed.
  Ties<Key> ties_{};
  std::vector<Step> level_begins_;
  Arena step_memory_;
  DeviceArray<ArcIndex> slots_;

  /// How many vertices the last batch of this run selected.
  std::size_t selected_ = 0;
  Arena target_memory_;
  Arena selection_memory_;
  Arena memory_;
};

}  // namespace gpusssp::detail::gpu
