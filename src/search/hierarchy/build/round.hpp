#pragma once

// What one round of contraction works on, and what it leaves for the next.

#include <cstdint>

#include "device/kernel/host_device.hpp"
#include "search/hierarchy/build/link_graph.hpp"
#include "search/hierarchy/levels.hpp"
#include "search/hierarchy/links.hpp"

namespace gpusssp::detail::gpu {

/// What a vertex carries from round to round, while its number changes.
template <class Key>
struct Survivor {
  Vertex original;
  std::uint32_t depth;
  /// The longest way up to it, or down from it.
  Key span;
};

/// A link that has left the graph with its vertex.
template <class Key>
struct RetiredLink {
  Link<Key> link;
  Vertex original_head;
};

/// The removed vertices before one, and their links, in one word for one prefix sum.
struct Removed {
  std::uint64_t word;

  [[nodiscard]] GPUSSSP_HOST_DEVICE static Removed of(Vertex vertices, LinkIndex links) {
    return {(std::uint64_t{vertices} << 32) | links};
  }
  [[nodiscard]] GPUSSSP_HOST_DEVICE Vertex vertices() const {
    return static_cast<Vertex>(word >> 32);
  }
  [[nodiscard]] GPUSSSP_HOST_DEVICE LinkIndex links() const { return static_cast<LinkIndex>(word); }
};

/// What the host reads after the choice of a round.
struct RoundTotals {
  std::uint64_t score_sum;
  std::uint64_t scored;
  Removed removed;
  std::uint64_t staged_links;
  /// Over all rounds so far. This and the next are ordinals of keys.
  std::uint64_t max_span;
  /// Of the core: its longest link, and the sum of each row's longest.
  std::uint64_t max_link;
  double row_maxima;
};

/// The arrays that a round works on. Those for vertices go by their numbers in this round.
template <class Key>
struct Round {
  static constexpr std::uint32_t passes = 3;

  LinkArrays<Key> graph{};
  GraphSize size{};
  unsigned number = 0;
  Survivor<Key>* survivors;
  Survivor<Key>* next_survivors;
  Priority* priorities;
  /// The pass in which a neighbour was chosen; `passes` if none was.
  std::uint32_t* blocked_in;
  /// First each vertex's own part of `Removed`, and then the sum over those before it.
  std::uint64_t* removed;
  RoundTotals* totals;

  /// Once `removed` holds sums.
  [[nodiscard]] GPUSSSP_HOST_DEVICE bool removes(Vertex vertex) const {
    return removed[vertex + 1] != removed[vertex];
  }
  [[nodiscard]] GPUSSSP_HOST_DEVICE Vertex next_number(Vertex vertex) const {
    return vertex - Removed{removed[vertex]}.vertices();
  }
};

/// Where removed vertices go, and how much is there already.
template <class Key>
struct Retirement {
  Rank* ranks;
  Vertex* vertices;
  LinkIndex* offsets;
  RetiredLink<Key>* links = nullptr;
  Rank vertex_count = 0;
  LinkIndex link_count = 0;
};

}  // namespace gpusssp::detail::gpu
