#pragma once

// Mitradjieva and Lindberg, "The stiff is moving" (2013). Plain Frank-Wolfe steps towards the loads
// of the cheapest paths, and zigzags. Mixing the last two goals into those makes each step
// conjugate to the last two, and so undoes neither.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include "analysis/line_search.hpp"

namespace gpusssp::detail::traffic {

class FrankWolfe {
 public:
  explicit FrankWolfe(const Links& links) : links_(links) {}

  /// `goal` sends all trips along the paths that are cheapest under `flows`.
  void step(Flows& flows, Flows goal) {
    Flows mixed = conjugate(flows, goal);
    const std::optional line =
        mixed.empty() ? std::nullopt : std::optional(LineSearch(links_, flows, mixed));
    if (line && line->descends()) {
      goal = std::move(mixed);
      step_ = line->best_step();
    } else {
      last_.clear();
      step_ = LineSearch(links_, flows, goal).best_step();
    }
    for (std::size_t index = 0; index < flows.size(); ++index) {
      flows[index] = ((1 - step_) * flows[index]) + (step_ * goal[index]);
    }
    before_last_ = std::exchange(last_, std::move(goal));
    if (step_ == 1) {  // No direction is left to be conjugate to.
      last_.clear();
    }
  }

 private:
  /// Empty if there is no earlier goal.
  [[nodiscard]] Flows conjugate(const Flows& flows, const Flows& goal) const {
    if (last_.empty()) {
      return {};
    }
    const Flows& older = before_last_.empty() ? last_ : before_last_;
    double last_by_goal = 0;
    double last_by_last = 0;
    double older_by_goal = 0;
    double older_by_change = 0;
    for (std::size_t link = 0; link < links_.size(); ++link) {
      const double slope = links_.curve(link).time(flows[link]).slope;
      const double to_goal = goal[link] - flows[link];
      const double to_last = last_[link] - flows[link];
      const double to_older = (step_ * last_[link]) + ((1 - step_) * older[link]) - flows[link];
      last_by_goal += slope * to_last * to_goal;
      last_by_last += slope * to_last * to_last;
      older_by_goal += slope * to_older * to_goal;
      older_by_change += slope * to_older * (older[link] - last_[link]);
    }
    const auto share = [](double value) { return std::isfinite(value) ? std::max(value, 0.0) : 0; };
    const double mu = share(-older_by_goal / older_by_change);
    const double nu = share((-last_by_goal / last_by_last) + (mu * step_ / (1 - step_)));
    const double own = 1 / (1 + mu + nu);
    Flows mixed(goal.size());
    for (std::size_t index = 0; index < goal.size(); ++index) {
      mixed[index] = own * (goal[index] + (nu * last_[index]) + (mu * older[index]));
    }
    return mixed;
  }

  const Links& links_;
  Flows last_;
  Flows before_last_;
  double step_ = 0;
};

}  // namespace gpusssp::detail::traffic
