#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <gpusssp/tree.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp {

/// Stands where there is no arc, such as the one into a source.
inline constexpr ArcIndex no_arc = std::numeric_limits<ArcIndex>::max();

/// How a query's sources go with its targets.
enum class Pairing : std::uint8_t {
  /// A search and an answer for each source.
  each,
  /// One search from all sources at once, and one answer.
  nearest,
  /// `sources[i]` goes with `targets[i]`, in one answer. Pairs with one source share a search.
  pairs,
};

/// What to find. It refers to the caller's arrays, which are in host memory.
///
/// An answer has one *cell* for each target, or without targets for each vertex. An arc's number is
/// its index in the graph's `heads()`. Whatever speaks of arcs needs `SolverOptions::keep_arcs`.
struct Query {
  std::span<const Vertex> sources{};
  std::span<const Vertex> targets{};
  Pairing pairing = Pairing::each;

  /// For each cell, the source at which its path starts.
  bool nearest_sources = false;
  /// For each target, its whole path.
  bool paths = false;
  /// The arcs of the paths, or without targets the last arc on the way to each vertex.
  bool arcs = false;
  /// Columns of one value for each arc, to be added up along each cell's path.
  std::vector<std::span<const double>> sums{};

  /// Without targets: cells only for the vertices that are reached.
  bool reached_only = false;
  /// Without targets: one value for each vertex, to be added up over those that are reached.
  std::span<const double> vertex_values{};
  /// With targets: an amount for each cell of each answer in turn, to be sent along its path.
  std::span<const double> demand{};
  /// If not zero, each vertex has this many cells, for its nearest sources from the nearest on.
  /// It needs `Pairing::nearest`, and goes with none of the above.
  std::uint32_t k_nearest = 0;

  [[nodiscard]] bool needs_arcs() const { return arcs || !sums.empty() || !demand.empty(); }
};

/// One path for each cell, end to end. Each lists its source first, and is empty if there is none.
struct Paths {
  /// Path `i` lies from `offsets[i]` up to `offsets[i + 1]`.
  std::vector<std::uint64_t> offsets;
  std::vector<Vertex> vertices;
  /// With `Query::arcs`, the arc between each vertex and the one before; `no_arc` at a source.
  std::vector<ArcIndex> arcs;

  [[nodiscard]] std::span<const Vertex> vertices_of(std::size_t cell) const {
    return std::span(vertices).subspan(offsets[cell], offsets[cell + 1] - offsets[cell]);
  }
  [[nodiscard]] std::span<const ArcIndex> arcs_of(std::size_t cell) const {
    const std::span all = std::span(arcs).subspan(offsets[cell], offsets[cell + 1] - offsets[cell]);
    return all.subspan(all.empty() ? 0 : 1);
  }
};

/// What a query found. Each array has an element for each cell, or is empty if it was not asked
/// for. Where shortest paths tie, all arrays speak of the same one.
template <Weight W>
struct Answer {
  /// Those of its search; empty for pairs.
  std::vector<Vertex> sources;
  /// With `Query::reached_only`, the vertex of each cell, in rising order.
  std::vector<Vertex> vertices;
  /// These three are as in a `Tree`. There are predecessors only without targets.
  std::vector<Distance<W>> distances;
  std::vector<Vertex> predecessors;
  std::vector<Vertex> nearest_sources;
  /// Without targets; `no_arc` at sources and unreached vertices.
  std::vector<ArcIndex> arcs;
  /// Each cell's sums side by side; infinity where there is no path.
  std::vector<double> sums;
  Paths paths;
  /// Of `Query::vertex_values`.
  double total = 0;
  /// Means nothing with targets.
  Summary<W> summary;
  Statistics statistics;
  /// For pairs, the share of each search in `statistics`.
  std::vector<Statistics> statistics_by_search;
};

/// Where a query's demand went.
struct Loads {
  /// The amount that each arc carries. No order of addition has a part in it.
  std::vector<double> arcs;
  /// The positions in `Query::demand`, rising, of the amounts above zero that have no path.
  std::vector<std::size_t> unserved;
};

/// Arrays in host memory, or for the GPU backend in host or device memory.
template <Weight W>
struct NewWeights {
  /// One for each arc; infinity closes it. If there are none, the last ones given stay.
  std::span<const W> weights{};
  /// Not zero for each arc to close. It replaces the last mask, so that without one all arcs of
  /// finite weight are open.
  std::span<const std::uint8_t> closed{};
  /// If there are any, arc `a` takes element `positions[a]` of the two above. This is how to give
  /// them in the order of the graph's input.
  std::span<const ArcIndex> positions{};
};

}  // namespace gpusssp
