#pragma once

#include "engine/engine.hpp"
#include "gpu/backend.hpp"
#include "gpu/graph/graph_view.hpp"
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

  /// Takes other arcs between the same vertices. If it throws, the old ones stay, though not their
  /// hierarchy.
  virtual void replace_graph(const CsrArrays<W>& graph) = 0;
};

}  // namespace gpusssp::detail::gpu
