#pragma once

// The amount that each arc carries, when each row's demand takes its shortest path.

#include "outputs/loads/check.hpp"
#include "outputs/loads/cpu.hpp"

namespace gpusssp::detail {

namespace gpu {
template <Weight W>
[[nodiscard]] std::unique_ptr<Pass<W>> make_loads_pass(const Job<W>& job);
}  // namespace gpu

template <Weight W>
struct LoadsOutput {
  using CpuPass = cpu::LoadsPass<W>;
  static constexpr auto check = &check_loads<W>;
  static constexpr auto gpu_pass = &gpu::make_loads_pass<W>;

  static bool is_asked(const Query& query) { return !query.demand.empty(); }

  static void plan(Plan<W>& plan) {
    const Query& query = plan.query;
    require(plan.has_targets(), "demand needs targets");
    plan.read_arcs();
    const std::size_t answers = query.pairing == Pairing::each ? query.sources.size() : 1;
    require_numbers(query.demand, "the demand", answers * query.targets.size(), "pair", 0);
    plan.demand_scale = fixed_point_scale(query.demand);
  }
};

}  // namespace gpusssp::detail
