#pragma once

// For each search, the sum of the values of the vertices that it reaches, or of a share of
// each that depends on its distance.

#include <algorithm>
#include <cmath>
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
    const Query& query = plan.query;
    const std::size_t count = plan.network.vertex_count;
    const std::size_t columns = std::max<std::size_t>(query.vertex_values.size() / count, 1);
    require_numbers(query.vertex_values, "the array of values", columns * count, "vertex",
                    std::numeric_limits<double>::lowest());
    for (const double radius : query.radii) {
      require(radius >= 0, "a radius must be zero or more");
      require(reach_within<Distance<W>>(radius) <= plan.request.cutoff.value_or(unreached<W>),
              "a radius lies beyond the cutoff");
    }
    require(std::isfinite(query.decay_rate) && query.decay_rate >= 0,
            "the rate of a decay must be finite and not negative");
    require(query.decay_rate == 0 || std::ranges::count(query.decays, Decay::exponential) > 0,
            "only an exponential decay has a rate");
    const bool is_bounded = !query.radii.empty() && std::isfinite(std::ranges::max(query.radii));
    for (const Decay decay : query.decays) {
      require(is_bounded ||
                  (decay != Decay::linear && (decay != Decay::exponential || query.decay_rate > 0)),
              "a linear decay needs a finite radius, and an exponential one that or a rate");
    }
    plan.reads_trees = true;
  }
};

}  // namespace gpusssp::detail
