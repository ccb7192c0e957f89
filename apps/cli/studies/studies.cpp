#include "cli/studies/studies.hpp"

#include <utility>
#include <variant>

#include "cli/studies/betweenness.hpp"
#include "cli/studies/equilibrium.hpp"

namespace gpusssp::cli {

void run_study(const Question& question, const LoadedGraph& loaded, SolverOptions solver,
               const std::stop_token& stop) {
  ResultLayout layout = question.arguments.layout;
  layout.places = question.places;
  layout.stop = stop;
  solver.keep_arcs = true;
  const Study study{question, loaded, std::move(solver), stop, layout};
  if (question.arguments.study.equilibrium) {
    EquilibriumRun(study, std::get<Graph<double>>(loaded.file.graph)).run();
  } else {
    std::visit([&](const auto& graph) { find_betweenness(study, graph); }, loaded.file.graph);
  }
}

}  // namespace gpusssp::cli
