#pragma once

// What the host does around a `RankedSearch`.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/graph/tail_of_arc.cuh"
#include "device/kernel/launching.cuh"
#include "outputs/gpu_job.hpp"
#include "outputs/k_nearest/ranked_search.cuh"

namespace gpusssp::detail::gpu {

/// `k` for each vertex, from the nearest on.
template <Weight D>
struct Nearest {
  D* distances;
  Vertex* searches;
  std::size_t k;
};

/// The order within a row is left to chance. `offsets` has two more elements than there are
/// vertices.
template <Weight W>
CsrView<W> turn_round(const GraphView<W>& graph, ArcIndex* offsets, PackedArc<W>* arcs,
                      PrefixSums& prefix_sums, cudaStream_t stream) {
  const CsrView<W> out = graph.out;
  const Vertex vertex_count = graph.vertex_count;
  // Each counts up from its row's beginning to the next row's.
  ArcIndex* ends = offsets + 1;
  fill_bytes_async(offsets, 0, std::size_t{vertex_count} + 1, stream);
  for_each_on_device(graph.arc_count, stream,
                     [=] __device__(ArcIndex arc) { fetch_add(ends[out.arcs[arc].head()], 1); });
  prefix_sums(ends, vertex_count);
  for_each_on_device(graph.arc_count, stream, [=] __device__(ArcIndex arc) {
    arcs[fetch_add(ends[out.arcs[arc].head()], 1)] = {tail_of_arc(out.offsets, vertex_count, arc),
                                                      out.arcs[arc].weight()};
  });
  return {offsets, arcs};
}

/// A source in the list of a vertex that it starts at.
struct Seed {
  Vertex vertex;
  std::uint32_t rank;
  Vertex search;
};

/// The plan's searches rise with their sources.
template <Weight W>
[[nodiscard]] std::vector<Seed> list_seeds(const Job<W>& job) {
  const Plan<W>& plan = job.plan;
  const SearchesFromTwins<W> started(job.searcher.zones().host(), plan.searches, plan.request);
  std::vector<Seed> seeds;
  std::uint32_t rank = 0;
  for (Vertex search = 0; search < plan.sources.size(); ++search) {
    rank = search > 0 && plan.sources[search] == plan.sources[search - 1] ? rank + 1 : 0;
    for (const Vertex vertex : started.searches[search].sources) {
      seeds.insert(seeds.end(), rank < plan.query.k_nearest ? 1 : 0, {vertex, rank, search});
    }
  }
  return seeds;
}

template <Weight W>
void sow(const RankedSearch<W>& search, const Seed* seeds, std::size_t count, cudaStream_t stream) {
  for_each_on_device(count, stream, [=] __device__(std::size_t index) {
    const Seed seed = seeds[index];
    search.drafts[seed.vertex][seed.rank] = {0, seed.search, 0};
    if (seed.rank == 0) {
      search.changed[fetch_add(search.control->changed[0], 1)] = seed.vertex;
    }
  });
}

template <Weight W>
void reap(const RankedSearch<W>& search, Nearest<Distance<W>> nearest, std::size_t rows,
          cudaStream_t stream) {
  for_each_on_device(rows, stream, [=] __device__(std::size_t row) {
    const auto entry = search.lists.first[row];
    nearest.searches[row] = entry.search;
    nearest.distances[row] =
        entry.search == no_vertex ? unreached<W> : RankedSearch<W>::Keys::to_distance(entry.key);
  });
}

/// Says whether it got through. It does not if memory is short, if a distance overflows, on a stop
/// request, or once its rounds have cost what a tree from each source would.
template <Weight W>
[[nodiscard]] bool rank_in_one_search(const Job<W>& job, Nearest<Distance<W>> nearest) {
  using Ranked = RankedSearch<W>;
  constexpr std::size_t nodes_per_round = 150'000;
  const Plan<W>& plan = job.plan;
  const GraphView<W> graph = job.searcher.graph();
  const DeviceContext device = job.resources.context();
  const std::size_t count = graph.vertex_count;
  const std::vector seeds = list_seeds(job);
  Ranked search{graph.out, graph.in, plan.query.k_nearest,
                Ranked::Keys::to_key(plan.request.cutoff.value_or(unreached<W>)),
                static_cast<std::uint32_t>(std::min<std::size_t>(
                    2000 + (plan.sources.size() * count / nodes_per_round), 1U << 30))};
  ArcIndex* in_offsets = nullptr;
  PackedArc<W>* in_arcs = nullptr;
  const auto take_arrays = [&](Carver& carver) {
    search.lists = {carver.take<typename Ranked::Entry>(2 * count * search.k), search.k};
    search.changed = carver.take<Vertex>(count);
    search.due = carver.take<Vertex>(count);
    search.due_in = carver.take<std::uint32_t>(count);
    search.control = carver.take<typename Ranked::Control>(1);
    in_offsets = carver.take<ArcIndex>(graph.profile.has_in_arcs ? 0 : count + 2);
    in_arcs = carver.take<PackedArc<W>>(graph.profile.has_in_arcs ? 0 : graph.arc_count);
    return carver.take<Seed>(seeds.size());
  };
  Arena& memory = job.memory.arenas.lend();
  Carver measure(nullptr);
  if (take_arrays(measure); measure.bytes() > device.allocator->free_bytes() + memory.bytes()) {
    return false;
  }
  Seed* const uploaded = memory.carve(take_arrays);
  search.drafts = {search.lists[count], search.k};
  if (!graph.profile.has_in_arcs) {
    search.in = turn_round(graph, in_offsets, in_arcs, job.memory.prefix_sums, device.stream);
  }
  fill_bytes_async(search.lists.first, 0xFF, 2 * count * search.k, device.stream);
  fill_bytes_async(search.due_in, 0, count, device.stream);
  fill_bytes_async(search.control, 0, 1, device.stream);
  copy_async(uploaded, seeds.data(), seeds.size(), device.stream);
  sow(search, uploaded, seeds.size(), device.stream);

  const Turn turn(job.resources, plan.request.stop);
  search.signal = turn.signal();
  launch_kernel(ranked_search_kernel<W>,
                {.blocks = resident_blocks(ranked_search_kernel<W>, block_threads),
                 .threads = block_threads,
                 .cooperative = true},
                device.stream, search);
  reap(search, nearest, plan.network.vertex_count * nearest.k, device.stream);
  return read_back(&search.control->gave_up, device.stream) == 0;
}

}  // namespace gpusssp::detail::gpu
