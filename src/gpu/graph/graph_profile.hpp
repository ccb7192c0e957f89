#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include <cuda/std/array>

#include <gpusssp/types.hpp>

#include "gpu/graph/graph_view.hpp"
#include "gpu/runtime/tuning.hpp"

namespace gpusssp::detail::gpu {

struct RowCounts {
  static constexpr unsigned bounds = 4;

  Vertex not_empty;
  /// Element `i` counts the rows of more than `few_slots << i` arcs.
  cuda::std::array<Vertex, bounds> longer_than;
};

struct GraphSample {
  Vertex vertex_count;
  ArcIndex arc_count;
  /// Vertices with at least one arc.
  Vertex row_count;
  /// Of arcs taken evenly from all; empty if there are none.
  std::vector<double> weights;
};

/// More slots spare a visit the slow way through the row, but give a warp fewer visits at once.
/// More than `many_slots` are for meshes, whose rows are all about as long. They must hold nearly
/// every row, and with any transposed copy take little more than twice the arcs' memory.
[[nodiscard]] inline unsigned choose_leading_slots(const GraphProfile& graph, const RowCounts& rows,
                                                   const Tuning& tuning) {
  const auto share_longer = [&](unsigned bound) {
    return static_cast<float>(rows.longer_than[bound]) / std::max(graph.vertices, 1.0F);
  };
  if (share_longer(0) <= tuning.many_slots_share) {
    return few_slots;
  }
  const float room = ((graph.is_symmetric ? 2.0F : 1.0F) * graph.arcs) + (2 * graph.vertices);
  for (unsigned bound = 1; bound < RowCounts::bounds; ++bound) {
    if (const unsigned slots = few_slots << bound; share_longer(bound) <= 1.0F / 16) {
      return static_cast<float>(slots) * graph.vertices <= room ? slots : many_slots;
    }
  }
  return many_slots;
}

/// All but `has_in_arcs` and `is_symmetric`.
[[nodiscard]] inline GraphProfile profile_graph(GraphSample sample, const Tuning& tuning) {
  GraphProfile profile{.vertices = static_cast<float>(sample.vertex_count),
                       .arcs = static_cast<float>(sample.arc_count),
                       .typical_weight = 1,
                       .light_weight = std::numeric_limits<double>::infinity(),
                       .light_share = 1,
                       .heavy_weight = 0,
                       .has_in_arcs = false,
                       .is_symmetric = false};
  std::vector<double>& weights = sample.weights;
  std::ranges::sort(weights);
  // A width of zero could never grow, so only positive weights can set one.
  const auto positive = std::ranges::upper_bound(weights, 0.0);
  if (positive == weights.end()) {
    return profile;
  }
  profile.typical_weight = positive[(weights.end() - positive) / 2];
  profile.heavy_weight = positive[(weights.end() - positive) * 9 / 10];

  constexpr float light_arcs_per_row = 4;
  const auto samples = static_cast<float>(weights.size());
  const float share = light_arcs_per_row * static_cast<float>(sample.row_count) / profile.arcs;
  if (tuning.mechanisms.heavy_arc_deferral && share <= 0.5F) {
    const double first_heavy =
        *std::max(positive, weights.begin() + static_cast<std::ptrdiff_t>(share * samples));
    profile.light_weight = std::nextafter(first_heavy, 0.0);
    profile.light_share =
        static_cast<float>(std::ranges::upper_bound(weights, first_heavy) - weights.begin()) /
        samples;
  }
  return profile;
}

}  // namespace gpusssp::detail::gpu
