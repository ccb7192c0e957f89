#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <gpusssp/query.hpp>

#include "device/kernel/launching.cuh"
#include "device/runtime/arena.hpp"
#include "device/runtime/download.hpp"
#include "graph/weight_update.hpp"

namespace gpusssp::detail::gpu {

template <class T>
double* upload_doubles(std::span<const T> values, Arena& memory, cudaStream_t stream) {
  const std::size_t count = values.size();
  const std::size_t converted = std::is_same_v<T, double> ? 0 : count;
  const auto arrays = memory.carve([&](Carver& carver) {
    return std::pair{carver.take<T>(count), carver.take<double>(converted)};
  });
  T* const given = arrays.first;
  double* const doubles = arrays.second;
  copy_async(given, values.data(), count, stream);
  for_each_on_device(converted, stream, [=] __device__(std::size_t index) {
    doubles[index] = static_cast<double>(given[index]);
  });
  if constexpr (std::is_same_v<T, double>) {
    return given;
  } else {
    return doubles;
  }
}

/// A column of the caller's with a value for each arc. It is read anew for each query, so it is
/// never stale. A query that touches few arcs fetches only their values.
class Column {
 public:
  /// A column of up to this many values is uploaded as soon as a few could be fetched.
  static constexpr std::size_t small_size = std::size_t{1} << 17;

  Column(const Numbers& values, ArcOrderView order, Arena& memory, cudaStream_t stream)
      : values_(values), order_(order), memory_(&memory), stream_(stream) {}

  [[nodiscard]] bool is_sooner_fetched(std::size_t count) const {
    return uploaded_ == nullptr && values_.size() > small_size &&
           8 * (fetched_ + count) < values_.size();
  }

  /// The value at each slot, and zero for `no_arc`.
  void read(const ArcIndex* slots, std::size_t count, double* values) {
    if (is_sooner_fetched(count)) {
      fetch(slots, count, values);
      return;
    }
    const ArcValues<double> column = whole();
    const ArcOrderView order = order_;
    for_each_on_device(count, stream_, [=] __device__(std::size_t index) {
      values[index] = slots[index] == no_arc ? 0 : column.at(order, slots[index]);
    });
  }

  [[nodiscard]] ArcValues<double> whole() {
    if (uploaded_ == nullptr) {
      uploaded_ = std::visit([&](auto values) { return upload_doubles(values, *memory_, stream_); },
                             values_.spans());
    }
    return {uploaded_, values_.size()};
  }

  /// `values` holds the places in the column on their way to the host.
  void fetch(const ArcIndex* slots, std::size_t count, double* values) {
    const ArcOrderView order = order_;
    const std::size_t size = values_.size();
    for_each_on_device(count, stream_, [=] __device__(std::size_t index) {
      values[index] =
          slots[index] == no_arc ? -1 : static_cast<double>(order.index_of(slots[index], size));
    });
    std::vector found = download(values, count, stream_);
    for (double& value : found) {
      value = value < 0 ? 0 : values_[static_cast<std::size_t>(value)];
    }
    copy_async(values, found.data(), count, stream_);
    synchronize(stream_);
    fetched_ += count;
  }

 private:
  Numbers values_;
  ArcOrderView order_;
  Arena* memory_;
  cudaStream_t stream_;
  double* uploaded_ = nullptr;
  std::size_t fetched_ = 0;
};

}  // namespace gpusssp::detail::gpu
