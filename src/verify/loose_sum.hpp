#pragma once

#include <cmath>

namespace gpusssp::detail {

/// A sum whose order of addition is free.
struct LooseSum {
  double value = 0;
  double magnitude = 0;

  void add(double term) {
    value += term;
    magnitude += std::abs(term);
  }
  [[nodiscard]] bool is_near(double given, double relative = 1e-9) const {
    return std::abs(given - value) <= relative * magnitude;
  }
};

}  // namespace gpusssp::detail
