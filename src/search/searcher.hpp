#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "device/graph/graph_view.hpp"
#include "device/graph/memory_plan.hpp"
#include "device/network/device_zones.hpp"
#include "device/runtime/resources.hpp"
#include "search/options.hpp"

namespace gpusssp::detail::gpu {

template <Weight W>
class Dispatcher;

/// All of a GPU's searches on one graph. It makes its device current by itself.
template <Weight W>
class Searcher {
 public:
  /// Uploads and prepares a graph, and leaves in host memory what does not fit. Throws DeviceError
  /// if the device cannot be used, and OutOfDeviceMemory if it cannot hold a search's estimates.
  Searcher(const CsrArrays<W>& graph, SearcherOptions options);
  Searcher(const Searcher&) = delete;
  Searcher& operator=(const Searcher&) = delete;
  ~Searcher();

  /// It throws as `Engine::answer` does.
  void run(std::span<const Search> searches, const Request<W>& request, const TakeAnswer<W>& take);

  /// Takes other arcs between the same vertices. The old ones go first, to make room, so if it
  /// throws there may be no graph, and no search can run until a call succeeds.
  void replace_graph(const CsrArrays<W>& given);
  [[nodiscard]] bool has_graph() const { return dispatcher_ != nullptr; }

  /// Hold a `CurrentDevice` while using them.
  [[nodiscard]] DeviceResources& resources() const { return *device_; }
  [[nodiscard]] Dispatcher<W>& dispatcher() const { return *dispatcher_; }
  [[nodiscard]] const DeviceZones& zones() const { return *zones_; }
  /// As it is searched, until it is replaced.
  [[nodiscard]] GraphView<W> graph() const;
  [[nodiscard]] const SolverInfo& info() const { return info_; }
  [[nodiscard]] HierarchyInfo hierarchy() const;
  [[nodiscard]] std::size_t peak_device_bytes() const {
    return device_->account().peak_device_bytes;
  }
  [[nodiscard]] const std::vector<HostArray>& left_on_host() const { return left_on_host_; }

 private:
  [[nodiscard]] std::size_t release_graph();
  void release_all() noexcept;

  SearcherOptions options_;
  SolverInfo info_;
  /// For the graphs that were replaced.
  double earlier_build_ms_ = 0;
  std::optional<double> thinness_;
  std::vector<HostArray> left_on_host_;
  std::unique_ptr<DeviceResources> device_;
  std::unique_ptr<DeviceZones> zones_;
  std::unique_ptr<Dispatcher<W>> dispatcher_;
};

}  // namespace gpusssp::detail::gpu
