#include <gpusssp/equilibrium.hpp>

#include <algorithm>
#include <utility>

#include "analysis/assignment.hpp"
#include "outputs/output.hpp"

namespace gpusssp {

GapNotReached::GapNotReached(Equilibrium last, double wanted)
    : Error(detail::concat("the gap is still ", last.gaps.back(), " after ", last.gaps.size(),
                           " iterations, and not ", wanted)),
      last_(std::make_shared<const Equilibrium>(std::move(last))) {}

Equilibrium assign(const Graph<double>& graph, const Congestion& congestion,
                   std::span<const TrafficClass> classes, const AssignOptions& options) {
  using detail::traffic::Flows;
  detail::require(options.gap >= 0 && options.gap < 1, "the gap must be from 0 up to 1");
  detail::require(options.max_iterations > 0, "an equilibrium needs at least one iteration");
  detail::traffic::Assignment assignment(graph, congestion, classes, options);
  detail::traffic::FrankWolfe method(assignment.links());

  Flows flows = assignment.start();
  Flows cheapest = assignment.all_or_nothing(flows);
  if (!assignment.may_resume(flows)) {
    flows = std::move(cheapest);
    cheapest = assignment.all_or_nothing(flows);
  }
  std::vector<double> gaps;
  while (true) {
    const double cost = assignment.cost_of(flows);
    gaps.push_back(cost > 0 ? std::max(1 - (assignment.cost_of(cheapest) / cost), 0.0) : 0);
    if (options.progress) {
      options.progress(gaps.size(), gaps.back());
    }
    if (gaps.back() <= options.gap || gaps.size() == options.max_iterations) {
      break;
    }
    method.step(flows, std::move(cheapest));
    cheapest = assignment.all_or_nothing(flows);
  }

  Equilibrium result = assignment.conclude(flows);
  result.gaps = std::move(gaps);
  if (result.gaps.back() > options.gap) {
    throw GapNotReached(std::move(result), options.gap);
  }
  return result;
}

}  // namespace gpusssp
