#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "outputs/output.hpp"
#include "support/text.hpp"
#include "verify/loose_sum.hpp"
#include "verify/reference.hpp"

namespace gpusssp::detail {

/// What each row's sum should be, along arcs that have passed their check. `value_of(arc, from,
/// to)` gives one arc's part.
template <Weight W, class ValueOf>
[[nodiscard]] std::vector<std::optional<LooseSum>> expected_sums(const Evidence<W>& evidence,
                                                                 const ValueOf& value_of) {
  const Answer<W>& answer = evidence.answer;
  std::vector<std::optional<LooseSum>> known(answer.row_count);
  std::vector<Vertex> waiting;
  for (std::size_t row = 0; row < answer.row_count; ++row) {
    LooseSum sum;
    if (evidence.has_targets()) {
      const std::span path = answer.paths.vertices_of(row);
      for (std::size_t step = 1; step < path.size(); ++step) {
        sum.add(value_of(answer.paths.arcs_of(row)[step - 1], path[step - 1], path[step]));
      }
    } else {
      auto above = static_cast<Vertex>(row);
      for (; answer.predecessors[above] != no_vertex && !known[above];
           above = answer.predecessors[above]) {
        waiting.push_back(above);
      }
      for (sum = known[above].value_or(sum); !waiting.empty(); waiting.pop_back()) {
        const Vertex vertex = waiting.back();
        sum.add(value_of(answer.arcs[vertex], answer.predecessors[vertex], vertex));
        known[vertex] = sum;
      }
    }
    known[row] = answer.distances[row] == unreached<W> ? std::nullopt : std::optional(sum);
  }
  return known;
}

template <Weight W>
[[nodiscard]] Finding check_sums(const Evidence<W>& evidence) {
  const Query& query = evidence.query;
  require(query.arcs, "checking sums needs the arcs too");
  const ArcOrderView order = evidence.reference.graph().arc_order()->view();
  for (std::size_t index = 0; index < query.sums.size(); ++index) {
    const Numbers& column = query.sums[index];
    const std::vector expected = expected_sums(evidence, [&](ArcIndex arc, Vertex from, Vertex to) {
      return column[order.index_of(evidence.reference.slot_of(arc, from, to), column.size())];
    });
    for (std::size_t row = 0; row < expected.size(); ++row) {
      const double given = evidence.answer.sums[(row * query.sums.size()) + index];
      if (const std::optional sum = expected[row];
          sum ? !sum->is_near(given) : !std::isinf(given)) {
        return Difference{evidence.has_targets() ? query.targets[row] : static_cast<Vertex>(row),
                          concat("its sum ", given, " is not that along its path")};
      }
    }
  }
  return std::nullopt;
}

}  // namespace gpusssp::detail
