#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <stop_token>

#include <gpusssp/hierarchy.hpp>

#include "device/graph/device_graph.hpp"
#include "device/runtime/resources.hpp"
#include "query/request.hpp"
#include "search/delivery.hpp"
#include "search/hierarchy/hierarchy_policy.hpp"
#include "search/hierarchy/hierarchy_runner.hpp"
#include "search/options.hpp"
#include "search/stepping/search_runner.hpp"

namespace gpusssp::detail::gpu {

/// Owns all that follows from one set of weights, and sends each batch of searches the way that
/// `choose_method` says. The device must be current throughout.
template <Weight W>
class Dispatcher {
 public:
  /// `thinness` is that of the same arcs with other weights, if there were any.
  Dispatcher(SortedRows<W> rows, const MemoryPlan& plan, const SearcherOptions& options,
             std::optional<double> thinness, DeviceResources& device);

  [[nodiscard]] GraphView<W> graph() const { return graph_.view(); }
  [[nodiscard]] const HierarchyInfo& hierarchy() const { return info_; }
  /// As `survey_thinness` has it, or zero where it does not matter.
  [[nodiscard]] double thinness() const { return thinness_; }

  /// There is at least one search.
  void run(std::span<const Search> searches, Request<W> request, Delivery<W>& delivery);

  /// Before a choice of method. With `Hierarchy::on` this builds one.
  void prepare_for(const Request<W>& request);
  /// Whether it has one that takes these searches.
  [[nodiscard]] bool has_hierarchy_for(const Request<W>& request) const;
  /// Builds one, if so many searches for paths justify it.
  void foresee_paths(std::size_t searches, const std::stop_token& stop);
  /// Of the first few, or of none for lack of memory. It needs a hierarchy for them.
  [[nodiscard]] Traced<W> trace(std::span<const Search> searches, const Request<W>& request,
                                const std::optional<SearchedArcs<W>>& kept);
  /// After the last of a query's searches.
  void rest();

 private:
  /// What is known of the searches of one call.
  struct Run;

  [[nodiscard]] Batch<W> solve_within_memory(Run& run, std::span<const Search> searches,
                                             const Request<W>& request);
  [[nodiscard]] Batch<W> solve_next(Run& run, std::span<const Search> searches,
                                    const Request<W>& request);
  /// Null unless there is one whose keys have room for that starting cost.
  [[nodiscard]] const HierarchyRunner<W>* hierarchy_for(double start) const {
    return hierarchy_ && start <= hierarchy_->latest_start() ? &*hierarchy_ : nullptr;
  }
  [[nodiscard]] Situation situation(const Run& run, std::size_t searches) const;
  [[nodiscard]] Batch<W> solve_by_clock(Run& run, std::span<const Search> searches,
                                        const Request<W>& request);
  [[nodiscard]] Batch<W> solve_by_counts(Run& run, std::span<const Search> searches,
                                         const Request<W>& request);
  [[nodiscard]] Batch<W> solve_plainly(Run& run, std::span<const Search> searches,
                                       const Request<W>& request);
  /// Builds, if what searches that each reach `share` of the graph would lose justifies it.
  void foresee(double lost_ms, double share, const std::stop_token& stop);
  void build(double budget_ms, const std::stop_token& stop);
  /// Starting costs make exact sums inexact. All that the clock has decided is then forgotten.
  void begin_rounding();
  /// To make room. Where the clock has a say, enough further work builds it again.
  void drop_hierarchy();

  DeviceResources* device_;
  Hierarchy mode_;
  Tuning tuning_;
  DeviceGraph<W> graph_;
  SearchRunner<W> plain_;
  HierarchyPolicy policy_;
  /// A hierarchy may change the last digits of distances.
  bool rounds_;
  double thinness_ = 0;
  std::optional<HierarchyRunner<W>> hierarchy_;
  bool has_tried_building_ = false;
  HierarchyInfo info_;
};

}  // namespace gpusssp::detail::gpu
