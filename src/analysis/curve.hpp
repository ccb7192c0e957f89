#pragma once

#include <cmath>

namespace gpusssp::detail::traffic {

/// A function's value at some point, and its derivative there.
struct Tangent {
  double value;
  double slope;
};

/// How a link's time grows with its load. It stays zero for one that is closed.
struct Curve {
  double free_time = 0;
  /// At capacity.
  double delay = 0;
  double per_capacity = 0;
  double beta = 0;
  bool is_open = false;

  /// As in nearly all networks. `pow` would take longer than the searches.
  [[nodiscard]] bool is_quartic() const { return beta == 4; }

  [[nodiscard]] double delay_at(double load) const {
    const double ratio = load * per_capacity;
    return delay * (is_quartic() ? (ratio * ratio) * (ratio * ratio) : std::pow(ratio, beta));
  }

  [[nodiscard]] Tangent time(double load) const {
    const double added = delay_at(load);
    const double at_zero = beta == 1 ? delay * per_capacity : 0;
    return {free_time + added, load > 0 ? added * beta / load : at_zero};
  }

  /// Of the time, from no load to this one.
  [[nodiscard]] double integral(double load) const {
    return load * (free_time + (delay_at(load) / (beta + 1)));
  }
};

}  // namespace gpusssp::detail::traffic
