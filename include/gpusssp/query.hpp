#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <gpusssp/geometry.hpp>
#include <gpusssp/types.hpp>

namespace gpusssp {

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
/// An answer has one *row* for each target, or without targets for each vertex. Arcs go by their
/// place in the input, as `edges.hpp` says, and need `SolverOptions::keep_arcs`.
struct Query {
  std::span<const Vertex> sources{};
  std::span<const Vertex> targets{};
  Pairing pairing = Pairing::each;

  /// For each row, the source at which its path starts.
  bool nearest_sources = false;
  /// For each target, its whole path.
  bool paths = false;
  /// The arcs of the paths, or without targets the last arc on the way to each vertex.
  bool arcs = false;
  /// Columns of a value for each arc, to be added up along each row's path.
  std::vector<std::span<const double>> sums{};

  /// Without targets: rows only for the vertices that are reached.
  bool reached_only = false;
  /// Without targets: one value for each vertex, to be added up over those that are reached.
  std::span<const double> vertex_values{};
  /// With targets: an amount for each row of each answer in turn, to be sent along its path.
  std::span<const double> demand{};
  /// If not zero, each vertex has this many rows, for its nearest sources from the nearest on.
  /// It needs `Pairing::nearest`, and goes with none of the above.
  std::uint32_t k_nearest = 0;

  /// On a raster, and without targets: for each cell, the step back to its predecessor.
  bool directions = false;
  /// On a raster: the distance at which each source starts, if that is not zero.
  std::span<const double> starting_costs{};

  /// What a table calls the sums.
  std::vector<std::string> sum_names{};
  /// Points on the edges of a graph with a geometry. Among sources and targets, and in the answers,
  /// place `i` goes by the number of vertices plus `i`.
  std::span<const Landing> places{};

  [[nodiscard]] bool needs_arcs() const { return arcs || !sums.empty() || !demand.empty(); }
};

/// Calls `visit(name, member)` for each member that asks for an output, so that a front end can set
/// or compare them without knowing any.
template <class AnyQuery, class Visit>
void for_each_parameter(AnyQuery& query, const Visit& visit) {
  visit("nearest_sources", query.nearest_sources);
  visit("paths", query.paths);
  visit("arcs", query.arcs);
  visit("sums", query.sums);
  visit("reached_only", query.reached_only);
  visit("vertex_values", query.vertex_values);
  visit("demand", query.demand);
  visit("k_nearest", query.k_nearest);
  visit("directions", query.directions);
  visit("starting_costs", query.starting_costs);
}

/// Each array has a value for each arc, or is empty and then changes nothing. They are in host
/// memory, or for the GPU backend in host or device memory.
template <Weight W>
struct NewWeights {
  /// Infinity closes an arc. A graph that came with two weights for each edge needs two again.
  std::span<const W> weights{};
  /// Not zero for each arc to close, whatever its weight. It holds until the next mask.
  std::span<const std::uint8_t> closed{};
  /// Beside integer weights, which have no infinity, it marks those that count as such.
  std::span<const std::uint8_t> infinite{};
};

}  // namespace gpusssp
