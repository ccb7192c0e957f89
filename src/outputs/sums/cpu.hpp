#pragma once

#include "outputs/cpu_pass.hpp"

namespace gpusssp::detail::cpu {

template <Weight W>
class SumsPass final : public Pass<W> {
 public:
  explicit SumsPass(const Job<W>& given)
      : Pass<W>(given), sums_(given.template per_vertex<double>()) {}

  void read(const Reading<W>& reading, Answer<W>& answer) override {
    const auto& columns = this->plan.query.sums;
    answer.sums.resize(reading.row_count * columns.size());
    for (std::size_t index = 0; index < columns.size(); ++index) {
      const std::span column = columns[index];
      for (const Vertex vertex : reading.tree.settled) {
        const Vertex predecessor = reading.tree.predecessors[vertex];
        sums_[vertex] =
            predecessor == no_vertex
                ? 0
                : sums_[predecessor] +
                      column[this->job.order.index_of(reading.entering[vertex], column.size())];
      }
      reading.gather([&](Vertex vertex) { return sums_[vertex]; }, unreached<double>,
                     answer.sums.data() + index, columns.size());
    }
  }

 private:
  std::unique_ptr<double[]> sums_;
};

}  // namespace gpusssp::detail::cpu
