#pragma once

// Nobody knows how far a search will go. So it tries tables of rising size, and starts again in the
// next whenever it outgrows one. All of this goes by counts, and is the same in every run.

#include <cstddef>
#include <cstdint>

#include <gpusssp/types.hpp>

namespace gpusssp::detail::gpu {

class LocalTiers {
 public:
  static constexpr std::uint32_t smallest = 2048;
  /// This many searches try a table before the others do.
  static constexpr std::size_t probes = 256;

  /// In a thin graph a search takes a barrier for every few vertices.
  LocalTiers(Vertex vertex_count, bool is_thin) : vertex_count_(is_thin ? 0 : vertex_count) {}

  /// How many vertices the next table after one of `tried` holds, for so many searches that each
  /// reach at least `least`. It is zero where whole trees are sooner done.
  [[nodiscard]] std::uint32_t after(std::uint32_t tried, std::size_t searches,
                                    std::size_t least) const {
    constexpr std::uint32_t growth = 8;
    constexpr std::uint32_t largest = smallest * growth * growth;
    std::uint32_t capacity = tried == 0 ? smallest : tried * growth;
    while (capacity < least && capacity <= largest) {
      capacity *= growth;
    }
    // A few searches have a block each here, and would each have the whole grid.
    const Vertex worth = vertex_count_ / (searches < 64 ? 64 : 8);
    return capacity == smallest || (capacity <= worth && capacity <= largest) ? capacity : 0;
  }

  [[nodiscard]] static bool pays(std::size_t fitted, std::size_t searches) {
    return fitted > 0 && 4 * fitted >= searches;
  }

 private:
  Vertex vertex_count_;
};

}  // namespace gpusssp::detail::gpu
