#pragma once

#include <cmath>

#include "outputs/cpu_pass.hpp"
#include "outputs/sums/finite.hpp"
#include "outputs/sums/wide_sum.hpp"

namespace gpusssp::detail::cpu {

template <Weight W>
class SumsPass final : public Pass<W> {
 public:
  explicit SumsPass(const Job<W>& given)
      : Pass<W>(given), sums_(given.template per_vertex<WideSum>()) {}

  void read(const Reading<W>& reading, Answer<W>& answer) override {
    const auto& columns = this->plan.query.sums;
    answer.sums.resize(reading.row_count * columns.size());
    for (std::size_t index = 0; index < columns.size(); ++index) {
      const Numbers& column = columns[index];
      for (const Vertex vertex : reading.tree.settled) {
        const Vertex predecessor = reading.tree.predecessors[vertex];
        sums_[vertex] =
            predecessor == no_vertex
                ? WideSum{}
                : sums_[predecessor] +
                      WideSum{
                          column[this->job.order.index_of(reading.entering[vertex], column.size())],
                          0};
      }
      bool is_suspect = false;
      const auto sum_of = [&](Vertex vertex) {
        is_suspect = is_suspect || !std::isfinite(sums_[vertex].high);
        return sums_[vertex].high;
      };
      reading.gather(sum_of, unreached<double>, answer.sums.data() + index, columns.size());
      if (is_suspect) {
        require_finite(column, this->plan.network, true);
      }
    }
  }

 private:
  std::unique_ptr<WideSum[]> sums_;
};

}  // namespace gpusssp::detail::cpu
