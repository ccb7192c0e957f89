#pragma once

#include <cstddef>
#include <cstdint>

#include <gpusssp/types.hpp>

#include "device/runtime/arena.hpp"
#include "device/runtime/device_memory.hpp"
#include "device/runtime/prefix_sums.hpp"
#include "search/hierarchy/build/contraction_policy.hpp"
#include "search/hierarchy/links.hpp"

namespace gpusssp::detail::gpu {

/// Has the driver load this file's code.
void load_link_graph_code(cudaStream_t stream);

/// Where a kernel puts the links of the next graph, in any order and with repeats.
template <class Key>
struct Stage {
  /// Tail and head, in as few bits as it takes, since each byte costs the sort a pass.
  std::uint64_t* ends;
  LinkIndex* places;
  Link<Key>* links;
  int vertex_bits;

  GPUSSSP_HOST_DEVICE void put(std::uint64_t place, Vertex tail, Vertex head,
                               const Link<Key>& link) const {
    ends[place] = (std::uint64_t{tail} << vertex_bits) | head;
    places[place] = static_cast<LinkIndex>(place);
    links[place] = link;
  }

  /// Takes two places.
  GPUSSSP_HOST_DEVICE void put_both_ways(std::uint64_t place, Vertex one, Vertex other,
                                         const Link<Key>& link) const {
    put(place, one, other, link);
    put(place + 1, other, one, link.mirrored());
  }
};

/// A graph of links in device memory, with room for what a round works out about each.
template <class Key>
struct LinkArrays {
  LinkRows<Key> rows;
  Vertex* tails = nullptr;
  PairMask* masks = nullptr;
  /// One more than there are links.
  std::uint64_t* counts = nullptr;
};

/// The graph that is left to contract. Each round stages the next one, and then has it replace
/// this.
template <class Key>
class LinkGraph {
 public:
  explicit LinkGraph(const DeviceContext& device)
      : stream_(device.stream), memory_(device), workspace_(device), prefix_sums_(device) {}

  [[nodiscard]] GraphSize size() const { return size_; }
  [[nodiscard]] const LinkArrays<Key>& arrays() const { return arrays_; }
  [[nodiscard]] PrefixSums& prefix_sums() { return prefix_sums_; }

  /// Before there is a graph: numbers to count the first links in, in the memory that it will take.
  [[nodiscard]] std::uint64_t* borrow_counts(std::size_t count);

  /// The graph stays as it is until `adopt_stage`.
  [[nodiscard]] Stage<Key> open_stage(GraphSize staged);

  /// Sorts the staged links, merges parallel ones, and drops the arcs that two others beat. It
  /// waits for the stream.
  void adopt_stage();

  /// Frees the memory of the stage.
  void close() { workspace_.shrink_to(0); }

  /// The arrays of `adopt_stage`.
  struct Workspace {
    Stage<Key> stage;
    std::uint64_t* other_ends;
    LinkIndex* other_places;
    Link<Key>* merged_links;
    LinkIndex* merged_offsets;
    LinkIndex* merged_count;
    std::byte* scratch;
    std::size_t scratch_bytes;
  };

 private:
  cudaStream_t stream_;
  Arena memory_;
  LinkArrays<Key> arrays_;
  GraphSize size_;
  Arena workspace_;
  Workspace work_{};
  GraphSize staged_;
  PrefixSums prefix_sums_;
};

}  // namespace gpusssp::detail::gpu
