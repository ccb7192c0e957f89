#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "engine/engine.hpp"
#include "gpu/graph/graph_view.hpp"
#include "gpu/hierarchy/build.hpp"
#include "gpu/hierarchy/shortcuts.hpp"
#include "gpu/runtime/delivery.hpp"
#include "gpu/runtime/resources.hpp"
#include "gpu/tree/tree_deriver.hpp"

namespace gpusssp::detail::gpu {

/// Answers an engine's searches through a hierarchy. The device must be current throughout.
template <Weight W>
class HierarchyRunner {
 public:
  /// `built` has shortcuts, for `graph`.
  HierarchyRunner(Built built, const GraphView<W>& graph, DeviceResources& device,
                  const Tuning& tuning, unsigned blocks);

  [[nodiscard]] const HierarchyShape& shape() const { return built_.shape; }

  /// Each source takes a climb, and a plain search from very many of them is short anyway.
  [[nodiscard]] static bool can_answer(const Search& search, const Request<W>& request) {
    constexpr std::size_t max_sources = 4096;
    return search.sources.size() <= max_sources && request.source_distances.empty() &&
           request.labels == nullptr;
  }

  /// Solves the first few of `searches`. The results last until the next call.
  [[nodiscard]] Batch<W> solve_next(std::span<const Search> searches, const Request<W>& request);

  /// After the last batch of a run.
  void rest();

 private:
  /// Trees are derived in keys, since an arc that is tight in those may not be in reals.
  using TreeWeight = std::conditional_t<std::is_integral_v<W>, W, std::uint64_t>;

  [[nodiscard]] Batch<W> by_meeting(std::span<const Search> searches, const Request<W>& request);
  [[nodiscard]] Batch<W> by_descent(std::span<const Search> searches, const Request<W>& request);
  [[nodiscard]] TreeDeriver<TreeWeight>& tree_deriver();
  void derive_trees(std::span<const Search> searches, const Request<W>& request);
  [[nodiscard]] Summary<W> summary_of(const KeyTotals& totals) const;

  Built built_;
  GraphView<W> graph_;
  DeviceResources* device_;
  Tuning tuning_;
  unsigned blocks_;

  /// For real weights, once a tree is asked for.
  DeviceArray<PackedArc<std::uint64_t>> keyed_arcs_;
  std::optional<TreeDeriver<TreeWeight>> trees_;
  /// Paths in a row that could not be unpacked. After so many, the rest of the run is not tried.
  static constexpr unsigned max_failed_paths = 8;
  unsigned failed_paths_ = 0;

  Descended descended_;
  Met met_;
  std::vector<std::size_t> first_keys_;
};

}  // namespace gpusssp::detail::gpu
