#pragma once

#include "outputs/output.hpp"
#include "outputs/totals/terms.hpp"
#include "support/text.hpp"
#include "verify/loose_sum.hpp"
#include "verify/reference.hpp"

namespace gpusssp::detail {

template <Weight W>
[[nodiscard]] Finding check_totals(const Evidence<W>& evidence) {
  const Answer<W>& answer = evidence.answer;
  const Vertex vertex_count = evidence.reference.graph().vertex_count();
  const std::vector totals = list_totals<Distance<W>>(evidence.query, vertex_count);
  require(answer.totals.size() == totals.size(), "checking totals needs all of them");
  for (std::size_t index = 0; index < totals.size(); ++index) {
    const Total<Distance<W>>& total = totals[index];
    LooseSum sum;
    for (Vertex vertex = 0; vertex < vertex_count; ++vertex) {
      if (const Distance<W> distance = answer.distances[vertex]; distance <= total.reach) {
        sum.add(evidence.query.vertex_values[total.first + vertex] *
                total.share_at(static_cast<double>(distance)));
      }
    }
    if (!sum.is_near(answer.totals[index])) {
      return Difference{no_vertex, concat("a total is ", answer.totals[index],
                                          ", but the vertices reached give ", sum.value)};
    }
  }
  return std::nullopt;
}

}  // namespace gpusssp::detail
