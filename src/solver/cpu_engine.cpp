#include <algorithm>
#include <atomic>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "outputs/cpu_pass.hpp"
#include "search/dijkstra/kept_arcs.hpp"
#include "solver/engines.hpp"
#include "support/instantiate.hpp"
#include "support/memory.hpp"
#include "support/parallel.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::cpu {
namespace {

/// One thread's arrays, which outlast a query so that a small one need not allocate them.
template <Weight W>
struct Scratch {
  Dijkstra<W> dijkstra;
  std::vector<ArcIndex> entering{};
};

/// One thread's part in a query.
template <Weight W>
class Worker {
 public:
  Worker(const Job<W>& job, const KeptArcs<W>* arcs, bool reverse, Scratch<W>& scratch)
      : job_(&job), arcs_(arcs), reverse_(reverse), scratch_(&scratch) {
    for (const Output<W>* output : job.plan.outputs) {
      passes.push_back(output->cpu_pass(job));
    }
  }

  /// `first_row` and `first_source` count those of the searches before.
  void answer(const Search& search, std::size_t first_row, std::size_t first_source,
              Answer<W>& answer) {
    const Stopwatch stopwatch;
    const Plan<W>& plan = job_->plan;
    const Vertex vertex_count = job_->network.vertex_count();
    Request<W> request = plan.request;
    request.starting_costs =
        request.starting_costs.subspan(request.starting_costs.empty() ? 0 : first_source);
    const SettledTree<W>& tree = scratch_->dijkstra.run(job_->network, search, request);
    if (plan.reads_arcs) {
      scratch_->entering.resize(vertex_count, no_arc);
      arcs_->find_entering(tree.settled, tree.predecessors, reverse_, scratch_->entering);
    }
    if (plan.query.reached_only) {
      reached_ = tree.settled;
      std::ranges::sort(reached_);
    }
    const std::span rows = plan.query.reached_only ? reached_ : search.targets;
    answer.clear();
    answer.row_count = rows.empty() ? vertex_count : rows.size();
    answer.summary = plan.has_targets() ? Summary<W>() : tree.summary();
    for (const auto& pass : passes) {
      pass->read({tree, scratch_->entering.data(), rows, answer.row_count, first_row}, answer);
    }
    answer.statistics.solve_ms = stopwatch.elapsed_ms();
  }

  std::vector<std::unique_ptr<Pass<W>>> passes;

 private:
  const Job<W>* job_;
  const KeptArcs<W>* arcs_;
  bool reverse_;
  Scratch<W>* scratch_;
  std::vector<Vertex> reached_;
};

template <Weight W>
class CpuEngine final : public Engine<W> {
 public:
  explicit CpuEngine(const Network<W>& given)
      : Engine<W>(given.outline),
        reverse_(given.reverse),
        zones_(given.zones),
        searched_(given.open_arcs, reverse_, zones_),
        arcs_(given.all_arcs ? std::make_unique<KeptArcs<W>>(*given.all_arcs) : nullptr) {
    scratches_.push_back({Dijkstra<W>(searched_.vertex_count())});
  }

  void answer(const Plan<W>& plan, const TakeAnswer<W>& take, Conclusion<W>& conclusion) override {
    const Job<W> job{plan, searched_, arcs_ ? arcs_->order : ArcOrderView(), arcs_.get(), reverse_};
    std::vector<Worker<W>> workers;
    workers.emplace_back(job, arcs_.get(), reverse_, scratches_.front());
    if (std::ranges::none_of(workers.front().passes, &Pass<W>::searches_by_itself)) {
      search(job, workers, take);
    }
    for (std::size_t output = 0; output < plan.outputs.size(); ++output) {
      Pass<W>& pass = *workers.front().passes[output];
      for (const Worker<W>& other : std::span(workers).subspan(1)) {
        pass.absorb(*other.passes[output]);
      }
      pass.conclude(conclusion);
    }
  }

  void set_weights(const NewWeights<W>& update) override {
    arcs_->set_weights(update,
                       [&](const CsrArrays<W>& arcs, std::span<const std::uint8_t> closures) {
                         searched_ = BoostNetwork<W>(arcs, reverse_, zones_, closures);
                       });
  }

 private:
  /// In waves, each long enough to be worth its threads, and short enough for answers to keep
  /// coming. No answer depends on which thread finds it.
  void search(const Job<W>& job, std::vector<Worker<W>>& workers, const TakeAnswer<W>& take) {
    constexpr double wave_ms = 10;
    std::vector<Answer<W>> answers;
    std::vector<std::size_t> first_rows{0};
    std::vector<std::size_t> first_sources{0};
    std::size_t wave = 1;
    for (std::span searches(job.plan.searches); !searches.empty();) {
      answers.resize(std::min(wave, searches.size()));
      first_rows = {first_rows.back()};
      first_sources = {first_sources.back()};
      for (const Search& next : searches.first(answers.size())) {
        first_sources.push_back(first_sources.back() + next.sources.size());
        first_rows.push_back(first_rows.back() + (next.targets.empty() ? searched_.vertex_count()
                                                                       : next.targets.size()));
      }
      const std::size_t threads = std::min(workers.size(), answers.size());
      std::atomic<std::size_t> started = 0;
      const Stopwatch stopwatch;
      parallel_for(threads, static_cast<unsigned>(threads), [&](std::size_t thread) {
        for (std::size_t index = started++; index < answers.size(); index = started++) {
          workers[thread].answer(searches[index], first_rows[index], first_sources[index],
                                 answers[index]);
        }
      });
      const double each_ms = stopwatch.elapsed_ms() * static_cast<double>(threads) /
                             static_cast<double>(answers.size());
      for (Answer<W>& answer : answers) {
        answer.statistics.solve_ms /= static_cast<double>(threads);
        take(std::move(answer));
      }
      searches = searches.subspan(answers.size());
      if (workers.size() == 1 && each_ms * static_cast<double>(searches.size()) > wave_ms) {
        hire(job, workers, searches.size());
      }
      // Later searches may be far larger than these, so a wave grows by degrees.
      const auto most_rounds = std::min<std::size_t>(1 + (2 * wave / workers.size()), 256);
      const double rounds = std::clamp(wave_ms / each_ms, 1.0, static_cast<double>(most_rounds));
      wave = workers.size() * static_cast<std::size_t>(rounds);
    }
  }

  /// A worker for each core, as far as a quarter of the memory goes.
  void hire(const Job<W>& job, std::vector<Worker<W>>& workers, std::size_t searches) {
    const double bytes_each =
        (100.0 * searched_.vertex_count()) + (16.0 * static_cast<double>(job.order.side_count()));
    const auto affordable = static_cast<std::size_t>(memory_limit() / 4 / bytes_each);
    const auto count = std::min<std::size_t>({thread_count(), searches, affordable});
    while (scratches_.size() < count) {
      scratches_.push_back({Dijkstra<W>(searched_.vertex_count())});
    }
    while (workers.size() < count) {
      workers.emplace_back(job, arcs_.get(), reverse_, scratches_[workers.size()]);
    }
  }

  bool reverse_;
  std::vector<Vertex> zones_;
  BoostNetwork<W> searched_;
  std::unique_ptr<KeptArcs<W>> arcs_;
  std::deque<Scratch<W>> scratches_;
};

}  // namespace

template <Weight W>
std::unique_ptr<Engine<W>> make_engine(const Network<W>& network) {
  const Stopwatch stopwatch;
  auto engine = std::make_unique<CpuEngine<W>>(network);
  engine->info.device_name = dijkstra_name;
  engine->info.prepare_ms = stopwatch.elapsed_ms();
  return engine;
}

#define GPUSSSP_INSTANTIATE(W) template std::unique_ptr<Engine<W>> make_engine(const Network<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::cpu
