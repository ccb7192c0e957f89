#include <algorithm>
#include <future>

#include <gpusssp/gpusssp.hpp>

#include "backend.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "delivery.hpp"
#include "load.hpp"
#include "question.hpp"
#include "ranks.hpp"
#include "sharing.hpp"
#include "worker.hpp"

namespace gpusssp::cli {
namespace {

template <Weight W>
void answer_query(const Setting& setting, const Graph<W>& graph, Solver<W>& solver,
                  SolveOptions<W> options, const Ranks& ranks) {
  const Query& query = setting.question.query;
  std::optional<Delivery<W>> delivery;
  if (ranks.is_root()) {
    delivery.emplace(setting, graph, solver, options.stop);
  }
  std::optional<Verifier<W>> verifier;
  if (setting.arguments.verify) {
    verifier.emplace(graph, setting.arguments.reverse, setting.question.no_through);
  }

  Progress progress("Finished", Progress::Unit::searches);
  bool has_advised = false;
  if (ranks.is_root()) {
    options.progress = [&](std::size_t done, std::size_t total) {
      if (!has_advised && solver.hierarchy().withheld_for_exactness) {
        has_advised = true;
        progress.clear();
        notice(
            "--hierarchy on would make this run faster, but may change the last digits of real "
            "distances");
      }
      if (query.pairing == Pairing::pairs) {
        progress.update(done, total);
      }
    };
  }
  std::size_t delivered = 0;
  const Deliver<W> deliver = [&](const Result<W>& result) {
    progress.clear();
    delivery->add(result);
    progress.update(++delivered, query.sources.size());
  };

  Worker<W> worker(solver, setting.ids,
                   {options, setting.arguments.repeat, verifier ? &*verifier : nullptr});
  share(ranks, query, worker, deliver);
  progress.clear();
  if (delivery) {
    delivery->finish();
  }
}

template <Weight W>
void solve(const SolveArguments& arguments, const LoadedGraph& loaded, const Graph<W>& graph,
           std::future<SolverOptions>& backend, const Ranks& ranks, const std::stop_token& stop) {
  const VertexIds ids(graph, arguments.one_based ? IdBase::one : IdBase::zero);
  const Question question(arguments, loaded.file, ids);
  const Query& query = question.query;
  const SolveOptions<W> options = solve_options<W>(arguments, query, stop);
  if (ranks.is_root()) {
    std::ranges::for_each(question.notices, notice);
  }

  SolverOptions solver_options = backend.get();
  solver_options.keep_arcs = query.needs_arcs();
  solver_options.no_through = question.no_through;
  Solver<W> solver(graph, solver_options);
  for (const std::string& text : {fallback_notice(solver.info()), solver.memory_notice()}) {
    if (!text.empty()) {
      notice(text);
    }
  }
  if (ranks.size() > 1) {
    require_agreement(
        ranks,
        Fingerprint(arguments, question).add(graph.offsets(), graph.heads(), graph.weights()));
  }
  const GraphDescription description = describe(loaded);
  answer_query(
      {arguments, description, ids, question, solver.info(), graph.arc_count(), ranks.size()},
      graph, solver, options, ranks);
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
  std::future<SolverOptions> backend = start_backend(arguments, ranks.local_rank());
  const LoadedGraph loaded = load_graph(arguments.graph, invocation.stop, !ranks.is_root());
  std::visit(
      [&](const auto& graph) { solve(arguments, loaded, graph, backend, ranks, invocation.stop); },
      loaded.file.graph);
}

}  // namespace gpusssp::cli
