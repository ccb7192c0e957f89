#pragma once

// All sources in one search, in one cooperative launch. Each vertex keeps a list of its k nearest
// so far. In a round, those beside a list that has changed merge its new entries into their own.
// They read only the round before, so the result depends on no thread's timing.

#include <cstddef>
#include <cstdint>

#include "device/kernel/csr_view.hpp"
#include "device/kernel/metric.hpp"
#include "device/kernel/passes.cuh"

namespace gpusssp::detail::gpu {

template <Weight W>
struct RankedSearch {
  using Keys = FullMetric<W>;

  /// All its bits are set where a list has ended.
  struct alignas(16) Entry {
    Keys::Key key;
    Vertex search;
    /// In which the neighbours take it.
    std::uint32_t round;

    [[nodiscard]] __device__ bool precedes(const Entry& other) const {
      return key < other.key || (key == other.key && search < other.search);
    }
  };

  /// Each count is added to in one round, while the other is cleared for the next.
  struct Control {
    cuda::std::array<std::uint32_t, 2> changed;
    cuda::std::array<std::uint32_t, 2> due;
    std::uint32_t gave_up;
  };

  CsrView<W> out;
  /// An arc's `head()` is here its tail.
  CsrView<W> in;
  std::uint32_t k;
  Keys::Key cutoff;
  std::uint32_t most_rounds;
  /// As they stood after the last round, and as this one makes them.
  Rows<Entry> lists{};
  Rows<Entry> drafts{};
  Vertex* changed = nullptr;
  Vertex* due = nullptr;
  /// Per vertex, the last round in which it was due, from one.
  std::uint32_t* due_in = nullptr;
  Control* control = nullptr;
  Signal* signal = nullptr;

  /// Shows a changed list to the neighbours.
  __device__ void publish(Vertex tail, std::uint32_t round) const {
    for (std::uint32_t rank = 0; rank < k; ++rank) {
      lists[tail][rank] = drafts[tail][rank];
    }
    for (ArcIndex arc = out.offsets[tail]; arc < out.offsets[std::size_t{tail} + 1]; ++arc) {
      const Vertex head = out.arcs[arc].head();
      if (atomicExch(&due_in[head], round + 1) != round + 1) {
        due[fetch_add(control->due[round % 2], 1)] = head;
      }
    }
  }

  __device__ void gather(Vertex head, std::uint32_t round) const {
    bool has_changed = false;
    for (ArcIndex index = in.offsets[head]; index < in.offsets[std::size_t{head} + 1]; ++index) {
      const PackedArc<W> arc = in.arcs[index];
      for (std::uint32_t rank = 0; rank < k; ++rank) {
        const Entry known = lists[arc.head()][rank];
        if (known.round != round) {
          continue;
        }
        const Entry offer{Keys::extend(known.key, arc.weight()), known.search, round + 1};
        if (offer.key > cutoff || offer.key > drafts[head][k - 1].key) {
          break;
        }
        if (offer.key == Keys::unreached) {
          store_relaxed(control->gave_up, 1U);  // Another search reports the overflow.
        }
        has_changed = insert(drafts[head], offer) || has_changed;
      }
    }
    if (has_changed) {
      changed[fetch_add(control->changed[(round + 1) % 2], 1)] = head;
    }
  }

  /// It replaces its search's entry, or else the last.
  __device__ bool insert(Entry* list, const Entry& offer) const {
    std::uint32_t rank = 0;
    while (rank + 1 < k && list[rank].search != offer.search) {
      ++rank;
    }
    if (!offer.precedes(list[rank])) {
      return false;
    }
    for (; rank > 0 && offer.precedes(list[rank - 1]); --rank) {
      list[rank] = list[rank - 1];
    }
    list[rank] = offer;
    return true;
  }
};

/// At first the sources are in their drafts, and listed as changed.
template <Weight W>
__global__ void __launch_bounds__(block_threads)
    ranked_search_kernel(const __grid_constant__ RankedSearch<W> search) {
  const Team grid(true, 0);
  auto& control = *search.control;
  for (std::uint32_t round = 0; control.changed[round % 2] > 0 && control.gave_up == 0; ++round) {
    for_each_index(grid, control.changed[round % 2], [&](bool present, std::uint64_t index) {
      if (present) {
        search.publish(search.changed[index], round);
      }
    });
    if (grid.is_leader()) {
      control.changed[(round + 1) % 2] = 0;
      control.due[(round + 1) % 2] = 0;
    }
    grid.sync();  // Publishes the lists, and who is due.

    for_each_index(grid, control.due[round % 2], [&](bool present, std::uint64_t index) {
      if (present) {
        search.gather(search.due[index], round);
      }
    });
    if (grid.is_leader() &&
        (round == search.most_rounds || (search.signal != nullptr && round % 16 == 0 &&
                                         read_signal(*search.signal) == Signal::stop))) {
      store_relaxed(control.gave_up, 1U);
    }
    grid.sync();  // Publishes the drafts, who has changed, and whether to go on.
  }
}

}  // namespace gpusssp::detail::gpu
