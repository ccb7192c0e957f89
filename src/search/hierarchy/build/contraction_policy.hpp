#pragma once

// How far contraction goes. Sizes are counted in arcs, with a vertex worth a few.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <gpusssp/types.hpp>

#include "device/kernel/tuning.hpp"
#include "search/hierarchy/links.hpp"

namespace gpusssp::detail::gpu {

struct GraphSize {
  std::uint64_t vertices = 0;
  std::uint64_t arcs = 0;

  /// About what a search of it costs.
  [[nodiscard]] double cost() const { return static_cast<double>(arcs + (4 * vertices)); }
  [[nodiscard]] double mean_degree() const {
    return static_cast<double>(arcs) / static_cast<double>(std::max<std::uint64_t>(vertices, 1));
  }
};

class ContractionPolicy {
 public:
  ContractionPolicy(GraphSize graph, const HierarchyTuning& tuning, std::size_t key_bytes = 4)
      : graph_(graph), tuning_(tuning), table_cost_(key_bytes == 4 ? 1 : 4) {}

  /// Whether to look for arcs that no shortest path uses. Sparse graphs have few.
  [[nodiscard]] bool seeks_useless_arcs() const { return graph_.mean_degree() >= 12; }

  /// Long rows shrink only through triangles, which a random graph lacks. `triangle_share` is that
  /// of the `useful_arcs` that have a way round of two arcs.
  [[nodiscard]] bool is_hopeless(std::uint64_t useful_arcs, double triangle_share) const {
    return !tuning_.forced && useful_arcs >= 16 * graph_.vertices && triangle_share < 0.1;
  }

  /// Before each round: whether to do it on what is left.
  [[nodiscard]] bool goes_on(GraphSize core) {
    const double removed_share =
        levels_ == 0
            ? 1
            : 1 - (static_cast<double>(core.vertices) / static_cast<double>(last_vertices_));
    const bool stalled = removed_share < 0.01;
    lowest_cost_ = std::min(lowest_cost_, core.cost());
    const bool grows = levels_ > 0 && core.cost() > 1.15 * lowest_cost_;
    const double degree = core.mean_degree();
    // Rounds get dear as rows get long, and by then they must have achieved something. In rasters
    // and cubes they soon add as many arcs as they save, which is worth it only close to a table.
    const bool levels_off = levels_ > 0 && degree >= 10 && core.cost() > 0.97 * last_cost_ &&
                            !tabulates({core.vertices / 2, core.arcs});
    const bool in_vain = (degree >= 32 || levels_off) && core.cost() > 0.75 * graph_.cost();
    last_cost_ = core.cost();
    const double scoring = static_cast<double>(core.arcs) * degree * degree;
    const bool too_dense = scoring > (300 * graph_.cost()) + 2e10;
    // A step of scoring takes as long as twenty of filling the table.
    const bool table_is_sooner = tabulates(core) && 20 * scoring > 3 * removed_share * table_cost_ *
                                                                       std::pow(core.vertices, 3);
    last_vertices_ = core.vertices;
    return core.vertices > cheap_table() && levels_++ < tuning_.max_levels &&
           (tuning_.forced || !(stalled || grows || in_vain || too_dense || table_is_sooner));
  }

  /// Vertices with more links are not even scored: few would be chosen, and they cost the most.
  [[nodiscard]] static LinkIndex degree_limit(GraphSize core) {
    return static_cast<LinkIndex>(
        std::min<double>(4 + (2 * core.mean_degree()), max_contracted_degree));
  }

  /// Whether a round may go ahead that would sort this many links, repeats included.
  [[nodiscard]] bool admits(GraphSize core, std::uint64_t staged_links) const {
    return staged_links < max_links &&
           (tuning_.forced || staged_links <= (3 * core.arcs) + (1U << 20));
  }

  /// Whether to fill in all distances within the core, and so never search it again.
  [[nodiscard]] bool tabulates(GraphSize core) const {
    const double affordable = std::min(16384.0, std::cbrt(1e10 + (1e5 * graph_.cost())));
    return core.vertices <= tuning_.table_vertices.value_or(static_cast<Vertex>(affordable));
  }

  /// About how long that takes on a device of this many SMs.
  [[nodiscard]] static double table_ms(GraphSize core, std::size_t key_bytes,
                                       unsigned multiprocessors) {
    const double steps_per_ms = key_bytes == 4 ? 85e6 : 20e6;
    return std::pow(core.vertices, 3) / (steps_per_ms * multiprocessors);
  }

  [[nodiscard]] bool is_worth_keeping(GraphSize core, bool with_table) const {
    return tuning_.forced || with_table || core.cost() <= graph_.cost() / 2;
  }

  /// Leaves room in a `LinkIndex`, and in the counts of CUB's algorithms.
  static constexpr std::uint64_t max_links = std::uint64_t{1} << 31;

 private:
  /// A table, whose cost grows as the cube, of this many vertices takes no longer than a few
  /// rounds.
  [[nodiscard]] Vertex cheap_table() const {
    return tuning_.table_vertices.value_or(
        static_cast<Vertex>(std::cbrt(1.5e9 + (1000 * graph_.cost()))));
  }

  GraphSize graph_;
  HierarchyTuning tuning_;
  /// Against that of 32-bit keys.
  double table_cost_;
  /// Of links, and not of the graph: a one-way arc, as every turn is, makes two.
  double lowest_cost_ = std::numeric_limits<double>::infinity();
  double last_cost_ = 0;
  std::uint64_t last_vertices_ = 0;
  std::uint32_t levels_ = 0;
};

}  // namespace gpusssp::detail::gpu
