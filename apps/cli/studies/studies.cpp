#include "cli/studies/studies.hpp"

#include <utility>
#include <variant>

#include <gpusssp/error.hpp>

#include "cli/studies/betweenness.hpp"
#include "cli/studies/equilibrium.hpp"

namespace gpusssp::cli {

void run_study(const Question& question, const LoadedGraph& loaded, SolverOptions solver,
               const std::stop_token& stop) {
  if (question.arguments.places_file || !question.query.places.empty()) {
    throw InputError("--betweenness and --equilibrium take vertices, and not places");
  }
  ResultLayout layout = question.layout();
  layout.stop = stop;
  solver.keep_arcs = true;
  const Study study{question, loaded, std::move(solver), stop, layout};
  if (question.arguments.study.equilibrium) {
    EquilibriumRun(study, std::get<Graph<double>>(question.network->graph)).run();
  } else {
    std::visit([&](const auto& graph) { find_betweenness(study, graph); }, question.network->graph);
  }
}

}  // namespace gpusssp::cli
