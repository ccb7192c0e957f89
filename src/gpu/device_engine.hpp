#pragma once

#include <vector>

#include "engine/engine.hpp"
#include "gpu/backend.hpp"
#include "gpu/graph/graph_view.hpp"
#include "gpu/graph/memory_plan.hpp"
#include "gpu/runtime/resources.hpp"

namespace gpusssp::detail::gpu {

/// The GPU engine, as code that goes on from its results on the device sees it.
template <Weight W>
class DeviceEngine : public Engine<W> {
 public:
  /// Hold a `CurrentDevice` while using them.
  [[nodiscard]] virtual DeviceResources& resources() = 0;

  /// In the direction that is searched. It lasts until the graph is replaced.
  [[nodiscard]] virtual GraphView<W> graph() const = 0;

  /// Takes other arcs between the same vertices. The old ones go first, to make room, so if it
  /// throws there is no graph, and no search can run until a call succeeds.
  virtual void replace_graph(const CsrArrays<W>& graph) = 0;
  [[nodiscard]] virtual bool has_graph() const = 0;

  [[nodiscard]] virtual std::vector<HostArray> left_on_host() const = 0;
};

}  // namespace gpusssp::detail::gpu
