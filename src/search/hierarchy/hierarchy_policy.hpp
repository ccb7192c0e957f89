#pragma once

// When to build a hierarchy, and when to use one. Times are in milliseconds.
//
// Nobody knows beforehand what a build will cost, or whether it will succeed. So one is tried once
// the plain searches would cost half as much again as a usual build, and is given less time than
// they would take. Either way the whole stays within about twice the better choice. Every forecast
// errs on the short side, since that only puts a build off until there are better figures.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

#include "search/hierarchy/build/contraction_policy.hpp"

namespace gpusssp::detail::gpu {

struct HierarchyShape {
  std::uint32_t levels = 0;
  GraphSize core{};
  bool has_table = false;
};

/// How far a search had got, at least one vertex, after some time.
struct Reach {
  double ms;
  double vertices;
};

class HierarchyPolicy {
 public:
  /// `blocks` is how many the device holds, and stands for its speed.
  HierarchyPolicy(GraphSize graph, unsigned blocks)
      : graph_(graph),
        blocks_(blocks),
        threshold_ms_(1.5 * (usual_fixed_ms + (arcs_per_block() / usual_arcs_per_ms))),
        patience_ms_(quickest_fixed_ms + (arcs_per_block() / quickest_arcs_per_ms)) {}

  /// What searches would take through a hierarchy of this shape; by default, the best there could
  /// be.
  [[nodiscard]] double query_ms(std::size_t searches, bool has_targets,
                                const HierarchyShape& shape = {.has_table = true}) const {
    const auto count = static_cast<double>(searches);
    // A lone search cannot share the reading of the arcs, and waits for every barrier by itself.
    const double descent = has_targets ? 0 : (count + 3) * static_cast<double>(graph_.vertices);
    const double core = shape.has_table ? 0 : (count + 16) * shape.core.cost();
    return fixed_query_ms +
           (((count / climbs_per_ms) + (descent / descended_per_ms) + (core / searched_per_ms)) /
            blocks_);
  }

  /// A call has ended that the best hierarchy would have done `lost_ms` sooner.
  void observe_call(double lost_ms) { lost_ms_ += std::max(lost_ms, 0.0); }

  /// The time that a build may take, if one is justified, given what it would save in this run.
  /// The past is a weaker reason than work that is certain.
  [[nodiscard]] std::optional<double> budget_ms(double saving_ms) const {
    const double certain = std::max(saving_ms, 0.0);
    if (certain + (0.75 * lost_ms_) < threshold_ms_) {
      return std::nullopt;
    }
    return (0.7 * certain) + lost_ms_;
  }

  /// How long a single search runs before it is asked whether it crawls. One that is `bounded` may
  /// end at any moment, whatever its pace.
  [[nodiscard]] double patience_ms(bool bounded) const { return patience_ms_ * (bounded ? 3 : 1); }

  /// Whether one that is foreseen to crawl for this long justifies a build, which is then quick.
  [[nodiscard]] bool builds_for_crawl(double crawl_ms) const { return crawl_ms > 2 * patience_ms_; }

  /// For a search that has run out of patience: the time that a build may take if it is crawling.
  /// Its reach grows as a power of the time: the first along a path, and the third in a solid.
  [[nodiscard]] std::optional<double> budget_for_crawl_ms(Reach now,
                                                          std::optional<Reach> before) const {
    const auto slowness = [&](double assumed_power) {
      const double power =
          before ? std::log(now.vertices / before->vertices) / std::log(now.ms / before->ms)
                 : assumed_power;
      return std::pow(static_cast<double>(graph_.vertices) / now.vertices,
                      1 / std::clamp(power, 1.0, 3.0));
    };
    // It may end long before it has seen every vertex, so its pace is not trusted far.
    return slowness(3) < 4 ? std::nullopt
                           : std::optional(now.ms * std::min(0.8 * slowness(1), 24.0));
  }

  /// A hierarchy that took `build_ms` had to go, for lack of memory.
  void observe_loss(double build_ms) { threshold_ms_ = patience_ms_ = 3 * build_ms; }

  /// A build ended. Only one that ran out of time is worth repeating, and then with much more.
  void observe_build(double budget_ms, bool cut_short) {
    lost_ms_ = 0;
    const double next_ms = cut_short ? 3 * budget_ms : std::numeric_limits<double>::infinity();
    threshold_ms_ = std::max(threshold_ms_, next_ms);
    patience_ms_ = std::max(patience_ms_, next_ms);
  }

 private:
  [[nodiscard]] double arcs_per_block() const { return static_cast<double>(graph_.arcs) / blocks_; }

  /// The usual build is a road map's, and the quickest a path's.
  static constexpr double usual_fixed_ms = 7;
  static constexpr double quickest_fixed_ms = 1.5;
  static constexpr double fixed_query_ms = 0.15;
  /// What one SM does while all the others are at work too: arcs contracted, climbs, vertices
  /// descended in a batch, and arcs of a core searched in a batch.
  static constexpr double usual_arcs_per_ms = 2.5e3;
  static constexpr double quickest_arcs_per_ms = 15e3;
  static constexpr double climbs_per_ms = 20;
  static constexpr double descended_per_ms = 750e3;
  static constexpr double searched_per_ms = 500e3;

  GraphSize graph_;
  double blocks_;
  double threshold_ms_;
  double patience_ms_;
  /// What a hierarchy would have saved since the last build.
  double lost_ms_ = 0;
};

}  // namespace gpusssp::detail::gpu
