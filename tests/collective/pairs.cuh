#pragma once

// Keys with values, as the tests of merging and sorting need them on both sides.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "collective/support.cuh"

namespace gpusssp::test {

/// Values are all different, so that they show any change in the order of equal keys.
template <class Key>
struct Pair {
  Key key;
  std::uint32_t value;

  bool operator==(const Pair&) const = default;
};

template <class Key>
[[nodiscard]] std::vector<Pair<Key>> random_pairs(Count count, Key largest,
                                                  std::uint32_t first_value = 0) {
  std::vector<Pair<Key>> pairs;
  pairs.reserve(count);
  for (const Key key : random_numbers(count, largest, first_value)) {
    pairs.push_back({key, first_value++});
  }
  return pairs;
}

template <class Key, class Less = std::less<>>
[[nodiscard]] std::vector<Pair<Key>> stably_sorted(std::vector<Pair<Key>> pairs, Less less = {}) {
  std::ranges::stable_sort(pairs, less, &Pair<Key>::key);
  return pairs;
}

template <class Key>
struct PairsView {
  Key* keys;
  std::uint32_t* values;
  Count count;
};

template <class Key>
__device__ void witness(const Team& team, PairsView<Key> output, PairsView<Key> copy) {
  witness(team, output.keys, output.count, copy.keys);
  witness(team, output.values, output.count, copy.values);
}

template <class Key>
class DevicePairs {
 public:
  explicit DevicePairs(Count count) : keys_(count), values_(count) {}

  explicit DevicePairs(const std::vector<Pair<Key>>& pairs)
      : keys_(column(pairs, &Pair<Key>::key)), values_(column(pairs, &Pair<Key>::value)) {}

  [[nodiscard]] PairsView<Key> view() const { return {keys_.data(), values_.data(), keys_.size()}; }

  [[nodiscard]] std::vector<Pair<Key>> to_host() const {
    std::vector<Pair<Key>> pairs(keys_.size());
    std::ranges::transform(keys_.to_host(), values_.to_host(), pairs.begin(),
                           [](Key key, std::uint32_t value) { return Pair<Key>{key, value}; });
    return pairs;
  }

 private:
  template <class T>
  static std::vector<T> column(const std::vector<Pair<Key>>& pairs, T Pair<Key>::* member) {
    std::vector<T> column(pairs.size());
    std::ranges::transform(pairs, column.begin(), member);
    return column;
  }

  DeviceVector<Key> keys_;
  DeviceVector<std::uint32_t> values_;
};

}  // namespace gpusssp::test
