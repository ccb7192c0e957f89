#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "device/graph/graph_view.hpp"
#include "device/kernel/metric.hpp"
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
  HierarchyRunner(Built<W> built, const GraphView<W>& graph, DeviceResources& device,
                  const Tuning& tuning, unsigned blocks);

  [[nodiscard]] const HierarchyShape& shape() const { return built_.shape; }

  [[nodiscard]] double latest_start() const { return built_.latest_start; }

  /// False for good once rounding has left a vertex without a predecessor.
  [[nodiscard]] bool may_derive_trees() const { return may_derive_trees_; }

  /// Solves the first few of `searches`, or none if that has a say. The results last
  /// until the next call.
  [[nodiscard]] Batch<W> solve_next(Method method, std::span<const Search> searches,
                                    const Request<W>& request);

  [[nodiscard]] Traced<W> trace(std::span<const Search> searches, const Request<W>& request,
                                const TraceRequest<W>& wanted) {
    return built_.shortcuts->trace(searches, bounds_of(request), wanted);
  }

  /// After the last batch of a run.
  void rest();

 private:
  using TreeMetric =
      std::conditional_t<std::is_integral_v<W>, Metric<W, std::uint64_t>, RoundedMetric<W>>;

  [[nodiscard]] static Bounds<Sum<W>> bounds_of(const Request<W>& request);
  [[nodiscard]] Batch<W> by_meeting(std::span<const Search> searches, const Request<W>& request);
  [[nodiscard]] Batch<W> by_descent(std::span<const Search> searches, const Request<W>& request);
  [[nodiscard]] bool derive_trees(std::span<const Search> searches, const Request<W>& request);

  Built<W> built_;
  DeviceResources* device_;
  TreeDeriver<W> trees_;
  bool may_derive_trees_ = true;
  Arena start_memory_;

  Descended<Sum<W>> descended_;
  Met<Sum<W>> met_;
  std::vector<std::size_t> first_keys_;
};

}  // namespace gpusssp::detail::gpu
