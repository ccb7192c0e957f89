#pragma once

#include <memory>

#include <gpusssp/solver.hpp>

#include "query/plan.hpp"

namespace gpusssp::detail {

/// Checks a query, and lays out its searches. With `arrays`, those say what is filled. The plan
/// refers to the query and the network.
template <Weight W>
[[nodiscard]] std::unique_ptr<Plan<W>> make_plan(const Query& query, const SolveOptions<W>& options,
                                                 const NetworkOutline& network,
                                                 const TreeArrays<W>* arrays = nullptr);

/// The last step of that, for a plan that has its searches, its limits and what it `gives`.
template <Weight W>
void plan_outputs(Plan<W>& plan);

}  // namespace gpusssp::detail
