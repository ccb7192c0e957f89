#pragma once

#include "outputs/cpu_pass.hpp"
#include "outputs/fixed_sum.hpp"

namespace gpusssp::detail::cpu {

template <Weight W>
class TotalsPass final : public Pass<W> {
 public:
  using Pass<W>::Pass;

  void read(const Reading<W>& reading, Answer<W>& answer) override {
    Fixed total = 0;
    for (const Vertex vertex : reading.tree.settled) {
      total += static_cast<Fixed>(values_[vertex] * scale_);
    }
    answer.total = from_fixed_point(total, scale_);
  }

 private:
  std::span<const double> values_ = this->plan.query.vertex_values;
  double scale_ = fixed_point_scale(values_);
};

}  // namespace gpusssp::detail::cpu
