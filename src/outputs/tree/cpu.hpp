#pragma once

#include "outputs/cpu_pass.hpp"

namespace gpusssp::detail::cpu {

template <Weight W>
class TreePass final : public Pass<W> {
 public:
  explicit TreePass(const Job<W>& given)
      : Pass<W>(given),
        roots_(given.plan.gives.nearest_sources ? given.template per_vertex<Vertex>() : nullptr) {}

  void read(const Reading<W>& reading, Answer<W>& answer) override {
    const SettledTree<W>& tree = reading.tree;
    const TreeColumns& gives = this->plan.gives;
    const Destination<W>& given = this->plan.request.destination;
    // The caller's own array, if there is one, in place of the answer's.
    const auto place = [&]<class T>(std::vector<T>& column, T* callers) {
      column.resize(callers == nullptr ? reading.row_count : 0);
      return callers == nullptr ? column.data() : callers + reading.first_row;
    };
    if (this->plan.query.reached_only) {
      answer.vertices.assign(reading.rows.begin(), reading.rows.end());
    }
    if (gives.distances) {
      reading.gather([&](Vertex vertex) { return tree.distances[vertex]; }, unreached<W>,
                     place(answer.distances, given.distances));
    }
    if (gives.predecessors) {
      reading.gather([&](Vertex vertex) { return tree.predecessors[vertex]; }, no_vertex,
                     place(answer.predecessors, given.predecessors));
    }
    if (gives.nearest_sources) {
      for (const Vertex vertex : tree.settled) {
        const Vertex predecessor = tree.predecessors[vertex];
        roots_[vertex] = predecessor == no_vertex ? vertex : roots_[predecessor];
      }
      reading.gather([&](Vertex vertex) { return roots_[vertex]; }, no_vertex,
                     place(answer.nearest_sources, given.nearest_sources));
    }
    if (this->plan.query.arcs && !this->plan.has_targets()) {
      answer.arcs.resize(reading.row_count);
      reading.gather(
          [&](Vertex vertex) { return this->job.order.position_of(reading.entering[vertex]); },
          no_arc, answer.arcs.data());
    }
  }

 private:
  std::unique_ptr<Vertex[]> roots_;
};

}  // namespace gpusssp::detail::cpu
