#pragma once

#include "query/engine.hpp"

namespace gpusssp::detail {

/// Completes an answer whose `nearest_sources` hold the numbers of the plan's searches.
template <Weight W>
void name_ranked_sources(const Plan<W>& plan, Answer<W>& answer) {
  answer.ranks = plan.query.k_nearest;
  answer.row_count = answer.distances.size();
  for (std::size_t row = 0; row < answer.row_count; ++row) {
    if (Vertex& nearest = answer.nearest_sources[row]; nearest != no_vertex) {
      nearest = plan.sources[nearest];
      if (row % answer.ranks == 0) {
        answer.summary += {1, answer.distances[row], answer.distances[row]};
      }
    }
  }
}

}  // namespace gpusssp::detail
