// --partition: every rank reads its own share of the graph and takes part in every search. The root
// reports, and writes each tree as its pieces arrive.

#include <mpi.h>

#include <chrono>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <variant>

#include <gpusssp/partition.hpp>

#include "backend.hpp"
#include "commands.hpp"
#include "delivery.hpp"
#include "wording.hpp"

namespace gpusssp::cli {
namespace {

template <Weight W>
class Job {
 public:
  Job(const Setting& setting, PartitionedSolver<W>& solver, const Ranks& ranks,
      const SolveOptions<W>& options, const std::shared_ptr<const Labels>& labels)
      : setting_(setting),
        arguments_(setting.arguments),
        query_(setting.question.query),
        solver_(solver),
        options_(options) {
    if (ranks.is_root() && arguments_.output) {
      ResultLayout layout = result_layout(arguments_, setting.question);
      layout.stop = options.stop;
      GraphOutline<W> outline = solver.graph();
      outline.labels = labels;
      writer_ = std::make_unique<ResultWriter>(*arguments_.output, outline, layout);
    }
    report_ = ranks.is_root() ? make_report(setting) : nullptr;
  }

  void search(std::span<const Vertex> sources) {
    Result<W> result{.answer = {}, .backend = solver_.info().backend};
    result.answer.sources.assign(sources.begin(), sources.end());
    if (query_.targets.empty()) {
      find_tree(result);
    } else {
      find_route(result);
    }
  }

  void finish() {
    write([](ResultWriter& writer) { writer.commit(); });
    if (report_) {
      report_->finish(write_ms_);
    }
  }

 private:
  void find_tree(Result<W>& result) {
    const std::span<const Vertex> sources = result.answer.sources;
    const TreeShare<W> tree = repeated([&] {
      return arguments_.nearest ? solver_.solve_nearest(sources, options_)
                                : solver_.solve(sources.front(), options_);
    });
    result.answer.summary = tree.summary;
    result.answer.statistics = tree.statistics;
    report(result, arguments_.verify ? solver_.check_tree(tree, options_) : std::nullopt);
    if (arguments_.writes_distances() || (arguments_.output && arguments_.predecessors)) {
      const Clock::time_point start = Clock::now();
      Vertex next = 0;
      solver_.gather(tree, [&](const Tree<W>& piece) {
        Answer<W> rows;
        static_cast<Tree<W>&>(rows) = piece;
        rows.row_count = piece.distances.size();
        rows.first_vertex = std::exchange(next, next + static_cast<Vertex>(rows.row_count));
        writer_->add(result_table(setting_, rows));
      });
      write_ms_ += milliseconds_since(start);
    } else {
      write([&](ResultWriter& writer) { writer.add(result_table(setting_, result.answer)); });
    }
  }

  void find_route(Result<W>& result) {
    Answer<W>& answer = result.answer;
    const Vertex target = query_.targets.front();
    const Route<W> route =
        repeated([&] { return solver_.route_nearest(answer.sources, target, options_); });
    answer.row_count = 1;
    answer.distances = {route.distance};
    if (arguments_.nearest) {
      answer.nearest_sources = {route.path.empty() ? no_vertex : route.path.front()};
    }
    answer.paths = {{0, route.path.size()}, route.path, {}};
    answer.statistics = route.statistics;
    report(result, arguments_.verify ? solver_.check_route(answer.sources, target, route, options_)
                                     : std::nullopt);
    write([&](ResultWriter& writer) { writer.add(result_table(setting_, answer)); });
  }

  /// With --repeat, the last of many results, given their median time. Only one is held at a time.
  [[nodiscard]] auto repeated(const auto& solve) const {
    std::vector<double> times;
    for (unsigned run = 0; run < arguments_.repeat.value_or(0); ++run) {
      times.push_back(solve().statistics.solve_ms);
    }
    auto last = solve();
    if (!times.empty()) {
      times.front() = last.statistics.solve_ms;  // in place of the warm-up's
      last.statistics.solve_ms = median(times);
    }
    return last;
  }

  void report(Result<W>& result, const std::optional<Difference>& difference) {
    if (!report_) {
      return;
    }
    result.fault = difference ? describe(*difference, setting_.ids) : "";
    Finding finding = to_finding(query_, result);
    finding.peak_device_bytes = solver_.peak_device_bytes();
    finding.exchanges = solver_.traffic().exchanges;
    finding.exchanged_bytes = solver_.traffic().bytes;
    report_->add(finding);
    flush_output();
    refuse_if_wrong(result, setting_.ids);
  }

  void write(const auto& step) {
    if (writer_) {
      const Clock::time_point start = Clock::now();
      step(*writer_);
      write_ms_ += milliseconds_since(start);
    }
  }

  const Setting& setting_;
  const SolveArguments& arguments_;
  const Query& query_;
  PartitionedSolver<W>& solver_;
  const SolveOptions<W>& options_;
  /// Both are null but on the root.
  std::unique_ptr<ResultWriter> writer_;
  std::unique_ptr<Report> report_;
  double write_ms_ = 0;
};

/// The root speaks for all if they have the same to say.
void mention(const Ranks& ranks, const std::string& text) {
  const bool is_common = ranks.all_agree(std::hash<std::string>()(text));
  if (!text.empty() && (!is_common || ranks.is_root())) {
    notice(is_common ? text : "rank " + std::to_string(ranks.rank()) + ": " + text);
  }
}

template <Weight W>
void solve(const SolveArguments& arguments, const GraphShare<W>& share,
           const std::shared_ptr<const Labels>& labels, double read_ms,
           std::future<SolverOptions>& backend, const Ranks& ranks, const std::stop_token& stop) {
  const VertexIds ids(share.graph_vertex_count(), labels,
                      arguments.one_based ? IdBase::one : IdBase::zero);
  const Question question(arguments, ids);
  const SolveOptions<W> options = solve_options<W>(arguments, question.query, stop);
  if (ranks.is_root()) {
    std::ranges::for_each(question.notices, notice);
  }
  require_agreement(ranks, Fingerprint(arguments, question));

  PartitionedSolver<W> solver(MPI_COMM_WORLD, share, backend.get());
  mention(ranks, fallback_notice(solver.info()));
  mention(ranks, solver.memory_notice());
  const ArcIndex arc_count = solver.graph().arc_count;
  const GraphDescription graph{arguments.graph.path,
                               Format::galois,
                               Direction::directed,
                               std::nullopt,
                               describe_size(ids.vertex_count(), arc_count, weight_type_of<W>),
                               read_ms};
  const Setting setting{
      arguments,     graph,
      ids,           question,
      solver.info(), arc_count,
      ranks.size(),  Sharing{solver.partition().crossing_arcs, solver.partition().device_buffers}};

  Job<W> job(setting, solver, ranks, options, labels);
  const std::span sources = question.query.sources;
  const std::size_t step = arguments.nearest ? sources.size() : 1;
  for (std::size_t first = 0; first < sources.size(); first += step) {
    job.search(sources.subspan(first, step));
  }
  // No file appears unless every rank has come this far.
  MPI_Barrier(MPI_COMM_WORLD);
  job.finish();
}

void read_and_solve(const SolveArguments& arguments, const Ranks& ranks,
                    const std::stop_token& stop) {
  std::future<SolverOptions> backend = start_backend(arguments, ranks.local_rank());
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
  std::visit(
      [&](const auto& share) {
        solve(arguments, share, file.labels, read_ms, backend, ranks, stop);
      },
      file.share);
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
