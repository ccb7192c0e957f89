#pragma once

#include <algorithm>

#include "outputs/cpu_pass.hpp"

namespace gpusssp::detail::cpu {

template <Weight W>
class PathsPass final : public Pass<W> {
 public:
  using Pass<W>::Pass;

  void read(const Reading<W>& reading, Answer<W>& answer) override {
    const SettledTree<W>& tree = reading.tree;
    Paths& paths = answer.paths;
    paths.offsets = {0};
    for (const Vertex target : reading.rows) {
      for (Vertex step = tree.reaches(target) ? target : no_vertex; step != no_vertex;
           step = tree.predecessors[step]) {
        paths.vertices.push_back(step);
      }
      std::ranges::reverse(std::span(paths.vertices).subspan(paths.offsets.back()));
      paths.offsets.push_back(paths.vertices.size());
    }
    if (this->plan.query.arcs) {
      for (const Vertex vertex : paths.vertices) {
        paths.arcs.push_back(this->job.order.position_of(reading.entering[vertex]));
      }
    }
  }
};

}  // namespace gpusssp::detail::cpu
