#pragma once

#include <cstdint>

#include <cuda/std/limits>

#include "device/graph/graph_view.hpp"
#include "device/kernel/host_device.hpp"

namespace gpusssp::detail::gpu {

/// Delta-stepping's light/heavy split. Rounds relax only the arcs that end within a horizon; once
/// all within it is settled, a sweep moves it on. Costs are counted in relaxations.
class HorizonPolicy {
 public:
  HorizonPolicy() = default;
  GPUSSSP_HOST_DEVICE HorizonPolicy(const GraphProfile& graph, float threads)
      : stride_(graph.light_weight),
        share_per_stride_(graph.light_share),
        round_cost_(round_cost_per_thread * threads),
        credit_(graph.arcs / 2) {}

  /// How far a sweep moves the horizon.
  [[nodiscard]] GPUSSSP_HOST_DEVICE double stride() const { return stride_; }

  GPUSSSP_HOST_DEVICE void observe_round(float relaxations, float stretch) {
    credit_ += ((stretch * round_cost_) + relaxations) / 4;
  }

  /// Sweeps may cost half of the arcs that they could save, plus a quarter of the other work.
  /// Beyond that they are made rarer, and once a stride outreaches most arcs, and so defers few,
  /// the next sweep is the last. `moved` is how far this one takes the horizon.
  GPUSSSP_HOST_DEVICE void observe_sweep(const GraphProfile& graph, float visits, double moved) {
    credit_ -= sweep_cost(graph, visits);
    if (credit_ < 0) {
      credit_ = 0;
      stride_ = 2 * larger(stride_, moved);
      share_per_stride_ = smaller(1.0F, 2 * share_per_stride_);
      if (stride_ > 2 * graph.heavy_weight) {
        end_deferring();
      }
    }
  }

  /// Deferring pays where the search multiplies from one horizon to the next, and so reaches most
  /// heads before their heavy arcs are due, or where those are many strides long. A mesh does
  /// neither.
  GPUSSSP_HOST_DEVICE void observe_settling(const GraphProfile& graph, float visits) {
    const bool is_telling = visits >= 64 && visits < graph.vertices / 16;
    if (is_telling && visits < 2.5F * visits_before_ && graph.heavy_weight < 16 * stride_) {
      end_deferring();
    }
    // On a sparse graph a sweep reads nearly all arcs of the settled rows, so only cheap ones
    // are followed by another.
    if (!graph.is_dense && (visits >= graph.vertices / 16 || credit_ < sweep_cost(graph, visits))) {
      end_deferring();
    }
    visits_before_ = visits;
  }

  /// Whether the unreached vertices should pull, given the share of all arcs that lead to them.
  /// They then read their in-arcs, a few later push their out-arcs, and no sweep follows.
  [[nodiscard]] GPUSSSP_HOST_DEVICE bool prefers_pull(const GraphProfile& graph, float visits,
                                                      float unreached_share) const {
    const float pull = unreached_share * graph.arcs;
    const float push =
        settled_row_cost(graph, visits) + ((1 - unreached_share) * share_per_stride_ * graph.arcs);
    return graph.has_in_arcs && pull < push;
  }

 private:
  static constexpr float round_cost_per_thread = 8;

  GPUSSSP_HOST_DEVICE void end_deferring() {
    stride_ = cuda::std::numeric_limits<double>::infinity();
    share_per_stride_ = 1;
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE float sweep_cost(const GraphProfile& graph,
                                                     float visits) const {
    return round_cost_ + (graph.vertices / 4) + settled_row_cost(graph, visits);
  }

  /// Finding where the horizon cuts each settled row.
  GPUSSSP_HOST_DEVICE static float settled_row_cost(const GraphProfile& graph, float visits) {
    return 4 * smaller(visits, graph.vertices);
  }

  double stride_ = 0;
  float share_per_stride_ = 0;
  float round_cost_ = 0;
  float credit_ = 0;
  float visits_before_ = 0;
};

}  // namespace gpusssp::detail::gpu
