#include "gpu/tree/tree_engine.hpp"

#include <algorithm>
#include <exception>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "gpu/device_engine.hpp"
#include "gpu/runtime/device.hpp"
#include "gpu/runtime/device_memory.hpp"
#include "gpu/tree/catchment_reader.cuh"
#include "gpu/tree/forest_reader.cuh"
#include "gpu/tree/kept_arcs.cuh"
#include "support/instantiate.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {
namespace {

/// Whether the search engine can answer by itself, and so end searches early.
template <Weight W>
bool is_plain(std::span<const Search> searches, const Request<W>& request, const Query& query) {
  if (query.needs_arcs() || query.reached_only || !query.vertex_values.empty() ||
      query.k_nearest != 0) {
    return false;
  }
  const auto has_one_target = [](const Search& search) { return search.targets.size() == 1; };
  return searches.front().targets.empty() ||
         (!request.nearest_sources &&
          (!query.paths || std::ranges::all_of(searches, has_one_target)));
}

template <Weight W>
void answer_plainly(Engine<W>& engine, std::span<const Search> searches, const Request<W>& request,
                    const Query& query, const AnswerSink<W>& sink) {
  const bool has_targets = !searches.front().targets.empty();
  Request<W> plain = request;
  plain.distances = request.distances && !has_targets;
  plain.path = query.paths;
  engine.run(searches, plain, [&](Outcome<W>&& outcome) {
    Answer<W> answer;
    const auto trade_arrays = [&] {
      if (request.distances) {
        answer.distances.swap(has_targets ? outcome.target_distances : outcome.tree.distances);
      }
      answer.predecessors.swap(outcome.tree.predecessors);
      answer.nearest_sources.swap(outcome.tree.nearest_sources);
    };
    trade_arrays();
    if (query.paths) {
      answer.paths.offsets = {0, outcome.path.size()};
      answer.paths.vertices = std::move(outcome.path);
    }
    answer.summary = outcome.tree.summary;
    answer.statistics = outcome.tree.statistics;
    sink(std::move(answer));
    trade_arrays();  // The engine fills again whatever the sink has left.
  });
}

template <Weight W>
class GpuTreeEngine final : public TreeEngine<W> {
 public:
  GpuTreeEngine(std::unique_ptr<Engine<W>> engine, const CsrArrays<W>& graph,
                const EngineOptions& options, bool keep_arcs)
      : options_(options),
        owned_engine_(std::move(engine)),
        engine_(dynamic_cast<DeviceEngine<W>&>(*owned_engine_)) {
    if (keep_arcs) {
      const CurrentDevice current(options.device);
      arcs_ = std::make_unique<KeptArcs<W>>(graph, engine_.resources().spilling_context());
    }
  }
  GpuTreeEngine(const GpuTreeEngine&) = delete;
  GpuTreeEngine(GpuTreeEngine&&) = delete;
  GpuTreeEngine& operator=(const GpuTreeEngine&) = delete;
  GpuTreeEngine& operator=(GpuTreeEngine&&) = delete;

  ~GpuTreeEngine() override {
    // Freeing on a thread without a device would start CUDA on the first one.
    try {
      const CurrentDevice current(options_.device);
      arcs_.reset();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): CUDA has shut down
    }
  }

  Loads answer(std::span<const Search> searches, const Request<W>& request, const Query& query,
               const AnswerSink<W>& sink) override {
    if (!engine_.has_graph()) {  // New weights failed halfway, so the old ones are in force.
      const CurrentDevice current(options_.device);
      replace_with_open_arcs(engine_, arcs_->view());
    }
    if (is_plain(searches, request, query)) {
      answer_plainly<W>(engine_, searches, request, query, sink);
      return {};
    }
    const CurrentDevice current(options_.device);
    const AnswerSink<W> hand_over = [&](Answer<W>&& answer) {
      current.step_aside([&] { sink(std::move(answer)); });
    };
    ForestReader<W> forest(engine_, arcs_.get(), options_.reverse, request, query);
    if (query.k_nearest != 0) {
      hand_over(forest.read_k_nearest(searches));
    } else if (CatchmentReader<W>::serves(request, query)) {
      CatchmentReader<W>(engine_, forest, request, query).read(searches, hand_over);
    } else {
      forest.read(searches, hand_over);
    }
    return std::move(forest).loads();
  }

  void set_weights(const NewWeights<W>& update) override {
    const CurrentDevice current(options_.device);
    arcs_->set_weights(update, engine_);
  }

  void deliver(std::span<const std::byte> bytes, void* destination) const override {
    copy_bytes(destination, bytes.data(), bytes.size(), options_);
  }

  [[nodiscard]] std::size_t peak_device_bytes() const override {
    return engine_.peak_device_bytes();
  }
  [[nodiscard]] HierarchyInfo hierarchy() const override { return engine_.hierarchy(); }

  [[nodiscard]] std::string memory_notice() const override {
    std::vector<HostArray> arrays = engine_.left_on_host();
    arrays.push_back({"the second copy of the arcs", arcs_ ? arcs_->host_bytes() : 0});
    return describe_host_arrays(arrays);
  }

 private:
  EngineOptions options_;
  std::unique_ptr<Engine<W>> owned_engine_;
  DeviceEngine<W>& engine_;
  std::unique_ptr<KeptArcs<W>> arcs_;
};

}  // namespace

template <Weight W>
PreparedTreeEngine<W> make_tree_engine(const CsrArrays<W>& graph, const EngineOptions& options,
                                       bool keep_arcs) {
  EngineOptions with_room = options;
  with_room.reserved_bytes += keep_arcs ? KeptArcs<W>::bytes_for(graph) : 0;
  PreparedEngine<W> prepared = make_engine(graph, with_room);
  const Stopwatch stopwatch;
  auto engine =
      std::make_unique<GpuTreeEngine<W>>(std::move(prepared.engine), graph, options, keep_arcs);
  return {std::move(engine), std::move(prepared.device_name), prepared.upload_ms,
          prepared.prepare_ms + stopwatch.elapsed_ms()};
}

void copy_bytes(void* to, const void* from, std::size_t bytes, const EngineOptions& options) {
  const CurrentDevice current(options.device);
  cudaStream_t stream = options.stream.value_or(cudaStreamPerThread);
  copy_async(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), bytes, stream);
  synchronize(stream);
}

#define GPUSSSP_INSTANTIATE(W) \
  template PreparedTreeEngine<W> make_tree_engine(const CsrArrays<W>&, const EngineOptions&, bool);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
