#pragma once

// Whole studies, which have one result for all their searches.

#include <stop_token>

#include "cli/graphs/load.hpp"
#include "cli/solve/question.hpp"

namespace gpusssp::cli {

/// --betweenness or --equilibrium, from the solver's start to the report.
void run_study(const Question& question, const LoadedGraph& loaded, SolverOptions solver,
               const std::stop_token& stop);

}  // namespace gpusssp::cli
