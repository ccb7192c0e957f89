#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include <cuda/std/array>

#include <gpusssp/types.hpp>

#include "device/graph/graph_view.hpp"
#include "device/kernel/tuning.hpp"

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

/// How many annexes to make room for, beside `few_slots` leading arcs. A dense graph seldom wants
/// the rest of a row. Their memory is kept within twice that of the arcs.
[[nodiscard]] inline Vertex choose_annexes(const GraphProfile& graph, const RowCounts& rows) {
  constexpr float most_vertices = 1U << 30;  // so that every annex has an id
  const Vertex count = rows.longer_than[0] - rows.longer_than[1];
  const bool are_few = 6 * static_cast<float>(count) <= graph.arcs - graph.vertices;
  return are_few && !graph.is_dense && graph.vertices < most_vertices ? count : 0;
}

/// All but `has_in_arcs` and `is_symmetric`.
[[nodiscard]] inline GraphProfile profile_graph(GraphSample sample, const Tuning& tuning) {
  GraphProfile profile{.vertices = static_cast<float>(sample.vertex_count),
                       .arcs = static_cast<float>(sample.arc_count),
                       .typical_weight = 1,
                       .light_weight = std::numeric_limits<double>::infinity(),
                       .light_share = 1,
                       .heavy_weight = 0,
                       .is_dense = false,
                       .has_in_arcs = false,
                       .is_symmetric = false};
  std::vector<double>& weights = sample.weights;
  // A sort would take a small graph's new weights longer than all their kernels.
  const auto ranked = [&](std::ptrdiff_t rank) {
    std::ranges::nth_element(weights, weights.begin() + rank);
    return weights.begin()[rank];
  };
  const auto count_up_to = [&](double most) {
    return std::ranges::count_if(weights, [most](double weight) { return weight <= most; });
  };
  // A width of zero could never grow, so only positive weights can set one.
  const std::ptrdiff_t zeros = count_up_to(0);
  const std::ptrdiff_t positive = std::ssize(weights) - zeros;
  if (positive == 0) {
    return profile;
  }
  profile.typical_weight = ranked(zeros + (positive / 2));
  profile.heavy_weight = ranked(zeros + (positive * 9 / 10));
  if (!tuning.mechanisms.heavy_arc_deferral) {
    return profile;
  }

  const auto samples = static_cast<float>(weights.size());
  // The positive weight that so many arcs of a row stay within, on average.
  const auto weight_after = [&](float arcs_per_row) {
    const float share = arcs_per_row * static_cast<float>(sample.row_count) / profile.arcs;
    const auto index = static_cast<std::ptrdiff_t>(std::min(share * samples, samples - 1));
    return ranked(std::max(zeros, index));
  };
  // On a sparse graph the light arcs are just enough for a search to multiply over. Deferring the
  // others pays if a stride holds many hops, and their estimates would long wait in the heap.
  profile.is_dense = profile.arcs >= 8 * static_cast<float>(sample.row_count);
  const double first_heavy = weight_after(profile.is_dense ? 4 : 1.8F);
  const bool is_widely_spread =
      first_heavy >= 8 * weight_after(0.5F) && profile.heavy_weight >= 256 * first_heavy;
  if (profile.is_dense || is_widely_spread) {
    profile.light_weight = std::nextafter(first_heavy, 0.0);
    profile.light_share = static_cast<float>(count_up_to(first_heavy)) / samples;
  }
  return profile;
}

}  // namespace gpusssp::detail::gpu
