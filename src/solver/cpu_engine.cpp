#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "outputs/cpu_pass.hpp"
#include "search/dijkstra/kept_arcs.hpp"
#include "solver/engines.hpp"
#include "support/instantiate.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::cpu {
namespace {

template <Weight W>
class CpuEngine final : public Engine<W> {
 public:
  explicit CpuEngine(const Network<W>& given)
      : Engine<W>(given.outline),
        reverse_(given.reverse),
        zones_(given.zones),
        searched_(given.open_arcs, reverse_, zones_),
        arcs_(given.all_arcs ? std::make_unique<KeptArcs<W>>(*given.all_arcs) : nullptr),
        dijkstra_(searched_.vertex_count()) {}

  void answer(const Plan<W>& plan, const TakeAnswer<W>& take, Conclusion<W>& conclusion) override {
    const Job<W> job{plan, searched_, arcs_ ? arcs_->order : ArcOrderView()};
    Passes passes;
    for (const Output<W>* output : plan.outputs) {
      passes.push_back(output->cpu_pass(job));
    }
    if (std::ranges::none_of(passes, &Pass<W>::searches_by_itself)) {
      search(job, passes, take);
    }
    for (const auto& pass : passes) {
      pass->conclude(conclusion);
    }
  }

  void set_weights(const NewWeights<W>& update) override {
    arcs_->set_weights(update,
                       [&](const CsrArrays<W>& arcs, std::span<const std::uint8_t> closures) {
                         searched_ = BoostNetwork<W>(arcs, reverse_, zones_, closures);
                       });
  }

 private:
  using Passes = std::vector<std::unique_ptr<Pass<W>>>;

  void search(const Job<W>& job, const Passes& passes, const TakeAnswer<W>& take) {
    const Plan<W>& plan = job.plan;
    const Vertex vertex_count = searched_.vertex_count();
    entering_.resize(plan.reads_arcs ? vertex_count : entering_.size(), no_arc);
    std::vector<Vertex> reached;
    Answer<W> answer;
    std::size_t first_row = 0;
    for (const Search& search : plan.searches) {
      const Stopwatch stopwatch;
      const SettledTree<W>& tree = dijkstra_.run(searched_, search, plan.request);
      if (plan.reads_arcs) {
        arcs_->find_entering(tree.settled, tree.predecessors, reverse_, entering_);
      }
      if (plan.query.reached_only) {
        reached = tree.settled;
        std::ranges::sort(reached);
      }
      const std::span rows = plan.query.reached_only ? reached : search.targets;
      const Reading<W> reading{tree, entering_.data(), rows,
                               rows.empty() ? vertex_count : rows.size(), first_row};
      first_row += reading.row_count;
      answer.clear();
      answer.row_count = reading.row_count;
      answer.summary = plan.has_targets() ? Summary<W>() : tree.summary();
      for (const auto& pass : passes) {
        pass->read(reading, answer);
      }
      answer.statistics.solve_ms = stopwatch.elapsed_ms();
      take(std::move(answer));  // NOLINT(bugprone-use-after-move): it is cleared first
    }
  }

  bool reverse_;
  std::vector<Vertex> zones_;
  BoostNetwork<W> searched_;
  std::unique_ptr<KeptArcs<W>> arcs_;
  Dijkstra<W> dijkstra_;
  std::vector<ArcIndex> entering_;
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
