#pragma once

// For each search, the sum of the values of the vertices that it reaches.

#include <limits>

#include "outputs/totals/check.hpp"
#include "outputs/totals/cpu.hpp"

namespace gpusssp::detail {

namespace gpu {
template <Weight W>
[[nodiscard]] std::unique_ptr<Pass<W>> make_totals_pass(const Job<W>& job);
}  // namespace gpu

template <Weight W>
struct TotalsOutput {
  using CpuPass = cpu::TotalsPass<W>;
  static constexpr auto check = &check_totals<W>;
  static constexpr auto gpu_pass = &gpu::make_totals_pass<W>;

  static bool is_asked(const Query& query) { return !query.vertex_values.empty(); }

  static void plan(Plan<W>& plan) {
    require(!plan.has_targets(), "vertex_values do not go with targets");
    require_numbers(plan.query.vertex_values, "the array of values", plan.network.vertex_count,
                    "vertex", std::numeric_limits<double>::lowest());
    plan.reads_trees = true;
  }
};

}  // namespace gpusssp::detail
