#include <optional>
#include <utility>
#include <variant>

#include "cli/commands.hpp"
#include "cli/graphs/load.hpp"
#include "cli/solve/delivery.hpp"
#include "cli/solve/sharing.hpp"
#include "cli/solve/startup.hpp"
#include "cli/studies/studies.hpp"

namespace gpusssp::cli {
namespace {

template <Weight W>
void solve(const Question& question, const LoadedGraph& loaded, const Graph<W>& graph,
           BackendChoice& backend, const Ranks& ranks, const std::stop_token& stop) {
  const SolveArguments& arguments = question.arguments;
  SolveOptions<W> options = question.options<W>(stop);
  agree_on(question, ranks, graph.offsets(), graph.heads(), graph.weights());

  SolverOptions solver_options =
      backend.options_for(question.query, graph.vertex_count() + graph.arc_count());
  solver_options.keep_arcs = question.query.needs_arcs();
  solver_options.no_through = question.no_through;
  if (arguments.is_study()) {
    run_study(question, loaded, solver_options, stop);
    return;
  }
  Solver<W> solver(graph, solver_options);
  mention_handicaps(solver, ranks);

  Delivery delivery({question, describe(loaded), solver.info(), graph.arc_count(), ranks.size()},
                    graph, ranks, stop);
  // Pairs come as one result, so their progress is that of their searches.
  if (ranks.is_root() && question.query.pairing == Pairing::pairs) {
    options.progress = [&](std::size_t done, std::size_t total) {
      delivery.progress.update(done, total);
    };
  }
  std::optional<Verifier<W>> verifier;
  Worker<W> worker(solver, question, options, [&](const Query& query, const Result<W>& result) {
    if (!verifier) {
      verifier.emplace(graph, solver_options.reverse, question.no_through);
    }
    verifier->allow_rounding(result.circumstances.hierarchy.rounds_reals);
    return verifier->check(query, result.answer, options, result.loads);
  });
  share(ranks, question, worker, [&](const Result<W>& result) {
    delivery.add(result, [&] {
      if (question.wants_loads()) {
        write_loads(arguments.output.value(), graph, result.loads, delivery.layout);
      } else {
        delivery.write_rows(result.answer);
      }
    });
  });
  if (arguments.snapped_file && ranks.is_root()) {
    question.network->write_landings(*arguments.snapped_file, delivery.layout);
  }
  delivery.finish();
}

}  // namespace

void run(const SolveArguments& arguments, const Invocation& invocation) {
  const Mpi mpi = arguments.partition ? Mpi::always : Mpi::if_launched;
  const Ranks ranks(invocation.argv, arguments.no_mpi ? Mpi::never : mpi, invocation.stop);
  if (arguments.partition) {
    solve_partitioned(arguments, ranks, invocation.stop);
    return;
  }
  if (ranks.size() > 1 && arguments.graph.path == "-") {
    throw InputError(
        "under MPI every process reads the graph, so it cannot come from standard input");
  }
  if (arguments.raster.is_given) {
    solve_raster(arguments, ranks, invocation.stop);
    return;
  }
  if (ranks.size() > 1 && arguments.is_study()) {
    throw InputError("--betweenness and --equilibrium run in one process; start only one");
  }
  BackendChoice backend(arguments, ranks);
  const LoadedGraph loaded = load_graph(arguments.graph, invocation.stop, !ranks.is_root());
  const auto ids_of = [&](const auto& graph) { return VertexIds(graph, arguments.layout.base); };
  const Question question(arguments, std::visit(ids_of, loaded.file.graph), &loaded.file);
  std::visit(
      [&](const auto& graph) { solve(question, loaded, graph, backend, ranks, invocation.stop); },
      question.network->graph);
}

}  // namespace gpusssp::cli
