#pragma once

// From a meeting to the path over the graph's own arcs.

#include <cstdint>

#include "device/kernel/metric.hpp"
#include "device/kernel/team.cuh"
#include "search/hierarchy/query/meeting.hpp"

namespace gpusssp::detail::gpu {

/// A block's work on one pair.
template <class Key>
class Unpacker {
 public:
  /// `head` is in shared memory.
  __device__ Unpacker(const Pairs<Key>& pairs, unsigned pair, PathHead& head, Rows<PathNode> nodes)
      : levels_(&pairs.levels),
        forward_(pairs.climbs[pair]),
        backward_(pairs.climbs[pairs.climbs.forward_count + pair]),
        core_estimates_(pairs.core_estimates[pair]),
        length_(pairs.meetings[pair].key),
        head_(&head),
        nodes_(nodes[pair]),
        capacity_(static_cast<std::uint32_t>(nodes.stride)) {}

  __device__ void unpack(Rank meeting) const {
    find_parents(forward_, levels_->up);
    find_parents(backward_, levels_->down);
    if (threadIdx.x < warp_threads) {
      list_shortcuts(meeting);
    }
    while (open_shortcuts()) {
    }
    for (unsigned node = threadIdx.x; !head_->failed && node < head_->length; node += blockDim.x) {
      nodes_[node].vertex = levels_->vertices[nodes_[node].vertex];
    }
  }

 private:
  /// Leaves each slot's parent, the lowest of those with a tight arc, in place of the gates.
  __device__ void find_parents(const Climb<Key>& climb, const PackedArc<Key>* arcs) const {
    for (unsigned slot = threadIdx.x; slot < climb.slots; slot += blockDim.x) {
      climb.gates[slot] = no_rank;
    }
    __syncthreads();  // Publishes that there are none.
    constexpr unsigned lanes_per_row = 4;
    for (unsigned i = threadIdx.x; i < climb.slots * lanes_per_row; i += blockDim.x) {
      const Rank rank = climb.ranks[i / lanes_per_row];
      if (rank >= levels_->core_begin) {
        continue;
      }
      for (LinkIndex link = levels_->offsets[rank] + (i % lanes_per_row);
           link < levels_->offsets[rank + 1]; link += lanes_per_row) {
        const unsigned slot = climb.find(arcs[link].head());
        if (arcs[link].weight() < far<Key> &&
            climb.keys[i / lanes_per_row] + arcs[link].weight() == climb.keys[slot]) {
          fetch_min(climb.gates[slot], rank);
        }
      }
    }
    __syncthreads();  // Publishes the parents.
  }

  [[nodiscard]] __device__ static Rank parent_of(const Climb<Key>& climb, Rank rank) {
    return climb.gates[climb.find(rank)];
  }

  /// By a warp: the vertex before `rank` on a way through the core, over an arc that is not flat.
  [[nodiscard]] __device__ Rank step_back_in_core(Rank rank) const {
    const auto estimate = [&](Rank of) { return core_estimates_[of - levels_->core_begin]; };
    std::uint64_t best = ~std::uint64_t{0};
    for (LinkIndex link = levels_->offsets[rank] + lane_rank(); link < levels_->offsets[rank + 1];
         link += warp_threads) {
      const PackedArc<Key> arc = levels_->down[link];
      const std::uint32_t excess = excess_over<Key>(to_ordinal(estimate(arc.head()) + arc.weight()),
                                                    to_ordinal(estimate(rank)));
      if (estimate(arc.head()) < estimate(rank) && excess != not_tight) {
        best = smaller(best, (std::uint64_t{excess} << 32) | arc.head());
      }
    }
    return static_cast<Rank>(warp_min(best));
  }

  /// By a warp, whose lanes all take the same way: lists the path as the hierarchy has it.
  __device__ void list_shortcuts(Rank meeting) const {
    std::uint32_t length = 0;
    const auto add = [&](Rank rank, std::uint32_t next) {
      if (lane_rank() == 0 && length < capacity_) {
        nodes_[length] = {rank, next, next != PathNode::last ? 1U : 0U};
      }
      return length++;
    };
    for (Rank rank = meeting; rank != no_rank;) {
      const Rank next = parent_of(backward_, rank);
      add(rank, next == no_rank ? PathNode::last : length + 1);
      rank = next;
    }

    std::uint32_t first = 0;
    Rank rank = meeting;
    while (rank != no_rank && rank >= levels_->core_begin &&
           forward_.key_of(rank) != core_estimates_[rank - levels_->core_begin]) {
      rank = step_back_in_core(rank);
      first = add(rank, first);
    }
    const bool stuck = rank == no_rank;
    while (!stuck && (rank = parent_of(forward_, rank)) != no_rank) {
      first = add(rank, first);
    }
    if (lane_rank() == 0) {
      *head_ = {first, length, stuck || length > capacity_};
    }
  }

  /// Puts each shortcut's middle vertex between its ends, and says whether there was any.
  [[nodiscard]] __device__ bool open_shortcuts() const {
    __syncthreads();  // Publishes the list.
    const std::uint32_t length = head_->failed ? 0 : head_->length;
    __syncthreads();  // Everyone has read its length.
    bool opened = false;
    bool failed = false;
    for (unsigned node = threadIdx.x; node < length; node += blockDim.x) {
      if (nodes_[node].is_open == 0) {
        continue;
      }
      const std::uint32_t next = nodes_[node].next;
      const auto [via, weight] = look_up(nodes_[node].vertex, nodes_[next].vertex);
      const std::uint32_t middle = via == no_rank ? 0 : atomicAdd(&head_->length, 1U);
      failed = failed || is_negligible(weight, length_) || middle >= capacity_;
      if (via == no_rank) {
        nodes_[node].is_open = 0;
      } else if (middle < capacity_) {
        nodes_[middle] = {via, next, 1};
        nodes_[node].next = middle;
        opened = true;
      }
    }
    if (__syncthreads_or(failed ? 1 : 0) != 0 && threadIdx.x == 0) {
      head_->failed = true;
    }
    return __syncthreads_or(opened ? 1 : 0) != 0;  // Also publishes a failure.
  }

  struct Step {
    Rank via;
    Key weight;
  };

  /// Their link is in the row of the lower.
  [[nodiscard]] __device__ Step look_up(Rank tail, Rank head) const {
    const PackedArc<Key>* arcs = tail < head ? levels_->up : levels_->down;
    LinkIndex link = levels_->offsets[smaller(tail, head)];
    while (arcs[link].head() != larger(tail, head)) {
      ++link;
    }
    const Vias vias = levels_->vias[link];
    return {tail < head ? vias.out : vias.in, arcs[link].weight()};
  }

  const Levels<Key>* levels_;
  Climb<Key> forward_;
  Climb<Key> backward_;
  const Sum<Key>* core_estimates_;
  Sum<Key> length_;
  PathHead* head_;
  PathNode* nodes_;
  std::uint32_t capacity_;
};

}  // namespace gpusssp::detail::gpu
