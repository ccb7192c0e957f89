#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "device/graph/device_graph.hpp"
#include "device/runtime/arena.hpp"
#include "device/runtime/resources.hpp"
#include "query/request.hpp"
#include "search/hierarchy/levels.hpp"
#include "search/hierarchy/query/climb.hpp"
#include "search/hierarchy/query/shortcuts.hpp"
#include "search/stepping/search_runner.hpp"

namespace gpusssp::detail::gpu {

/// Scratch memory of up to this much stays from one run to the next.
inline constexpr std::size_t kept_scratch_bytes = std::size_t{64} << 20;

/// The first half of every query: the climbs, and the way across the core. It owns the hierarchy.
template <class Key>
class Ascent {
 public:
  struct Result {
    Climbs<Key> climbs;
    /// The search that each climb belongs to, counted from the first of the call.
    std::uint32_t* searches;
    /// The distances in the core, a row for each search; null unless asked for.
    Rows<Sum<Key>> core_estimates;
  };

  struct Wanted {
    bool from_targets = false;
    bool core_estimates = true;
  };

  Ascent(Contracted<Key> contracted, DeviceResources& device, const Tuning& tuning);

  [[nodiscard]] const Levels<Key>& levels() const { return levels_; }

  /// The memory that `climbs` climbs for one search take.
  [[nodiscard]] std::size_t bytes_for(std::size_t climbs, bool core_estimates) const;

  /// Climbs from all sources. The result lasts until the next call, and may still be on its way.
  [[nodiscard]] Result ascend(std::span<const Search> searches, const Bounds<Sum<Key>>& bounds,
                              const Wanted& wanted);

  /// Gives back what a run of many searches took.
  void rest();

 private:
  [[nodiscard]] Result carve(std::size_t climbs, std::size_t searches, bool core_estimates);
  void search_core(Rows<Sum<Key>> estimates, std::size_t count, const Bounds<Sum<Key>>& bounds);

  Arena memory_;
  Levels<Key> levels_;
  DeviceResources* device_;
  std::uint32_t slots_;
  std::size_t shared_bytes_;
  Arena scratch_;
  /// The climbs' starts, and then their searches.
  std::vector<std::uint32_t> host_words_;

  /// For a core without a table.
  std::optional<DeviceGraph<Key>> core_;
  std::optional<SearchRunner<Key>> core_runner_;
  using CoreRun = SearchRunner<Key>::Run;
  std::optional<CoreRun> core_run_;
};

}  // namespace gpusssp::detail::gpu
