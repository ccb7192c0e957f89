#include "search/searcher.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <gpusssp/error.hpp>

#include "device/graph/device_csr.hpp"
#include "device/runtime/device.hpp"
#include "search/availability.hpp"
#include "search/dispatcher.hpp"
#include "search/hierarchy/build/build.hpp"
#include "support/instantiate.hpp"
#include "support/message.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {
namespace {

[[noreturn]] void refuse_graph(std::size_t needed_bytes, std::size_t free_bytes) {
  throw OutOfDeviceMemory(message(
      "not enough GPU memory even for the vertices' distances: ", whole_mebibytes(needed_bytes),
      " MiB needed, ", free_bytes / mebibyte, " MiB free; several GPUs can share a graph through ",
      Option::partition));
}

}  // namespace

template <Weight W>
Searcher<W>::Searcher(const CsrArrays<W>& graph, SearcherOptions options)
    : options_(std::move(options)) {
  if (const auto reason = why_unusable(options_.device)) {
    throw DeviceError(*reason);
  }
  const CurrentDevice current(options_.device);
  const Stopwatch stopwatch;
  try {
    device_ =
        std::make_unique<DeviceResources>(options_.device, options_.stream, options_.device_memory);
    zones_ = std::make_unique<DeviceZones>(Zones(graph.vertex_count(), std::move(options_.zones)),
                                           device_->spilling_context());
    replace_graph(graph);
  } catch (...) {
    release_all();
    throw;
  }
  info_.prepare_ms = stopwatch.elapsed_ms() - info_.upload_ms;
  info_.backend = Backend::gpu;
  info_.device_name = device_name(options_.device);
}

template <Weight W>
Searcher<W>::~Searcher() {
  release_all();
}

template <Weight W>
void Searcher<W>::release_all() noexcept {
  release_on(options_.device, dispatcher_, zones_, device_);
}

template <Weight W>
void Searcher<W>::run(std::span<const Search> searches, const Request<W>& request,
                      const TakeAnswer<W>& take) {
  if (searches.empty()) {
    return;
  }
  const CurrentDevice current(options_.device);
  const SearchesFromTwins<W> started(zones_->host(), searches, request);
  Delivery<W> delivery(started.searches, request, take, *zones_, *device_, current);
  dispatcher_->run(started.searches, started.request, delivery);
}

template <Weight W>
void Searcher<W>::replace_graph(const CsrArrays<W>& given) {
  const CurrentDevice current(options_.device);
  const DeviceContext context = device_->spilling_context();
  const bool has_zones = !zones_->host().list().empty();
  OwnedCsr<W> split =
      has_zones ? zones_->add_twins(given, options_.reverse, context) : OwnedCsr<W>();
  const CsrArrays<W> graph = has_zones ? split.arrays() : given;

  earlier_build_ms_ = hierarchy().build_ms;
  const std::size_t free_bytes = release_graph();
  const auto graph_needs = GraphNeeds::of<W>(graph.vertex_count(), graph.heads.size());
  const WorkspaceNeeds workspace = SearchRunner<W>::needs(graph.vertex_count(), options_.tuning);
  // By the time that a graph is replaced, the caller has taken what it reserved.
  const std::optional plan =
      plan_memory(graph_needs, workspace, free_bytes, std::exchange(options_.reserved_bytes, 0));
  if (!plan) {
    refuse_graph(workspace.device_bytes(WorkspaceFit::estimates), free_bytes);
  }

  SortedRows<W> rows = load_rows(graph, options_.reverse, plan->rows, context, [&] {
    if (options_.hierarchy != Hierarchy::off && plan->is_whole()) {
      try {
        load_hierarchy_code<W>(context.stream);
      } catch (const OutOfDeviceMemory&) {  // NOLINT(bugprone-empty-catch): a build tries again
      }
    }
  });
  split = {};
  info_.upload_ms = rows.upload_ms;
  left_on_host_ = {{"the arcs", bytes_on_host(rows.csr.arcs)},
                   {"the rows' offsets", bytes_on_host(rows.csr.offsets)},
                   {"the search's heap", workspace.host_bytes(plan->workspace)}};
  dispatcher_ =
      std::make_unique<Dispatcher<W>>(std::move(rows), *plan, options_, thinness_, *device_);
  thinness_ = dispatcher_->thinness();
}

template <Weight W>
GraphView<W> Searcher<W>::graph() const {
  return dispatcher_->graph();
}

template <Weight W>
HierarchyInfo Searcher<W>::hierarchy() const {
  HierarchyInfo info = dispatcher_ ? dispatcher_->hierarchy() : HierarchyInfo();
  info.build_ms += earlier_build_ms_;
  return info;
}

/// Returns the room for the next one. That is never less than this one had, even if other arrays
/// have since taken what its plan left for queries and for the driver.
template <Weight W>
std::size_t Searcher<W>::release_graph() {
  const std::size_t held_bytes = device_->account().device_bytes;
  dispatcher_.reset();
  const std::size_t released_bytes = held_bytes - device_->account().device_bytes;
  return std::max(device_->context().allocator->free_bytes(driver_bytes),
                  released_bytes == 0 ? 0 : released_bytes + query_bytes);
}

#define GPUSSSP_INSTANTIATE(W) template class Searcher<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
