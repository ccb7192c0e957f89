#pragma once

// The passes of a share's search on a GPU, a thread to each element. They keep flags where the CPU
// keeps lists, since reading a flag for every vertex takes less time than one run of the engine.

#include <cstdint>
#include <type_traits>

#include "device/graph/tail_of_arc.cuh"
#include "device/kernel/metric.hpp"
#include "device/kernel/team.cuh"
#include "search/partition/share_search.hpp"

namespace gpusssp::detail::partition {

template <Weight W>
struct DevicePasses {
  using Metric = gpu::FullMetric<W>;
  using Key = Metric::Key;

  /// A thread of `relax_crossing` takes so many arcs, whatever the lengths of their rows.
  static constexpr ArcIndex arcs_per_tile = 8;
  /// So many share an entry of `first_rows`, which leaves little to search for their rows.
  static constexpr ArcIndex arcs_per_span = 32 * arcs_per_tile;

  struct Tally {
    Key lowest = Metric::unreached;
    std::uint32_t has_open = 0;
    std::uint32_t first_visits = 0;
    std::uint32_t revisits = 0;
  };

  // For each own vertex.
  Vertex vertex_count;
  Vertex first_vertex;
  Key* estimates;
  /// The engine starts from these, and leaves its own estimates there.
  Key* trial;
  std::uint8_t* is_pending;
  std::uint8_t* is_visited;
  const W* heaviest_inner;

  // The crossing arcs, with a row for each vertex that has any.
  ArcIndex crossing_count;
  const Vertex* crossing_tails;
  const ArcIndex* crossing_offsets;
  /// The row in which each span of arcs starts, and then the last row.
  const Vertex* first_rows;
  const Vertex* crossing_heads;
  const W* crossing_weights;

  // For each ghost.
  const Vertex* ghosts;
  Key* ghost_estimates;
  std::uint8_t* is_unsent;
  Offer<W>* outbox;

  // For each rank. Its parcel has room for all of its ghosts.
  Vertex rank_count;
  const ArcIndex* first_ghosts;
  std::uint32_t* parcel_counts;

  Offer<W>* inbox;
  Tally* tally;

  __device__ bool is_open(Vertex vertex, Key horizon) const {
    return estimates[vertex] != Metric::unreached &&
           Metric::extend(estimates[vertex], heaviest_inner[vertex]) > horizon;
  }

  __device__ void seed(Vertex vertex, bool has_risen, Key old_horizon) const {
    const bool starts = is_pending[vertex] != 0 || (has_risen && is_open(vertex, old_horizon));
    trial[vertex] = starts ? estimates[vertex] : Metric::unreached;
  }

  __device__ void merge(Vertex vertex, Key horizon) const {
    if (trial[vertex] < estimates[vertex]) {
      estimates[vertex] = trial[vertex];
      is_pending[vertex] = 1;
    }
    if (is_pending[vertex] != 0 && estimates[vertex] > horizon) {
      lower(tally->lowest, estimates[vertex]);
    } else if (is_pending[vertex] != 0 && is_visited[vertex] != 0) {
      gpu::fetch_add(tally->revisits, 1);
    } else if (is_pending[vertex] != 0) {
      gpu::fetch_add(tally->first_visits, 1);
      is_visited[vertex] = 1;
    }
    if (is_open(vertex, horizon)) {
      tally->has_open = 1;
    }
  }

  __device__ bool is_due(Vertex vertex, Key horizon) const {
    return is_pending[vertex] != 0 && estimates[vertex] <= horizon;
  }

  __device__ void relax_crossing(ArcIndex tile, Key horizon) const {
    ArcIndex arc = tile * arcs_per_tile;
    const ArcIndex end = gpu::smaller(arc + arcs_per_tile, crossing_count);
    const Vertex* const span = first_rows + (arc / arcs_per_span);
    Vertex row = span[0] + gpu::tail_of_arc(crossing_offsets + span[0], span[1] - span[0] + 1, arc);
    for (; arc < end; ++row) {
      const Vertex tail = crossing_tails[row];
      const ArcIndex row_end = gpu::smaller(end, crossing_offsets[row + 1]);
      if (is_due(tail, horizon)) {
        for (; arc < row_end; ++arc) {
          offer(crossing_heads[arc], Metric::extend(estimates[tail], crossing_weights[arc]));
        }
      }
      arc = row_end;
    }
  }

  __device__ void offer(Vertex ghost, Key estimate) const {
    if (lower(ghost_estimates[ghost], estimate)) {
      is_unsent[ghost] = 1;
    }
  }

  __device__ void retire(Vertex vertex, Key horizon) const {
    if (is_due(vertex, horizon)) {
      is_pending[vertex] = 0;
    }
  }

  __device__ void collect(Vertex ghost, Key horizon) const {
    if (is_unsent[ghost] == 0) {
      return;
    }
    if (ghost_estimates[ghost] > horizon) {
      lower(tally->lowest, ghost_estimates[ghost]);
      return;
    }
    is_unsent[ghost] = 0;
    const Vertex owner = gpu::tail_of_arc(first_ghosts, rank_count, ghost);
    outbox[first_ghosts[owner] + gpu::fetch_add(parcel_counts[owner], 1)] = {
        ghosts[ghost], Metric::to_distance(ghost_estimates[ghost])};
  }

  __device__ void absorb(std::size_t index) const {
    const Vertex vertex = inbox[index].vertex - first_vertex;
    if (const Key estimate = Metric::to_key(inbox[index].distance);
        lower(estimates[vertex], estimate)) {
      is_pending[vertex] = 1;
      lower(tally->lowest, estimate);
    }
  }

  __device__ static bool lower(Key& estimate, Key key) {
    return key < gpu::load_relaxed(estimate) && key < gpu::fetch_min(estimate, key);
  }
};

}  // namespace gpusssp::detail::partition
