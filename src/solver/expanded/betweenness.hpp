#pragma once

// Each legal path is one path of states, from its source's start to its target's end. So the
// betweenness of a side is that of its moves, and a vertex's that of its states.

#include <vector>

#include "outputs/betweenness/sources.hpp"
#include "solver/expanded/rewriting.hpp"

namespace gpusssp::detail::expanded {

template <Weight W>
void count_legal_paths(const Plan<W>& plan, const Streets<W>& streets, Engine<W>& inner,
                       const TakeAnswer<W>& take, Conclusion<W>& conclusion) {
  const Expansion& states = streets.expansion;
  const Vertex vertex_count = plan.network.vertex_count;
  const PathCounting& counting = plan.query.counting;
  std::vector<Vertex> starts;
  std::vector<double> start_weights(states.state_count());
  const double factor = brandes::sampling_factor(plan.query, vertex_count);
  for (const Vertex source : plan.sources) {
    starts.push_back(states.start_of(source));
    start_weights[starts.back()] =
        factor * (counting.source_weights.empty() ? 1 : counting.source_weights[source]);
  }
  std::vector target_weights = brandes::weigh_targets(counting, vertex_count);
  target_weights.resize(vertex_count, 1);
  const std::vector end_weights = streets.at_ends(target_weights);
  std::vector<Vertex> first_states(states.state_count());
  for (Vertex state = 0; state < states.state_count(); ++state) {
    first_states[state] = states.end_of(states.vertex_of(state));
  }

  const Query query{.sources = starts,
                    .betweenness = true,
                    .counting = {.source_weights = start_weights,
                                 .target_weights = end_weights,
                                 .exact_ties = counting.exact_ties,
                                 .splits_evenly = counting.splits_evenly}};
  const auto inner_plan = make_plan<W>(query, {}, inner.network);
  take_limits_of(plan, *inner_plan);
  inner_plan->first_states = first_states;
  inner.answer(*inner_plan, take, conclusion);

  std::vector<double> passing(vertex_count);
  for (Vertex state = 0; state < states.state_count(); ++state) {
    passing[states.vertex_of(state)] += conclusion.loads.vertices[state];
  }
  conclusion.loads = Traffic<W>(plan, streets).conclude(conclusion.loads);
  conclusion.loads.vertices = std::move(passing);
}

}  // namespace gpusssp::detail::expanded
