#pragma once

// How many shortest paths pass each vertex and each arc, where those of one pair share its weight.
// Brandes, "A faster algorithm for betweenness centrality" (2001).

#include <type_traits>

#include "graph/checks.hpp"
#include "outputs/betweenness/check.hpp"
#include "outputs/betweenness/cpu.hpp"
#include "outputs/betweenness/sources.hpp"

namespace gpusssp::detail {

namespace gpu {
template <Weight W>
[[nodiscard]] std::unique_ptr<Pass<W>> make_betweenness_pass(const Job<W>& job);
}  // namespace gpu

template <Weight W>
struct BetweennessOutput {
  using CpuPass = cpu::BetweennessPass<W>;
  static constexpr auto check = &check_betweenness<W>;
  static constexpr auto gpu_pass = &gpu::make_betweenness_pass<W>;

  static bool is_asked(const Query& query) { return query.betweenness; }

  static void plan(Plan<W>& plan) {
    const Query& query = plan.query;
    const PathCounting& counting = query.counting;
    const Vertex vertex_count = plan.network.vertex_count;
    const bool is_alone = plan.outputs.size() == 2 && !query.arcs && !query.reached_only &&
                          !plan.gives.predecessors && !plan.gives.nearest_sources;
    require(query.pairing == Pairing::each && !plan.has_targets() && is_alone,
            "betweenness goes with no other output, and takes its targets in `counting`");
    require(query.places.empty(), "betweenness is between vertices, and takes no places");
    static_cast<void>(plan.network.kept_order());
    for (const Vertex target : counting.targets) {
      check_vertex(target, vertex_count, "target");
    }
    for (const std::span weights : {counting.source_weights, counting.target_weights}) {
      if (!weights.empty()) {
        require_numbers(weights, "the array of vertex weights", vertex_count, "vertex", 0);
      }
    }
    plan.sources = brandes::choose_sources(query, vertex_count);
    plan.search_from_each(plan.sources);
    plan.request.adds_in_order =
        std::is_same_v<W, float> || (std::is_same_v<W, double> && counting.exact_ties);
    plan.gives = {};
    plan.reads_trees = plan.has_one_answer = true;
  }
};

}  // namespace gpusssp::detail
