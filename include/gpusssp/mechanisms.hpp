#pragma once

namespace gpusssp {

/// The GPU engine's mechanisms, which a benchmark can switch off to see what each is worth.
/// Answers never depend on them, and the defaults are the fastest on the whole.
struct Mechanisms {
  /// The bucket heap's sorted levels. Without them every round scans all that waits.
  bool heap_levels = true;
  /// Warps go on from the vertices that they improve, without waiting for a barrier.
  bool local_hops = true;
  /// The window sizes itself. Without this it keeps its first width.
  bool adaptive_window = true;
  /// On dense graphs, and with widely spread weights, heavy arcs wait until the search gets near
  /// their ends.
  bool heavy_arc_deferral = true;
  /// Once few vertices are unreached, they read their in-arcs in place of all deferred arcs.
  /// This keeps a second copy of a dense graph's arcs on the device.
  bool pulling = true;
};

}  // namespace gpusssp
