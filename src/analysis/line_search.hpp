#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "analysis/links.hpp"

namespace gpusssp::detail::traffic {

/// Each link's load, then the fixed costs that are paid, and then whatever else is linear in the
/// paths' flows. The method reads the first two parts, and mixes all.
using Flows = std::vector<double>;

/// The objective on the straight way from some flows, at step 0, to a goal, at step 1. The quartic
/// curves add up to one polynomial of the step, so they are read only once.
class LineSearch {
 public:
  LineSearch(const Links& links, const Flows& flows, const Flows& goal) {
    std::array<double, 5> sums{goal[links.size()] - flows[links.size()]};
    for (std::size_t link = 0; link < links.size(); ++link) {
      const Curve& curve = links.curve(link);
      const double change = goal[link] - flows[link];
      if (curve.is_quartic()) {
        const double ratio = flows[link] * curve.per_capacity;
        const double rise = change * curve.per_capacity;
        const double weight = change * curve.delay;
        sums[0] += change * (curve.free_time + curve.delay_at(flows[link]));
        sums[1] += 4 * weight * (ratio * ratio) * (ratio * rise);
        sums[2] += 6 * weight * (ratio * ratio) * (rise * rise);
        sums[3] += 4 * weight * (ratio * rise) * (rise * rise);
        sums[4] += weight * (rise * rise) * (rise * rise);
      } else if (change != 0) {
        others_.push_back({&curve, flows[link], change});
      }
    }
    coefficients_ = sums;
  }

  [[nodiscard]] bool descends() const { return derivative(0).value < 0; }

  /// By Newton's method, which bisects whenever it would leave its bracket or be slow.
  [[nodiscard]] double best_step() const {
    if (derivative(1).value <= 0) {
      return 1;
    }
    double low = 0;
    double high = 1;
    double step = 0;
    double move = 2;
    for (int round = 0; round < 200 && move > 1e-9 * step; ++round) {
      const auto [value, slope] = derivative(step);
      (value < 0 ? low : high) = step;
      const double newton = step - (value / slope);
      const bool is_good = newton >= low && newton <= high && std::abs(newton - step) <= move / 2;
      const double next = is_good ? newton : (low + high) / 2;
      move = std::abs(next - std::exchange(step, next));
    }
    return step;
  }

 private:
  struct Change {
    const Curve* curve;
    double load;
    double amount;
  };

  [[nodiscard]] Tangent derivative(double step) const {
    Tangent sum{0, 0};
    for (std::size_t power = coefficients_.size(); power-- > 0;) {
      sum = {(sum.value * step) + coefficients_[power], (sum.slope * step) + sum.value};
    }
    for (const auto& [curve, load, amount] : others_) {
      const auto [time, slope] = curve->time(std::max(load + (step * amount), 0.0));
      sum.value += time * amount;
      sum.slope += slope * amount * amount;
    }
    return sum;
  }

  /// Of the objective's derivative, from the power 0 up.
  std::array<double, 5> coefficients_{};
  std::vector<Change> others_;
};

}  // namespace gpusssp::detail::traffic
