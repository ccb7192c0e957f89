#pragma once

#include <vector>

#include "outputs/cpu_pass.hpp"
#include "outputs/totals/terms.hpp"

namespace gpusssp::detail::cpu {

template <Weight W>
class TotalsPass final : public Pass<W> {
 public:
  using Pass<W>::Pass;

  void read(const Reading<W>& reading, Answer<W>& answer) override {
    add_up_totals(totals_, values_, reading.tree.settled, reading.tree.distances.data(), answer);
  }

 private:
  std::span<const double> values_ = this->plan.query.vertex_values;
  std::vector<Total<Distance<W>>> totals_ =
      list_totals<Distance<W>>(this->plan.query, this->plan.network.vertex_count);
};

}  // namespace gpusssp::detail::cpu
