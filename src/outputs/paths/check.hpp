#pragma once

#include "verify/reference.hpp"

namespace gpusssp::detail {

template <Weight W>
[[nodiscard]] Finding check_paths(const Evidence<W>& evidence) {
  const Answer<W>& answer = evidence.answer;
  Reference<W>& reference = evidence.reference;
  for (std::size_t row = 0; row < answer.row_count; ++row) {
    const Vertex target = evidence.query.targets[row];
    const std::span path = answer.paths.vertices_of(row);
    if (Finding finding =
            reference.check_path(evidence.sources_of(row), target, answer.distances[row], path)) {
      return finding;
    }
    for (std::size_t step = 1; evidence.query.arcs && step < path.size(); ++step) {
      const Vertex from = path[step - 1];
      const ArcIndex slot =
          reference.slot_of(answer.paths.arcs_of(row)[step - 1], from, path[step]);
      if (slot == no_arc ||
          reference.lightest_weight(from, path[step]) != reference.graph().weights()[slot]) {
        return Difference{target, "its arcs are not the lightest along its path"};
      }
    }
  }
  return std::nullopt;
}

}  // namespace gpusssp::detail
