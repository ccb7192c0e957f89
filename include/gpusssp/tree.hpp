#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include <gpusssp/types.hpp>

namespace gpusssp {

/// What one search cost. The CPU backend fills in `solve_ms` alone.
struct Statistics {
  /// All that depends on the source, until the results lie in the backend's memory.
  double solve_ms = 0;
  /// Copying the results from the device to the host.
  double copy_ms = 0;
  std::uint64_t rounds = 0;
  /// Arcs relaxed, counting each repeat.
  std::uint64_t relaxations = 0;
  /// Live entries that the bucket heap handed out.
  std::uint64_t extracted = 0;
  /// Those of `extracted` that came from its sorted, merged levels and not from its top buffer.
  std::uint64_t extracted_from_levels = 0;
  /// Entries moved from the top buffer into the sorted levels.
  std::uint64_t entries_sunk = 0;
  /// Times that two of those were merged.
  std::uint64_t merges = 0;
  /// The most levels in use at once, the top buffer included.
  std::uint32_t heap_levels = 0;
  /// Times that the heap filled up and was rebuilt from the distances.
  std::uint32_t heap_rebuilds = 0;
  /// Passes that pushed deferred heavy arcs, and passes in which unreached vertices pulled.
  std::uint32_t push_sweeps = 0;
  std::uint32_t pull_sweeps = 0;

  /// Adds up the times and counts, and keeps the larger `heap_levels`.
  Statistics& operator+=(const Statistics& more);
};

/// Totals over the vertices that a search reached.
template <Weight W>
struct Summary {
  using Checksum = std::conditional_t<std::is_integral_v<W>, std::uint64_t, double>;

  std::uint64_t reached = 0;
  Distance<W> max_distance = 0;
  /// The sum of the distances; for integers modulo 2^62, as DIMACS has it.
  Checksum checksum = 0;

  /// Takes in the totals over further vertices.
  Summary& operator+=(const Summary& more) {
    reached += more.reached;
    max_distance = max_distance < more.max_distance ? more.max_distance : max_distance;
    checksum += more.checksum;
    if constexpr (std::is_integral_v<W>) {
      checksum %= std::uint64_t{1} << 62;
    }
    return *this;
  }
};

/// One arrival at a vertex.
struct Arrival {
  Vertex vertex = no_vertex;
  /// The position of the arrival before; `no_vertex` if there is none.
  Vertex previous = no_vertex;
  /// From there, if arcs were asked for.
  ArcIndex arc = no_arc;
};

/// The result of one search. It owns its data, and arrays that were not asked for are empty.
template <Weight W>
struct Tree {
  std::vector<Vertex> sources;
  /// Per vertex; `unreached<W>` where there is no path.
  std::vector<Distance<W>> distances;
  /// Per vertex; `no_vertex` at sources and unreached vertices.
  std::vector<Vertex> predecessors;
  /// Per vertex, the source at which its chain of predecessors ends; `no_vertex` if unreached.
  std::vector<Vertex> nearest_sources;
  Summary<W> summary;
  Statistics statistics;
  /// With turns, a path need not pass its vertices by their own shortest paths, so predecessors
  /// form no chains. Then, and with places, these come with them: the path to `v` ends in number
  /// `v`.
  std::vector<Arrival> arrivals{};
  /// Per cell of a raster, which of its `steps` leads to the predecessor, or `no_direction`.
  std::vector<std::uint8_t> directions{};

  /// Needs `distances`; throws InputError without them or for a vertex outside the graph.
  [[nodiscard]] bool reached(Vertex vertex) const;

  /// The path from a source to `target`, both included; empty if there is none.
  /// Needs `predecessors`; throws InputError without them or for a vertex outside the graph.
  [[nodiscard]] std::vector<Vertex> path_to(Vertex target) const;
};

}  // namespace gpusssp
