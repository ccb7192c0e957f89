#include <cstddef>
#include <limits>
#include <vector>

#include <gpusssp/verify.hpp>

#include "outputs/output.hpp"
#include "query/arithmetic.hpp"
#include "support/instantiate.hpp"
#include "verify/reference.hpp"

namespace gpusssp {
namespace {

/// From the rows of the vertices that are reached.
template <Weight W>
Answer<W> with_all_vertices(Answer<W> answer, Vertex vertex_count) {
  std::vector<std::size_t> rows(vertex_count, std::numeric_limits<std::size_t>::max());
  for (std::size_t row = 0; row < answer.vertices.size(); ++row) {
    rows.at(answer.vertices[row]) = row;
  }
  answer.select(rows);
  return answer;
}

}  // namespace

template <Weight W>
Verifier<W>::Verifier(const Graph<W>& graph, bool reverse, std::span<const Vertex> no_through)
    : reference_(std::make_unique<detail::Reference<W>>(graph, reverse, no_through)) {}

template <Weight W>
Verifier<W>::Verifier(Verifier&& other) noexcept = default;

template <Weight W>
Verifier<W>& Verifier<W>::operator=(Verifier&& other) noexcept = default;

template <Weight W>
Verifier<W>::~Verifier() = default;

template <Weight W>
void Verifier<W>::allow_rounding(bool rounds_reals) {
  reference_->allow_rounding(rounds_reals);
}

template <Weight W>
std::optional<Difference> Verifier<W>::check(const Query& query, const Answer<W>& answer,
                                             const SolveOptions<W>& options, const Loads& loads) {
  SolveOptions<W> widened = options;
  widened.cutoff = detail::reach_of<W>(options.cutoff);
  const bool is_sparse = !answer.vertices.empty();
  const Answer<W> whole =
      is_sparse ? with_all_vertices(answer, reference_->graph().vertex_count()) : Answer<W>();
  const detail::Evidence<W> evidence{*reference_, query, widened, is_sparse ? whole : answer,
                                     loads};
  for (const detail::Output<W>& output : detail::all_outputs<W>()) {
    if (detail::Finding finding = output.is_asked(query) ? output.check(evidence) : std::nullopt) {
      return finding;
    }
  }
  return std::nullopt;
}

#define GPUSSSP_INSTANTIATE(W) template class Verifier<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
