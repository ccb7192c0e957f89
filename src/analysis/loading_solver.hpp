#pragma once

#include <memory>
#include <utility>

#include <gpusssp/solver.hpp>

#include "query/engine.hpp"
#include "solver/planner.hpp"

namespace gpusssp::detail::traffic {

/// A solver that checks and plans a demand once, and then loads it under one set of weights after
/// another. Planning reads all the demand, which takes a fifth as long as loading it.
class LoadingSolver : public Solver<double> {
 public:
  using Solver::Solver;

  /// It refers to the query's arrays.
  struct Planned {
    Query query;
    std::unique_ptr<Plan<double>> plan;
  };

  [[nodiscard]] std::unique_ptr<Planned> plan(Query query, const Options& options) const {
    auto planned = std::make_unique<Planned>(Planned{std::move(query), nullptr});
    planned->plan = make_plan(planned->query, options, engine().network);
    return planned;
  }

  [[nodiscard]] Loads load(const Planned& planned) {
    Conclusion<double> conclusion;
    engine().answer(*planned.plan, [](const Answer<double>& /*answer*/) {}, conclusion);
    return std::move(conclusion.loads);
  }
};

}  // namespace gpusssp::detail::traffic
