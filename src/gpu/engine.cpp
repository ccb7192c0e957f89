// The GPU backend: a device's resources, a graph prepared on it, and the runners that search it.

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include <gpusssp/error.hpp>

#include "gpu/backend.hpp"
#include "gpu/device_engine.hpp"
#include "gpu/dispatcher.hpp"
#include "gpu/graph/device_graph.hpp"
#include "gpu/graph/topology.hpp"
#include "gpu/runtime/delivery.hpp"
#include "gpu/runtime/device.hpp"
#include "gpu/runtime/resources.hpp"
#include "gpu/stepping/search_runner.hpp"
#include "support/instantiate.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {
namespace {

/// Fails at once, and with the whole amount, if the graph cannot fit.
template <Weight W>
void require_room(const CsrArrays<W>& graph, const EngineOptions& options) {
  const auto vertices = static_cast<Vertex>(graph.offsets.size() - 1);
  const std::size_t csr_bytes =
      DeviceGraph<W>::csr_bytes(vertices, graph.heads.size(), options.keep_positions);
  // The arcs are there twice while they are packed or turned round.
  const bool twice = !graph.on_device || options.reverse;
  require_device_bytes(
      csr_bytes +
      std::max(twice ? csr_bytes : 0, DeviceGraph<W>::leading_bytes(vertices, few_slots) +
                                          SearchRunner<W>::held_bytes(vertices, options.tuning)));
}

template <Weight W>
class GpuEngine final : public DeviceEngine<W> {
 public:
  /// The device must be current.
  GpuEngine(const CsrArrays<W>& graph, const EngineOptions& options)
      : options_(options),
        vertex_count_(static_cast<Vertex>(graph.offsets.size() - 1)),
        device_(std::make_unique<DeviceResources>(options.device, options.stream)) {
    replace_graph(graph);
  }
  GpuEngine(const GpuEngine&) = delete;
  GpuEngine(GpuEngine&&) = delete;
  GpuEngine& operator=(const GpuEngine&) = delete;
  GpuEngine& operator=(GpuEngine&&) = delete;

  ~GpuEngine() override {
    // Freeing on a thread without a device would start CUDA on the first one.
    try {
      const CurrentDevice current(options_.device);
      dispatcher_.reset();
      device_.reset();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): CUDA has shut down
    }
  }

  void run(std::span<const Search> searches, const Request<W>& request,
           const OutcomeSink<W>& sink) override {
    if (searches.empty()) {
      return;
    }
    const CurrentDevice current(options_.device);
    const OutcomeSink<W> hand_over = [&](Outcome<W>&& outcome) {
      current.step_aside([&] { sink(std::move(outcome)); });
    };
    Delivery<W> delivery(request, hand_over, vertex_count_, device_->stream());
    dispatcher_->run(searches, request, delivery);
  }

  void replace_graph(const CsrArrays<W>& graph) override {
    const CurrentDevice current(options_.device);
    if (dispatcher_) {
      dispatcher_->drop_hierarchy();
    }
    require_room(graph, options_);
    const double build_ms = dispatcher_ ? hierarchy().build_ms : 0;
    dispatcher_ = std::make_unique<Dispatcher<W>>(upload_graph(graph), options_, *device_);
    earlier_build_ms_ = build_ms;
  }

  [[nodiscard]] HierarchyInfo hierarchy() const override {
    HierarchyInfo info = dispatcher_->hierarchy();
    info.build_ms += earlier_build_ms_;
    return info;
  }

  [[nodiscard]] DeviceResources& resources() override { return *device_; }
  [[nodiscard]] GraphView<W> graph() const override { return dispatcher_->graph(); }
  [[nodiscard]] std::size_t peak_device_bytes() const override { return device_->peak_bytes(); }
  [[nodiscard]] double upload_ms() const { return upload_ms_; }

 private:
  [[nodiscard]] DeviceCsr<W> upload_graph(const CsrArrays<W>& graph) {
    const auto positions = options_.keep_positions ? graph.positions : std::span<const ArcIndex>();
    Topology topology({graph.offsets, graph.heads, positions, graph.on_device}, device_->context());
    DeviceCsr<W> csr = topology.with_weights(graph.weights, options_.keep_positions);
    upload_ms_ = topology.upload_ms();
    return csr;
  }

  EngineOptions options_;
  Vertex vertex_count_;
  double upload_ms_ = 0;
  /// For the graphs that were replaced.
  double earlier_build_ms_ = 0;
  std::unique_ptr<DeviceResources> device_;
  std::unique_ptr<Dispatcher<W>> dispatcher_;
};

}  // namespace

template <Weight W>
PreparedEngine<W> make_engine(const CsrArrays<W>& graph, const EngineOptions& options) {
  if (const auto reason = why_unusable(options.device)) {
    throw DeviceError(*reason);
  }
  const CurrentDevice current(options.device);
  const Stopwatch stopwatch;
  auto engine = std::make_unique<GpuEngine<W>>(graph, options);
  const double upload_ms = engine->upload_ms();
  const double prepare_ms = stopwatch.elapsed_ms() - upload_ms;
  return {std::move(engine), device_name(options.device), upload_ms, prepare_ms};
}

#define GPUSSSP_INSTANTIATE(W) \
  template PreparedEngine<W> make_engine(const CsrArrays<W>&, const EngineOptions&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
