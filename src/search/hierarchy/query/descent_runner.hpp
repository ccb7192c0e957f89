#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "device/runtime/arena.hpp"
#include "search/hierarchy/query/ascent.hpp"
#include "search/hierarchy/query/descent.hpp"
#include "search/hierarchy/query/shortcuts.hpp"

namespace gpusssp::detail::gpu {

/// Trees and matrices: sizes a batch, and takes it from its climbs to its distances.
template <class Key>
class DescentRunner {
 public:
  DescentRunner(Ascent<Key>& ascent, bool as_floats, DeviceResources& device, const Tuning& tuning)
      : ascent_(&ascent),
        as_floats_(as_floats),
        device_(&device),
        tuning_(tuning),
        target_memory_(device.context()),
        selection_memory_(device.context()),
        memory_(device.context()) {
    DescentKernels<Key>::load(as_floats);
  }

  [[nodiscard]] Descended<Sum<Key>> descend(std::span<const Search> searches,
                                            const Bounds<Sum<Key>>& bounds,
                                            const DescentRequest& request) {
    const bool whole = request.distances || request.keys;
    aim(searches.front(), whole, bounds.stop);
    searches = searches.first(batch_size(searches, request));
    const auto ascent = ascent_->ascend(searches, bounds, {});
    const Arrays arrays =
        memory_.carve([&](Carver& carver) { return carve(carver, searches.size(), request); });
    Descended<Sum<Key>> result = arrays.result;
    result.sources = ascent.climbs.starts;

    const Turn turn(*device_, bounds.stop);
    cudaStream_t stream = device_->stream();
    const Descent<Key> descent{
        ascent_->levels(),     selection_,     ascent.climbs, ascent.searches,
        ascent.core_estimates, arrays.columns, arrays.seeded};
    DescentKernels<Key>::descend(descent, tuning_, stream);
    const auto gather = [&](const Gather<Sum<Key>>& what) {
      if (what.distances != nullptr) {
        DescentKernels<Key>::gather(descent, what, stream);
      }
    };
    const std::size_t targets = aimed_at_.targets.size();
    const Vertex vertices = ascent_->levels().vertex_count;
    result.totals.resize(request.distances ? searches.size() : 0);
    fill_bytes_async(arrays.totals, 0, searches.size(), stream);
    gather({nullptr, vertices, result.stride, bounds.limit, as_floats_, result.distances,
            arrays.totals, arrays.block_sums});
    gather({nullptr, vertices, result.stride, bounds.limit, false, result.keys});
    gather({targets_, targets, targets, bounds.limit, as_floats_, result.target_distances});
    copy_async(result.totals.data(), arrays.totals, result.totals.size(), stream);
    synchronize(stream);
    return result;
  }

  void rest() {
    is_aimed_ = false;
    // One tree takes an estimate and a distance for each vertex, and with predecessors 23 bytes
    // more.
    const std::size_t one_tree = std::size_t{48} * ascent_->levels().vertex_count;
    memory_.rest(one_tree + kept_scratch_bytes);
    target_memory_.shrink_to(kept_scratch_bytes);
    selection_memory_.rest(kept_scratch_bytes);
  }

 private:
  /// From this width on, reading the arcs costs little beside the estimates.
  static constexpr std::size_t full_width = 64;
  /// Searching a core, and deriving small trees, want a search for each SM.
  static constexpr std::size_t blocks_width = 128;
  static constexpr std::size_t max_width = 1024;
  /// Small graphs go wider, as far as this, to share the cost of the barriers.
  static constexpr std::size_t modest_bytes = std::size_t{256} << 20;
  static constexpr std::size_t max_climbs = 8192;

  struct Arrays {
    Columns<Key> columns;
    std::uint32_t* seeded;
    KeyTotals<Sum<Key>>* totals;
    double* block_sums;
    Descended<Sum<Key>> result;
  };

  /// Uploads the targets and selects what they need, unless the batch before did.
  void aim(const Search& search, bool whole, const std::stop_token& stop) {
    if (is_aimed_ && share_targets(search, aimed_at_) && whole == (selection_.places == nullptr)) {
      return;
    }
    is_aimed_ = false;
    const Levels<Key>& levels = ascent_->levels();
    selection_ = {levels.vertex_count, levels.core_begin, levels.level_begins};
    targets_ = target_memory_.hold<Vertex>(search.targets.size());
    copy_async(targets_, search.targets.data(), search.targets.size(), device_->stream());
    if (!whole) {
      const Turn turn(*device_, stop);
      selection_ = DescentKernels<Key>::select(levels, {targets_, search.targets.size()},
                                               selection_memory_, tuning_, device_->stream());
    }
    aimed_at_ = search;
    is_aimed_ = true;
  }

  [[nodiscard]] std::size_t batch_size(std::span<const Search> searches,
                                       const DescentRequest& request) const {
    Carver one(nullptr);
    static_cast<void>(carve(one, 1, request));
    const std::size_t each = one.bytes() + ascent_->bytes_for(1, true);
    const bool takes_blocks =
        !ascent_->levels().has_table ||
        (request.workspace_bytes > 0 && request.workspace_bytes < modest_bytes / 8);
    const std::size_t least = takes_blocks ? blocks_width : full_width;
    std::size_t width = std::clamp(std::bit_floor(modest_bytes / each), least, max_width);
    if (std::min(width, searches.size()) * one.bytes() > std::max(memory_.bytes(), one.bytes())) {
      const std::size_t room = (device_->context().allocator->free_bytes() + memory_.bytes()) / 2;
      width = std::clamp<std::size_t>(std::bit_floor(room / each), 1, width);
    }

    std::size_t count = 1;
    std::size_t climbs = searches.front().sources.size();
    while (count < std::min(width, searches.size()) &&
           share_targets(searches[count], searches.front()) &&
           (climbs += searches[count].sources.size()) <= max_climbs) {
      ++count;
    }
    return count;
  }

  [[nodiscard]] Arrays carve(Carver& carver, std::size_t count,
                             const DescentRequest& request) const {
    const std::size_t width = std::bit_ceil(count);
    // Rows that begin on a line are written in whole lines.
    const std::size_t stride = padded_count(ascent_->levels().vertex_count);
    const std::size_t entries = count * stride;
    const std::size_t distance_bytes = as_floats_ ? 4 : 8;
    const auto take = [&](bool wanted, std::size_t bytes) {
      return wanted && bytes > 0 ? carver.take<std::byte>(bytes) : nullptr;
    };
    return {.columns = {carver.take<Key>(width * selection_.count),
                        static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(count)},
            .seeded = carver.take<std::uint32_t>(group_count(selection_.count)),
            .totals = carver.take<KeyTotals<Sum<Key>>>(count),
            .block_sums =
                carver.take<double>(std::is_integral_v<Key> ? 0
                                                            : std::min<std::size_t>(width, 32) *
                                                                  Gather<double>::max_blocks),
            .result = {
                .count = count,
                .stride = stride,
                .distances = take(request.distances, entries * distance_bytes),
                .keys = request.keys ? carver.take<Sum<Key>>(entries) : nullptr,
                .target_distances = take(true, count * aimed_at_.targets.size() * distance_bytes),
                .workspaces = take(true, count * request.workspace_bytes)}};
  }

  Ascent<Key>* ascent_;
  bool as_floats_;
  DeviceResources* device_;
  Tuning tuning_;

  bool is_aimed_ = false;
  Search aimed_at_;
  Arena target_memory_;
  Arena selection_memory_;
  Vertex* targets_ = nullptr;
  Selection selection_;
  Arena memory_;
};

}  // namespace gpusssp::detail::gpu
