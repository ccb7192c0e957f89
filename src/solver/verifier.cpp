#include <algorithm>
#include <cstddef>
#include <limits>
#include <vector>

#include <gpusssp/verify.hpp>

#include "outputs/betweenness/check.hpp"
#include "outputs/output.hpp"
#include "outputs/totals/check.hpp"
#include "query/arithmetic.hpp"
#include "support/instantiate.hpp"
#include "support/text.hpp"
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
  answer.distances.resize(answer.vertices.empty() ? vertex_count : answer.distances.size(),
                          unreached<W>);
  return answer;
}

/// Without targets, `answer` has the rows of every vertex.
template <Weight W>
std::optional<Difference> compare_with(Solver<W>& solver, const Query& query,
                                       const Answer<W>& answer, const SolveOptions<W>& options,
                                       detail::Tolerance slack) {
  const bool is_pairs = query.pairing == Pairing::pairs;
  const Answer<W> truth = solver.ask_one({.sources = is_pairs ? query.sources : answer.sources,
                                          .targets = query.targets,
                                          .pairing = is_pairs ? Pairing::pairs : Pairing::nearest,
                                          .k_nearest = query.k_nearest,
                                          .places = query.places},
                                         {.cutoff = options.cutoff, .stop = options.stop});
  detail::require(answer.distances.size() == truth.distances.size(),
                  "checking an answer needs its distances");
  for (std::size_t row = 0; row < truth.distances.size(); ++row) {
    const auto [less, more] = std::minmax(answer.distances[row], truth.distances[row]);
    const bool may_be_cut = slack.relative > 0 && more == unreached<W> &&
                            slack.agree(less, options.cutoff.value_or(unreached<W>));
    if (!slack.agree(less, more) && !may_be_cut) {
      const auto vertex = static_cast<Vertex>(row / std::max(query.k_nearest, 1U));
      return Difference{query.targets.empty() ? vertex : query.targets[row],
                        detail::concat("its distance is ", answer.distances[row],
                                       ", but Boost.Graph finds ", truth.distances[row]),
                        is_pairs ? query.sources[row] : no_vertex};
    }
  }
  return std::nullopt;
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
  // A place may reach no vertex at all.
  const bool is_sparse = !answer.vertices.empty() || (query.reached_only && answer.row_count == 0);
  const Answer<W> whole =
      is_sparse ? with_all_vertices(answer, reference_->graph().vertex_count()) : Answer<W>();
  const detail::Evidence<W> evidence{*reference_, query, widened, is_sparse ? whole : answer,
                                     loads};
  if (const Graph<W>& graph = reference_->graph(); graph.turns() || !query.places.empty()) {
    if (const std::span zones = reference_->zones(); !on_cpu_) {
      on_cpu_ = std::make_unique<Solver<W>>(
          graph, SolverOptions{.backend = Backend::cpu,
                               .reverse = reference_->is_reversed(),
                               .no_through = {zones.begin(), zones.end()}});
    }
    if (query.betweenness) {
      return detail::check_betweenness_by(evidence, [&](Vertex source) {
        return on_cpu_->solve(source, {.cutoff = options.cutoff, .stop = options.stop}).distances;
      });
    }
    const detail::Finding finding =
        compare_with(*on_cpu_, query, evidence.answer, options, reference_->slack());
    return finding || query.vertex_values.empty() ? finding : detail::check_totals(evidence);
  }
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
