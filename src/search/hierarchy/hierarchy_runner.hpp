#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "device/graph/graph_view.hpp"
#include "device/runtime/resources.hpp"
#include "query/method.hpp"
#include "search/delivery.hpp"
#include "search/hierarchy/build/build.hpp"
#include "search/hierarchy/query/shortcuts.hpp"
#include "search/tree/tree_deriver.hpp"

namespace gpusssp::detail::gpu {

/// Answers an engine's searches through a hierarchy. The device must be current throughout.
template <Weight W>
class HierarchyRunner {
 public:
  /// `built` has shortcuts, for `graph`.
  HierarchyRunner(Built built, const GraphView<W>& graph, DeviceResources& device,
                  const Tuning& tuning, unsigned blocks);

  [[nodiscard]] const HierarchyShape& shape() const { return built_.shape; }

  /// False for the rest of a run once several paths in a row could not be unpacked.
  [[nodiscard]] bool may_meet() const { return failed_paths_ < max_failed_paths; }

  /// Solves the first few of `searches`. The results last until the next call.
  [[nodiscard]] Batch<W> solve_next(Method method, std::span<const Search> searches,
                                    const Request<W>& request);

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
  static constexpr unsigned max_failed_paths = 8;
  unsigned failed_paths_ = 0;

  Descended descended_;
  Met met_;
  std::vector<std::size_t> first_keys_;
};

}  // namespace gpusssp::detail::gpu
