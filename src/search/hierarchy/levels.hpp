#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <gpusssp/types.hpp>

#include "device/graph/device_csr.hpp"
#include "device/kernel/csr_view.hpp"
#include "device/kernel/shape.hpp"
#include "device/runtime/arena.hpp"
#include "search/hierarchy/build/contraction_policy.hpp"
#include "search/hierarchy/links.hpp"

namespace gpusssp::detail::gpu {

/// A vertex's place in the order of removal.
using Rank = std::uint32_t;

/// A finished hierarchy in device memory, as the kernels see it. Its vertices go by rank: the
/// first level, the second and so on, and last the core.
template <class Key>
struct Levels {
  Vertex vertex_count = 0;
  Rank core_begin = 0;
  std::uint32_t level_count = 0;
  /// Where each level begins, and then the core.
  Rank* level_begins = nullptr;
  Rank* ranks = nullptr;
  /// The reverse of `ranks`.
  Vertex* vertices = nullptr;

  /// A vertex's row has the links that it had when it was removed, which all lead to higher levels.
  /// A row of the core has its links within the core.
  LinkIndex* offsets = nullptr;
  /// Each link's arc from the row's vertex, and to it; of weight `far` where there is none.
  PackedArc<Key>* up = nullptr;
  PackedArc<Key>* down = nullptr;

  /// All distances within the core, if `has_table`. A row is for one tail.
  bool has_table = false;
  Rows<Key> table{};

  [[nodiscard]] GPUSSSP_HOST_DEVICE Vertex core_size() const { return vertex_count - core_begin; }
};

/// Owns what contraction made.
template <class Key>
struct Contracted {
  Arena memory;
  Levels<Key> levels;
  GraphSize core;
  /// The arcs of a core without a table, between vertices that count from its first.
  std::optional<DeviceCsr<Key>> core_arcs;
  /// No distance is longer, in keys.
  double distance_bound;
};

}  // namespace gpusssp::detail::gpu
