#pragma once

// Which arrays lie on the device, given how much of it there is. Only the estimates must: every arc
// ends in an atomic on one. Copies that only save time are dropped before anything moves to the
// host, and what moves first is what costs least to reach there.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "device/graph/device_csr.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::gpu {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// What a plan leaves of the device's free memory for the driver, which loads kernels into it.
inline constexpr std::size_t driver_bytes = 32 * mebibyte;

/// What a workspace's needs include for the buffers of ordinary queries, which can also do without.
inline constexpr std::size_t query_bytes = 2 * mebibyte;

/// How much of a search's workspace is on the device. Each takes in those before it.
enum class WorkspaceFit : std::uint8_t {
  estimates,
  /// The one array of a tree that takes an atomic for each vertex.
  predecessors,
  /// All, with a heap of the one entry per vertex that is always enough.
  tight,
  roomy,
};

/// For each `WorkspaceFit`.
struct WorkspaceNeeds {
  std::array<std::size_t, 4> on_device;
  std::array<std::size_t, 4> on_host;

  [[nodiscard]] std::size_t device_bytes(WorkspaceFit fit) const {
    return on_device.at(static_cast<std::size_t>(fit));
  }
  [[nodiscard]] std::size_t host_bytes(WorkspaceFit fit) const {
    return on_host.at(static_cast<std::size_t>(fit));
  }
};

/// In bytes, as the allocator counts them.
struct GraphNeeds {
  std::size_t offsets;
  std::size_t arcs;
  /// Of one leading arc for each vertex.
  std::size_t slot;

  template <Weight W>
  [[nodiscard]] static GraphNeeds of(Vertex vertex_count, ArcIndex arc_count) {
    const std::size_t vertices = vertex_count;
    return {footprint((vertices + 1) * sizeof(ArcIndex)),
            footprint(arc_count * sizeof(PackedArc<W>)), vertices * sizeof(PackedArc<W>)};
  }

  [[nodiscard]] std::size_t leading_arcs(unsigned slots) const { return footprint(slots * slot); }
};

struct MemoryPlan {
  CsrPlaces rows;
  WorkspaceFit workspace;
  /// For the leading arcs, and after them the transposed graph.
  std::size_t room_for_copies;

  /// Nothing is left on the host.
  [[nodiscard]] bool is_whole() const {
    return rows.offsets == Place::device && rows.arcs == Place::device &&
           workspace >= WorkspaceFit::tight;
  }
};

/// Nothing if even the estimates do not fit. `reserved_bytes` come before all copies but the
/// smallest.
[[nodiscard]] inline std::optional<MemoryPlan> plan_memory(const GraphNeeds& graph,
                                                           const WorkspaceNeeds& workspace,
                                                           std::size_t free_bytes,
                                                           std::size_t reserved_bytes = 0) {
  const auto take = [&](std::size_t bytes) {
    const bool fits = bytes <= free_bytes;
    free_bytes -= fits ? bytes : 0;
    return fits;
  };
  MemoryPlan plan{.rows{}, .workspace = WorkspaceFit::estimates, .room_for_copies = 0};
  const auto grow_workspace = [&](WorkspaceFit fit) {
    if (take(workspace.device_bytes(fit) - workspace.device_bytes(plan.workspace))) {
      plan.workspace = fit;
    }
  };
  const auto take_leading_arcs = [&] {
    if (plan.room_for_copies == 0 && take(graph.leading_arcs(few_slots))) {
      plan.room_for_copies = graph.leading_arcs(few_slots);
    }
  };

  if (!take(workspace.device_bytes(WorkspaceFit::estimates))) {
    return std::nullopt;
  }
  plan.rows.offsets = take(graph.offsets) ? Place::device : Place::host;
  plan.rows.arcs = take(graph.arcs) ? Place::device : Place::host;
  grow_workspace(WorkspaceFit::predecessors);
  if (plan.rows.arcs == Place::host) {
    take_leading_arcs();  // They are no mere copy then, but the light arcs that spare the bus.
  }
  grow_workspace(WorkspaceFit::tight);
  take_leading_arcs();
  grow_workspace(WorkspaceFit::roomy);
  plan.room_for_copies += free_bytes - std::min(free_bytes, reserved_bytes);
  return plan;
}

/// How many leading arcs each vertex can have: zero, or a power of two from `few_slots` to a
/// warp's.
[[nodiscard]] inline unsigned most_leading_slots(const GraphNeeds& graph, std::size_t room) {
  unsigned slots = group_size;
  while (slots >= few_slots && graph.leading_arcs(slots) > room) {
    slots /= 2;
  }
  return slots >= few_slots ? slots : 0;
}

/// It is the first copy to go, so it needs room beside all the leading arcs that are wanted.
[[nodiscard]] inline bool transposed_copy_fits(const GraphNeeds& graph, unsigned wanted_slots,
                                               std::size_t room) {
  return graph.leading_arcs(wanted_slots) + graph.offsets + graph.arcs <= room;
}

/// The most that annexes add to the leading arcs and to a workspace, each of which may take another
/// page.
[[nodiscard]] constexpr std::size_t annex_bytes(Vertex count) {
  return (112 * (std::size_t{count} + group_size)) + (4 * mebibyte);
}

[[nodiscard]] inline bool annexes_fit(const GraphNeeds& graph, Vertex count, std::size_t room) {
  return graph.leading_arcs(few_slots) + annex_bytes(count) <= room;
}

[[nodiscard]] constexpr std::size_t whole_mebibytes(std::size_t bytes) {
  return (bytes + mebibyte - 1) / mebibyte;
}

/// Something that may have been left in host memory, and how much of it was.
struct HostArray {
  std::string_view name;
  std::size_t bytes;
};

/// For users; empty if there is nothing on the host.
[[nodiscard]] inline std::string describe_host_arrays(std::span<const HostArray> arrays) {
  std::string list;
  for (const auto& [name, bytes] : arrays) {
    if (bytes > 0) {
      list += concat(list.empty() ? "" : ", ", name, " (", whole_mebibytes(bytes), " MiB)");
    }
  }
  return list.empty() ? list
                      : "the GPU has too little memory for full speed; left on the host: " + list;
}

}  // namespace gpusssp::detail::gpu
