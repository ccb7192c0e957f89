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

}  // namespace gpusssp::detail
