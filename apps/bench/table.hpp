#pragma once

#include <iomanip>
#include <iostream>
#include <optional>
#include <string>

namespace gpusssp::bench {

/// Prints rows with tabs between their cells, each as soon as it is measured.
class Table {
 public:
  static void row(const auto& first, const auto&... others) {
    std::cout << std::fixed << std::setprecision(2) << first;
    ((std::cout << '\t' << others), ...) << '\n' << std::flush;
  }

  /// With a last cell that says whether the answer was right.
  void checked_row(const std::optional<std::string>& fault, const auto&... cells) {
    all_right_ = all_right_ && !fault;
    row(cells..., fault ? "WRONG: " + *fault : "ok");
  }

  [[nodiscard]] bool all_right() const { return all_right_; }

 private:
  bool all_right_ = true;
};

}  // namespace gpusssp::bench
