#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "device/runtime/device.hpp"
#include "outputs/forest_reader.hpp"
#include "solver/engines.hpp"
#include "support/instantiate.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {
namespace {

template <Weight W>
SearcherOptions searcher_options(const Network<W>& network, const SolverOptions& given) {
  SearcherOptions options = SearcherOptions::of(given);
  options.reserved_bytes = network.all_arcs ? KeptArcs<W>::bytes_for(*network.all_arcs) : 0;
  options.zones = network.zones;
  return options;
}

template <Weight W>
class GpuEngine final : public Engine<W> {
 public:
  GpuEngine(const Network<W>& given, const SolverOptions& options)
      : Engine<W>(given.outline),
        device_(options.device),
        reverse_(given.reverse),
        searcher_(given.open_arcs, searcher_options(given, options)) {
    this->info = searcher_.info();
    memory_ = std::make_unique<ForestMemory<W>>(searcher_.resources());
    if (given.all_arcs) {
      const CurrentDevice current(device_);
      const Stopwatch stopwatch;
      arcs_ =
          std::make_unique<KeptArcs<W>>(*given.all_arcs, searcher_.resources().spilling_context());
      this->info.prepare_ms += stopwatch.elapsed_ms();
    }
  }
  GpuEngine(const GpuEngine&) = delete;
  GpuEngine& operator=(const GpuEngine&) = delete;
  ~GpuEngine() override { release_on(device_, memory_, arcs_); }

  void answer(const Plan<W>& plan, const TakeAnswer<W>& take, Conclusion<W>& conclusion) override {
    if (!searcher_.has_graph()) {
      set_weights({});  // New ones failed halfway, so the old ones are in force.
    }
    const TakeAnswer<W> take_asked = [&](Answer<W>&& answer) {
      if (!plan.gives.distances) {
        answer.distances.clear();  // A search gives those to its targets unasked.
      }
      take(std::move(answer));
    };
    if (plan.reads_trees || plan.request.path) {
      read_forests<W>({plan, searcher_, arcs_.get(), reverse_, *memory_}, take_asked, conclusion);
    } else {
      searcher_.run(plan.searches, plan.request, take_asked);
    }
  }

  void set_weights(const NewWeights<W>& update) override {
    const CurrentDevice current(device_);
    constexpr std::size_t updates_of_a_loop = 4;
    if (++update_count_ == updates_of_a_loop) {
      searcher_.resources().recycle_memory();
    }
    arcs_->set_weights(update, [&](const CsrArrays<W>& open) { searcher_.replace_graph(open); });
  }

  [[nodiscard]] std::size_t peak_device_bytes() const override {
    return searcher_.peak_device_bytes();
  }
  [[nodiscard]] HierarchyInfo hierarchy() const override { return searcher_.hierarchy(); }

  [[nodiscard]] std::string memory_notice() const override {
    std::vector<HostArray> arrays = searcher_.left_on_host();
    arrays.push_back({"the second copy of the arcs", arcs_ ? arcs_->host_bytes() : 0});
    return describe_host_arrays(arrays);
  }

 private:
  int device_;
  bool reverse_;
  std::size_t update_count_ = 0;
  Searcher<W> searcher_;
  std::unique_ptr<KeptArcs<W>> arcs_;
  std::unique_ptr<ForestMemory<W>> memory_;
};

}  // namespace

template <Weight W>
std::unique_ptr<Engine<W>> make_engine(const Network<W>& network, const SolverOptions& options) {
  return std::make_unique<GpuEngine<W>>(network, options);
}

#define GPUSSSP_INSTANTIATE(W) \
  template std::unique_ptr<Engine<W>> make_engine(const Network<W>&, const SolverOptions&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
