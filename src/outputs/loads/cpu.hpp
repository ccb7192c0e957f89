#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "outputs/cpu_pass.hpp"
#include "outputs/loads/demand.hpp"

namespace gpusssp::detail::cpu {

template <Weight W>
class LoadsPass final : public Pass<W> {
 public:
  explicit LoadsPass(const Job<W>& given)
      : Pass<W>(given),
        demand_(given.plan),
        passing_(given.template per_vertex<Fixed>()),
        loads_(given.order.side_count()) {}

  void read(const Reading<W>& reading, Answer<W>& /*answer*/) override {
    const SettledTree<W>& tree = reading.tree;
    for (const Vertex vertex : tree.settled) {
      passing_[vertex] = 0;
    }
    std::size_t row = reading.first_row;
    for (const Vertex target : reading.rows) {
      if (tree.reaches(target)) {
        passing_[target] += static_cast<Fixed>(demand_.amount(row) * demand_.scale());
      } else {
        demand_.note_no_path(row);
      }
      ++row;
    }
    std::for_each(tree.settled.rbegin(), tree.settled.rend(), [&](Vertex vertex) {
      if (const Vertex predecessor = tree.predecessors[vertex]; predecessor != no_vertex) {
        loads_[this->job.order.index_of(reading.entering[vertex], loads_.size())] +=
            passing_[vertex];
        passing_[predecessor] += passing_[vertex];
      }
    });
  }

  void absorb(Pass<W>& other) override {
    const auto& more = static_cast<const LoadsPass&>(other);
    demand_.absorb(more.demand_);
    std::ranges::transform(loads_, more.loads_, loads_.begin(), std::plus());
  }

  void conclude(Conclusion<W>& conclusion) override {
    const ArcOrderView order = this->job.order;
    Loads& loads = conclusion.loads = demand_.conclude();
    loads.arcs.resize(order.edge_count);
    loads.each_way.resize(order.is_two_way ? order.side_count() : 0);
    for (ArcIndex edge = 0; edge < order.edge_count; ++edge) {
      put_loads(
          order, edge, [&](std::size_t index) { return loads_[index]; },
          [&](Fixed load) { return from_fixed_point(load, demand_.scale()); }, loads.arcs.data(),
          loads.each_way.data());
    }
  }

 private:
  Demand<W> demand_;
  std::unique_ptr<Fixed[]> passing_;
  std::vector<Fixed> loads_;
};

}  // namespace gpusssp::detail::cpu
