#pragma once

// Other columns of the arcs, added up along each row's path.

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
    for (const Numbers& column : plan.query.sums) {
      order.check_length(column.size(), "numbers in a column to sum");
      // Reading all of a long column would cost a local query more than its searches. There a
      // value is refused once a path meets it.
      if (column.size() <= checked_at_once) {
        require_finite(column, plan.network, false);
      }
    }
  }

  static constexpr std::size_t checked_at_once = std::size_t{1} << 20;
};

}  // namespace gpusssp::detail
