#pragma once

#include <span>

#include <gpusssp/types.hpp>

namespace gpusssp::detail {

/// A graph as it is given. Arrays on the host have been validated; those on the device have not.
template <Weight W>
struct CsrArrays {
  std::span<const ArcIndex> offsets;
  std::span<const Vertex> heads;
  std::span<const W> weights;
  bool on_device = false;

  [[nodiscard]] Vertex vertex_count() const { return static_cast<Vertex>(offsets.size() - 1); }
};

}  // namespace gpusssp::detail
