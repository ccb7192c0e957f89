#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <gpusssp/types.hpp>

namespace gpusssp::detail::partition {

/// The most items that one rank sends another in one step, which bounds every inbox.
inline constexpr std::size_t items_per_step = std::size_t{1} << 17;

/// Where an outbox holds the items for one rank.
struct Parcel {
  std::size_t start = 0;
  std::size_t count = 0;
};

template <class T>
struct Mail {
  const T* items = nullptr;
  /// One for each rank.
  std::vector<Parcel> parcels{};
};

/// Mail for the owners of some items, which are in rising order of `vertex_of(item)`.
template <class T, class VertexOf>
[[nodiscard]] Mail<T> address(const std::vector<T>& items, std::span<const Vertex> first_vertices,
                              const VertexOf& vertex_of) {
  Mail<T> mail{items.data()};
  auto start = items.begin();
  for (const Vertex end_vertex : first_vertices.subspan(1)) {
    const auto end = std::partition_point(
        start, items.end(), [&](const T& item) { return vertex_of(item) < end_vertex; });
    mail.parcels.push_back(
        {static_cast<std::size_t>(start - items.begin()), static_cast<std::size_t>(end - start)});
    start = end;
  }
  return mail;
}

}  // namespace gpusssp::detail::partition
