#pragma once

// The whole path to each target, and its arcs.

#include <algorithm>

#include "outputs/paths/check.hpp"
#include "outputs/paths/cpu.hpp"

namespace gpusssp::detail {

namespace gpu {
template <Weight W>
[[nodiscard]] std::unique_ptr<Pass<W>> make_paths_pass(const Job<W>& job);
}  // namespace gpu

template <Weight W>
struct PathsOutput {
  using CpuPass = cpu::PathsPass<W>;
  static constexpr auto check = &check_paths<W>;
  static constexpr auto gpu_pass = &gpu::make_paths_pass<W>;

  static bool is_asked(const Query& query) { return query.paths; }

  static void plan(Plan<W>& plan) {
    require(plan.has_targets(), "paths need targets");
    const auto has_one_target = [](const Search& search) { return search.targets.size() == 1; };
    plan.request.path = std::ranges::all_of(plan.searches, has_one_target);
    plan.reads_trees = plan.reads_trees || !plan.request.path;
    // For the case that any output has the trees read.
    plan.reads_rows = plan.request.predecessors = true;
  }
};

}  // namespace gpusssp::detail
