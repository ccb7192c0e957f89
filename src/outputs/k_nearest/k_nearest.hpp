#pragma once

// For each vertex its k nearest sources. Ties go to the lower vertex, and a vertex that is a source
// twice counts twice.

#include <algorithm>

#include "outputs/k_nearest/check.hpp"
#include "outputs/k_nearest/cpu.hpp"
#include "support/memory.hpp"

namespace gpusssp::detail {

namespace gpu {
template <Weight W>
[[nodiscard]] std::unique_ptr<Pass<W>> make_k_nearest_pass(const Job<W>& job);
}  // namespace gpu

template <Weight W>
struct KNearestOutput {
  using CpuPass = cpu::KNearestPass<W>;
  static constexpr auto check = &check_k_nearest<W>;
  static constexpr auto gpu_pass = &gpu::make_k_nearest_pass<W>;

  static bool is_asked(const Query& query) { return query.k_nearest != 0; }

  static void plan(Plan<W>& plan) {
    const Query& query = plan.query;
    const bool is_alone = plan.outputs.size() == 2 && !query.arcs && !query.reached_only;
    require(query.pairing == Pairing::nearest && !plan.has_targets() && is_alone,
            "k_nearest needs the nearest pairing, and gives only distances and nearest sources");
    require(!plan.gives.predecessors,
            "the k nearest sources form no tree, and so have no predecessors");
    require_host_memory(12.0 * plan.network.vertex_count * query.k_nearest,
                        "each vertex's nearest sources");
    plan.sources.assign(query.sources.begin(), query.sources.end());
    std::ranges::sort(plan.sources);
    plan.search_from_each(plan.sources);
    plan.gives = {};
    // The lists are merged from whole trees, with a row for each vertex.
    plan.reads_trees = plan.reads_rows = plan.has_one_answer = true;
  }
};

}  // namespace gpusssp::detail
