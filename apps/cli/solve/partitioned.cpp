// --partition: every rank reads its own share of the graph and takes part in every search. The root
// reports, and writes each tree as its pieces arrive.

#include <mpi.h>

#include <chrono>
#include <string>
#include <thread>
#include <variant>

#include <gpusssp/partition.hpp>

#include "cli/arguments/wording.hpp"
#include "cli/commands.hpp"
#include "cli/solve/delivery.hpp"
#include "cli/solve/startup.hpp"

namespace gpusssp::cli {
namespace {

template <Weight W>
void solve(const Question& question, const GraphShare<W>& share, const GraphShareFile& file,
           double read_ms, BackendChoice& backend, const Ranks& ranks,
           const std::stop_token& stop) {
  const SolveOptions<W> options = question.options<W>(stop);
  agree_on(question, ranks);
  PartitionedSolver<W> solver(MPI_COMM_WORLD, share,
                              backend.options_for(question.query, share.graph_vertex_count()));
  mention_handicaps(solver, ranks);

  GraphOutline<W> graph = solver.graph();
  graph.labels = file.labels;
  const GraphDescription description{
      question.arguments.graph.path,
      Format::galois,
      Direction::directed,
      std::nullopt,
      describe_size(graph.vertex_count, graph.arc_count, weight_type_of<W>),
      read_ms};
  const Sharing sharing{solver.partition().crossing_arcs, solver.partition().device_buffers};
  Delivery delivery({question, description, solver.info(), graph.arc_count, ranks.size(), sharing},
                    graph, ranks, stop);

  const std::span targets = question.query.targets;
  const auto check = [&](const Query& /*query*/, const Result<W>& result) {
    const Answer<W>& answer = result.answer;
    return targets.empty()
               ? solver.check_tree(answer, options)
               : solver.check_route(answer.sources, targets.front(),
                                    {answer.distances.front(), answer.paths.vertices, {}}, options);
  };
  Worker<W, PartitionedSolver<W>> worker(solver, question, options, check);
  worker.answer(question.query, [&](Result<W>& result) {
    result.circumstances.exchanges = solver.traffic().exchanges;
    result.circumstances.exchanged_bytes = solver.traffic().bytes;
    delivery.add(result, [&] {
      if (targets.empty()) {
        solver.gather(result.answer, [&](const Answer<W>& piece) { delivery.write_rows(piece); });
      } else {
        delivery.write_rows(result.answer);
      }
    });
  });
  // No file appears unless every rank has come this far.
  MPI_Barrier(MPI_COMM_WORLD);
  delivery.finish();
}

void read_and_solve(const SolveArguments& arguments, const Ranks& ranks,
                    const std::stop_token& stop) {
  BackendChoice backend(arguments, ranks);
  ReadOptions options = arguments.graph.options;
  options.stop = stop;
  options.wording = as_flag;
  const Clock::time_point start = Clock::now();
  const GraphShareFile file =
      read_graph_share_file(arguments.graph.path, static_cast<int>(ranks.rank()),
                            static_cast<int>(ranks.size()), options);
  const double read_ms = milliseconds_since(start);
  if (ranks.is_root()) {
    for (const std::string& text : file.notices) {
      notice(arguments.graph.path + ": " + text);
    }
  }
  if (ranks.size() == 1) {
    notice("this one process holds the whole graph; mpirun -n N or srun starts more ranks");
  }
  const auto solve_share = [&](const auto& share) {
    const VertexIds ids(share.graph_vertex_count(), file.labels, arguments.layout.base);
    solve(Question(arguments, ids), share, file, read_ms, backend, ranks, stop);
  };
  std::visit(solve_share, file.share);
}

}  // namespace

void solve_partitioned(const SolveArguments& arguments, const Ranks& ranks,
                       const std::stop_token& stop) {
  // The first rank to report an error ends the job, and gives it its status. So that the cause is
  // named once, the others hold back for longer than a launcher takes to stop them.
  constexpr std::chrono::seconds pause(3);
  try {
    read_and_solve(arguments, ranks, stop);
  } catch (const RankFailed&) {
    std::this_thread::sleep_for(3 * pause);
    throw;
  } catch (const Error&) {
    if (!ranks.is_root()) {  // As a rule the root has met the same.
      std::this_thread::sleep_for(pause);
    }
    throw;
  }
}

}  // namespace gpusssp::cli
