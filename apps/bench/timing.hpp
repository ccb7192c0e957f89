#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <vector>

namespace gpusssp::bench {

[[nodiscard]] double wall_ms(const auto& work) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  work();
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

template <class T, class Key = std::identity>
[[nodiscard]] T median(std::vector<T> values, Key key = {}) {
  std::ranges::sort(values, {}, key);
  return values[values.size() / 2];
}

/// Of so many results of `measure`.
template <class Measure, class Key = std::identity>
[[nodiscard]] auto median_of(std::size_t runs, const Measure& measure, Key key = {}) {
  std::vector<decltype(measure())> results(runs);
  std::ranges::generate(results, measure);
  return median(results, key);
}

}  // namespace gpusssp::bench
