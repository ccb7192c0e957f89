#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "outputs/output.hpp"
#include "support/text.hpp"
#include "verify/reference.hpp"

namespace gpusssp::detail {

/// Where a vertex lists a source, which there are `copies` of, it must be at its true distance,
/// which confirms that row. A copy that is not listed must be no nearer than the last one that is.
template <Weight W>
[[nodiscard]] Finding check_ranks(const Evidence<W>& evidence, Vertex source, std::size_t copies,
                                  std::span<const Distance<W>> truth,
                                  std::vector<bool>& is_confirmed) {
  const Answer<W>& answer = evidence.answer;
  const Tolerance slack = evidence.reference.slack();
  const std::optional cutoff = evidence.options.cutoff;
  for (Vertex vertex = 0; vertex < truth.size(); ++vertex) {
    const std::size_t end = (std::size_t{vertex} + 1) * answer.ranks;
    std::size_t unlisted = copies;
    bool is_right = true;
    for (std::size_t row = end - answer.ranks; row < end && unlisted > 0; ++row) {
      if (answer.nearest_sources[row] == source) {
        --unlisted;
        is_right = is_right && slack.agree(answer.distances[row], truth[vertex]);
        is_confirmed[row] = true;
      }
    }
    const Distance<W> last = answer.distances[end - 1];
    const bool may_be_cut = slack.relative > 0 && cutoff && slack.agree(truth[vertex], *cutoff);
    if (!is_right || (unlisted > 0 && truth[vertex] < last && !slack.agree(last, truth[vertex]) &&
                      !may_be_cut)) {
      return Difference{vertex,
                        concat("its nearest sources do not go with the distance ", truth[vertex]),
                        source};
    }
  }
  return std::nullopt;
}

template <Weight W>
[[nodiscard]] Finding check_k_nearest(const Evidence<W>& evidence) {
  const Answer<W>& answer = evidence.answer;
  Reference<W>& reference = evidence.reference;
  const std::size_t k = evidence.query.k_nearest;
  require(answer.ranks == k && answer.distances.size() == k * reference.graph().vertex_count(),
          "checking the k nearest needs k rows for each vertex");
  std::map<Vertex, std::size_t> copies;
  for (const Vertex source : answer.sources) {
    ++copies[source];
  }
  std::vector<bool> is_confirmed(answer.distances.size());
  for (const auto& counted : copies) {
    const auto check = [&](bool rounded_once) {
      return check_ranks<W>(evidence, counted.first, counted.second,
                            reference.distances_from(counted.first, rounded_once, evidence.options),
                            is_confirmed);
    };
    if (Finding finding = check(false);
        finding && (reference.slack().relative == 0 || check(true))) {
      return finding;
    }
  }
  for (std::size_t row = 0; row < is_confirmed.size(); ++row) {
    if (is_confirmed[row] != (answer.distances[row] != unreached<W>) ||
        (row % k != 0 && answer.distances[row] < answer.distances[row - 1])) {
      return Difference{static_cast<Vertex>(row / k),
                        "its nearest sources are not distinct sources, in order"};
    }
  }
  return std::nullopt;
}

}  // namespace gpusssp::detail
