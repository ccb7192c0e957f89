#pragma once

#include <cstdint>
#include <optional>

#include <gpusssp/mechanisms.hpp>

namespace gpusssp::detail::gpu {

struct HierarchyTuning {
  /// Contracts, keeps and uses it whether or not that pays.
  bool forced = false;
  std::uint32_t max_levels = 250;
  /// The largest core that gets a table, and at which contraction ends; by default it depends on
  /// the size of the graph.
  std::optional<std::uint32_t> table_vertices;
  /// The slots of an upward search's table, a power of two; they double whenever one is too few.
  std::uint32_t climb_slots = 256;
  /// Tables lie in shared memory if they fit.
  bool climbs_in_shared = true;
};

/// The constants that tests change, to force rare paths on small graphs. They describe the hardware
/// and not a graph. Amounts of work and of entries are per thread of the team.
struct Tuning {
  enum class Batching : std::uint8_t { automatic, always, never };

  Mechanisms mechanisms;
  HierarchyTuning hierarchy;
  Batching batching = Batching::automatic;
  /// Blocks in the grid; 0 fills the device.
  std::uint32_t blocks = 0;
  /// Holds some blocks back for this long after each barrier, to expose a missing one.
  std::uint32_t delay_ns = 0;
  /// A search that runs longer goes on in another launch; 0 leaves that to GPUs with a watchdog.
  double launch_ms = 0;

  /// A round is crowded, and so bound by throughput, from this much work, or this much change in
  /// the number of entries that wait.
  float crowded_work = 12;
  float crowded_turnover = 0.4F;
  /// How long a warp goes on from its part of the window: a few times what a round costs anyway.
  /// The first is stretched while there is little work, and also holds while long rows wait.
  std::uint32_t hop_cycles = 45'000;
  std::uint32_t crowded_hop_cycles = 120'000;
  /// The share of vertices that must have use for more leading arcs. It also keeps their memory in
  /// proportion to that of the arcs.
  double many_slots_share = 0.75;
  /// Arcs that a warp walks alone in one step; longer rows are spread over the team.
  std::uint32_t warp_arcs = 128;
  /// Room for such rows, beyond one for every 32 vertices.
  std::uint32_t long_row_slack = 4096;

  /// Repeated relaxations that a round may spend on lanes that would otherwise idle.
  float free_rework = 3.5F;
  /// The least that a window is ever capped at, in heap entries.
  float window_rank = 0.25F;
  /// How many rounds' progress the window may reach ahead.
  float lookahead = 6;

  /// Heap capacity beyond the one entry per vertex that is always enough.
  float heap_slack = 4;
  /// The top buffer sinks once it is this large, its scans add up to this many entries, and it
  /// reaches this many windows ahead.
  float sink_size = 0.5F;
  float sink_scans = 6;
  float sink_windows = 16;
  /// More levels than this are merged, where their sizes call for it.
  int unmerged_levels = 1;

  /// Linking a tree over arcs of weight zero takes a barrier for each level. It turns to walks
  /// after this many levels, or after one for so many vertices, which is about what a walk costs.
  std::uint32_t flat_levels = 32;
  std::uint32_t vertices_per_flat_level = 8192;
};

/// For a search that has one block to itself. Few of its lanes idle, so hardly a repeat is free,
/// and no other block waits for a round's end to get work.
[[nodiscard]] inline Tuning for_one_block(Tuning tuning) {
  tuning.free_rework /= 16;
  tuning.crowded_hop_cycles *= 4;
  return tuning;
}

}  // namespace gpusssp::detail::gpu
