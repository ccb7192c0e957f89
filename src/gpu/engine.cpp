// The GPU backend: a device's resources, a graph prepared on it, and the runners that search it.

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>

#include "gpu/backend.hpp"
#include "gpu/device_engine.hpp"
#include "gpu/dispatcher.hpp"
#include "gpu/graph/device_csr.hpp"
#include "gpu/graph/memory_plan.hpp"
#include "gpu/hierarchy/build.hpp"
#include "gpu/runtime/delivery.hpp"
#include "gpu/runtime/device.hpp"
#include "gpu/runtime/resources.hpp"
#include "gpu/stepping/search_runner.hpp"
#include "support/instantiate.hpp"
#include "support/message.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {
namespace {

[[noreturn]] void refuse_labels(std::size_t needed_bytes, std::size_t free_bytes) {
  throw OutOfDeviceMemory(message(
      "not enough GPU memory even for the vertices' labels: ", whole_mebibytes(needed_bytes),
      " MiB needed, ", free_bytes / mebibyte, " MiB free; several GPUs can share a graph through ",
      Option::partition));
}

template <Weight W>
class GpuEngine final : public DeviceEngine<W> {
 public:
  /// The device must be current.
  GpuEngine(const CsrArrays<W>& graph, const EngineOptions& options)
      : options_(options),
        vertex_count_(graph.vertex_count()),
        device_(std::make_unique<DeviceResources>(options.device, options.stream,
                                                  options.device_memory)) {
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
    Delivery<W> delivery(searches, request, hand_over, vertex_count_, *device_);
    dispatcher_->run(searches, request, delivery);
  }

  void replace_graph(const CsrArrays<W>& graph) override {
    const CurrentDevice current(options_.device);
    earlier_build_ms_ = hierarchy().build_ms;
    const std::size_t free_bytes = release_graph();

    const DeviceContext context = device_->spilling_context();
    const auto graph_needs = GraphNeeds::of<W>(vertex_count_, graph.heads.size());
    const WorkspaceNeeds workspace = SearchRunner<W>::needs(vertex_count_, options_.tuning);
    // By the time that a graph is replaced, the caller has taken what it reserved.
    const std::optional plan =
        plan_memory(graph_needs, workspace, free_bytes, std::exchange(options_.reserved_bytes, 0));
    if (!plan) {
      refuse_labels(workspace.device_bytes(WorkspaceFit::labels), free_bytes);
    }

    SortedRows<W> rows = load_rows(graph, options_.reverse, plan->rows, context, [&] {
      if (options_.hierarchy != Hierarchy::off && plan->is_whole()) {
        try {
          load_hierarchy_code(context.stream);
        } catch (const OutOfDeviceMemory&) {  // NOLINT(bugprone-empty-catch): a build tries again
        }
      }
    });
    upload_ms_ = rows.upload_ms;
    left_on_host_ = {{"the arcs", bytes_on_host(rows.csr.arcs)},
                     {"the rows' offsets", bytes_on_host(rows.csr.offsets)},
                     {"the search's heap", workspace.host_bytes(plan->workspace)}};
    dispatcher_ = std::make_unique<Dispatcher<W>>(std::move(rows), *plan, options_, *device_);
  }

  [[nodiscard]] bool has_graph() const override { return dispatcher_ != nullptr; }
  [[nodiscard]] std::vector<HostArray> left_on_host() const override { return left_on_host_; }

  [[nodiscard]] HierarchyInfo hierarchy() const override {
    HierarchyInfo info = dispatcher_ ? dispatcher_->hierarchy() : HierarchyInfo();
    info.build_ms += earlier_build_ms_;
    return info;
  }

  [[nodiscard]] DeviceResources& resources() override { return *device_; }
  [[nodiscard]] GraphView<W> graph() const override { return dispatcher_->graph(); }
  [[nodiscard]] std::size_t peak_device_bytes() const override {
    return device_->account().peak_device_bytes;
  }
  [[nodiscard]] double upload_ms() const { return upload_ms_; }

 private:
  /// Returns the room for the next one. That is never less than this one had, even if other arrays
  /// have since taken what its plan left for queries and for the driver.
  [[nodiscard]] std::size_t release_graph() {
    const std::size_t held_bytes = device_->account().device_bytes;
    dispatcher_.reset();
    const std::size_t released_bytes = held_bytes - device_->account().device_bytes;
    return std::max(device_->context().allocator->free_bytes(driver_bytes),
                    released_bytes == 0 ? 0 : released_bytes + query_bytes);
  }

  EngineOptions options_;
  Vertex vertex_count_;
  double upload_ms_ = 0;
  /// For the graphs that were replaced.
  double earlier_build_ms_ = 0;
  std::vector<HostArray> left_on_host_;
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
