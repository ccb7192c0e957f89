#pragma once

#include "support/text.hpp"
#include "verify/loose_sum.hpp"
#include "verify/reference.hpp"

namespace gpusssp::detail {

template <Weight W>
[[nodiscard]] Finding check_totals(const Evidence<W>& evidence) {
  const std::span values = evidence.query.vertex_values;
  LooseSum total;
  for (Vertex vertex = 0; vertex < values.size(); ++vertex) {
    total.add(evidence.answer.reached(vertex) ? values[vertex] : 0);
  }
  if (total.is_near(evidence.answer.total)) {
    return std::nullopt;
  }
  return Difference{no_vertex, concat("the total is ", evidence.answer.total,
                                      ", but the vertices reached give ", total.value)};
}

}  // namespace gpusssp::detail
