#pragma once

// What a search itself finds of each row: its distance, its predecessor and the arc from that, and
// its nearest source.

#include "outputs/tree/check.hpp"
#include "outputs/tree/cpu.hpp"

namespace gpusssp::detail {

namespace gpu {
template <Weight W>
[[nodiscard]] std::unique_ptr<Pass<W>> make_tree_pass(const Job<W>& job);
}  // namespace gpu

template <Weight W>
struct TreeOutput {
  using CpuPass = cpu::TreePass<W>;
  static constexpr auto check = &check_tree<W>;
  static constexpr auto gpu_pass = &gpu::make_tree_pass<W>;

  static bool is_asked(const Query& /*query*/) { return true; }

  static void plan(Plan<W>& plan) {
    const Query& query = plan.query;
    Request<W>& request = plan.request;
    require(!plan.has_targets() || !query.reached_only, "reached_only does not go with targets");
    require(!plan.has_targets() || !query.arcs || query.paths, "with targets, arcs need paths");
    request.distances = plan.gives.distances && !plan.has_targets();
    request.predecessors = plan.gives.predecessors;
    request.nearest_sources = plan.gives.nearest_sources;
    plan.reads_rows = plan.reads_rows || plan.gives.any() || query.reached_only;
    if (query.reached_only || (plan.has_targets() && request.nearest_sources)) {
      plan.reads_trees = true;
    }
    if (query.arcs) {
      plan.read_arcs();
    }
  }
};

}  // namespace gpusssp::detail
