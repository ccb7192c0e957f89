#pragma once

// Other columns of the arcs, added up along each row's path.

#include <algorithm>
#include <cmath>

#include "outputs/sums/check.hpp"
#include "outputs/sums/cpu.hpp"

namespace gpusssp::detail {

namespace gpu {
template <Weight W>
[[nodiscard]] std::unique_ptr<Pass<W>> make_sums_pass(const Job<W>& job);
}  // namespace gpu

template <Weight W>
struct SumsOutput {
  using CpuPass = cpu::SumsPass<W>;
  static constexpr auto check = &check_sums<W>;
  static constexpr auto gpu_pass = &gpu::make_sums_pass<W>;

  static bool is_asked(const Query& query) { return !query.sums.empty(); }

  static void plan(Plan<W>& plan) {
    plan.read_arcs();
    const ArcOrderView order = plan.network.kept_order();
    for (const std::span column : plan.query.sums) {
      order.check_length(column.size(), "numbers in a column to sum");
      if (std::ranges::all_of(column, [](double value) { return std::isfinite(value); })) {
        continue;
      }
      // Where the input has no open arc, it needs no number.
      for (ArcIndex slot = 0; slot < plan.network.arc_count; ++slot) {
        if (const double value = column[order.index_of(slot, column.size())];
            !std::isfinite(value)) {
          throw InputError(concat("a column to sum has ", value, " at position ",
                                  order.position_of(slot), "; its numbers must be finite"));
        }
      }
    }
  }
};

}  // namespace gpusssp::detail
