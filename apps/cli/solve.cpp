#include <algorithm>
#include <array>
#include <cstdlib>
#include <future>
#include <string_view>
#include <thread>
#include <utility>

#include <gpusssp/gpusssp.hpp>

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

/// Starts CUDA beside the reading. The thread is detached so that an error need not wait for it.
std::future<SolverOptions> start_backend(const SolveArguments& arguments, int local_rank) {
  // CUDA would set up eight queues to the GPU, a quarter of its start and its end. One will do.
  ::setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
  const SolverOptions asked{
      .backend = arguments.backend, .reverse = arguments.reverse, .hierarchy = arguments.hierarchy};
  std::packaged_task task([asked, device = arguments.device, local_rank] {
    SolverOptions options = asked;
    if (options.backend != Backend::cpu) {
      // The ranks on a machine take its GPUs in turn.
      options.device = device.value_or(local_rank % std::max(gpu_count(), 1));
      static_cast<void>(why_gpu_unusable(options.device));
    }
    return options;
  });
  std::future<SolverOptions> started = task.get_future();
  std::thread(std::move(task)).detach();
  return started;
}

/// Differs, as a rule, between processes that were asked different things.
template <Weight W>
std::uint64_t fingerprint(const SolveArguments& arguments, const Question& question,
                          const Graph<W>& graph) {
  std::uint64_t hash = 0;
  const auto add = [&](const auto& range) {
    const std::span bytes = std::as_bytes(std::span(range));
    hash = (31 * hash) + std::hash<std::string_view>()(
                             {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  };
  add(graph.offsets());
  add(graph.heads());
  add(graph.weights());
  const Query& query = question.query;
  add(query.sources);
  add(query.targets);
  std::ranges::for_each(query.sums, add);
  add(query.vertex_values);
  add(query.demand);
  add(question.no_through);
  add(std::array{query.k_nearest});
  add(arguments.cutoff.value_or(""));
  add(arguments.output.value_or(""));
  add(std::array{arguments.nearest, arguments.reverse, arguments.predecessors, arguments.verify,
                 arguments.target.has_value(), query.pairing == Pairing::pairs, query.arcs,
                 query.paths, query.reached_only});
  return hash;
}

template <Weight W>
SolveOptions<W> solve_options(const SolveArguments& arguments, const Query& query,
                              const std::stop_token& stop) {
  const bool has_targets = !query.targets.empty();
  return {.distances = has_targets || arguments.verify ||
                       (arguments.writes_distances() && !arguments.total_file),
          .predecessors = arguments.predecessors || (arguments.verify && query.arcs),
          .cutoff = parse_cutoff<W>(arguments.cutoff),
          .delta = arguments.delta,
          .stop = stop};
}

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
  solver_options.device_memory = arguments.device_memory;
  solver_options.keep_arcs = query.needs_arcs();
  solver_options.no_through = question.no_through;
  Solver<W> solver(graph, solver_options);
  if (const std::string& reason = solver.info().fallback_reason; !reason.empty()) {
    notice("solving on the CPU with Boost.Graph: " + reason);
  }
  if (const std::string text = solver.memory_notice(); !text.empty()) {
    notice(text);
  }
  // This also waits for every rank to be ready, so that one which cannot start fails the job.
  if (ranks.size() > 1 && !ranks.all_agree(fingerprint(arguments, question, graph))) {
    throw InputError(
        "the job's processes have different graphs or queries; --no-mpi lets each work alone");
  }
  answer_query({arguments, loaded, ids, question, solver.info(), graph.arc_count(), ranks.size(),
                graph.arc_positions()},
               graph, solver, options, ranks);
}

}  // namespace

void run(const SolveArguments& arguments, const Invocation& invocation) {
  const Ranks ranks(invocation.argv, arguments.no_mpi, invocation.stop);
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
