#include "search/hierarchy/build/contraction.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "device/kernel/launching.cuh"
#include "search/hierarchy/build/core_table.cuh"
#include "search/hierarchy/build/rounds.cuh"

namespace gpusssp::detail::gpu {
namespace {

template <class Key>
void number_vertices(Survivor<Key>* survivors, Vertex count, cudaStream_t stream) {
  for_each_on_device(count, stream,
                     [=] __device__(Vertex vertex) { survivors[vertex] = {vertex, 0, 0}; });
}

/// Brings the host's two totals to where it reads the others.
template <class Key>
void collect_totals(const Round<Key>& round, cudaStream_t stream) {
  for_each_on_device(1, stream, [=] __device__(std::size_t) {
    round.totals->removed = {round.removed[round.size.vertices]};
    round.totals->staged_links = round.graph.counts[round.size.arcs];
  });
}

template <class Key>
Levels<Key> carve_levels(Carver& carver, const Retirement<Key>& all, GraphSize core,
                         std::size_t level_count, bool with_table) {
  const std::size_t side = with_table ? table_side(core.vertices) : 0;
  return {.vertex_count = all.vertex_count,
          .core_begin = static_cast<Rank>(all.vertex_count - core.vertices),
          .level_count = static_cast<std::uint32_t>(level_count),
          .level_begins = carver.take<Rank>(level_count + 1),
          .ranks = carver.take<Rank>(all.vertex_count),
          .vertices = carver.take<Vertex>(all.vertex_count),
          .offsets = carver.take<LinkIndex>(std::size_t{all.vertex_count} + 1),
          .up = carver.take<PackedArc<Key>>(all.link_count),
          .down = carver.take<PackedArc<Key>>(all.link_count),
          .has_table = with_table,
          .table = {carver.take<Key>(side * side), side}};
}

/// Only now are all ranks known.
template <class Key>
void fill_levels(const Retirement<Key>& all, const Levels<Key>& levels, cudaStream_t stream) {
  copy_async(levels.ranks, all.ranks, all.vertex_count, stream);
  copy_async(levels.vertices, all.vertices, all.vertex_count, stream);
  copy_async(levels.offsets, all.offsets, std::size_t{all.vertex_count} + 1, stream);
  for_each_on_device(all.link_count, stream, [=] __device__(std::size_t i) {
    const Link<Key> link = all.links[i].link;
    const Rank head = all.ranks[all.links[i].original_head];
    levels.up[i] = {head, link.out};
    levels.down[i] = {head, link.in};
  });
}

template <class Key>
DeviceCsr<Key> arcs_of(LinkGraph<Key>& graph, const DeviceContext& device) {
  const GraphSize size = graph.size();
  const LinkRows<Key> rows = graph.arrays().rows;
  std::uint64_t* places = graph.arrays().counts;
  for_each_on_device(size.arcs, device.stream, [=] __device__(std::size_t link) {
    places[link] = rows.links[link].out < far<Key> ? 1 : 0;
  });
  const ArcIndex count = read_back(graph.prefix_sums()(places, size.arcs), device.stream);
  auto csr = DeviceCsr<Key>::allocate(static_cast<Vertex>(size.vertices), count, {}, device);
  ArcIndex* offsets = csr.offsets.get();
  PackedArc<Key>* arcs = csr.arcs.get();
  const auto move = [=] __device__(std::size_t i) {
    if (i < size.arcs && places[i + 1] > places[i]) {
      arcs[places[i]] = {rows.heads[i], rows.links[i].out};
    }
    if (i <= size.vertices) {
      offsets[i] = places[rows.offsets[i]];
    }
  };
  for_each_on_device(std::max(size.arcs, size.vertices + 1), device.stream, move);
  return csr;
}

}  // namespace

void load_contraction_code(cudaStream_t stream) {
  for_each_on_device(1, stream, [] __device__(std::size_t) {});
}

template <class Key>
Contraction<Key>::Contraction(LinkGraph<Key>& graph, const DeviceContext& device)
    : graph_(&graph), device_(device), memory_(device) {
  const std::size_t count = graph.size().vertices;
  std::tie(round_, retirement_) = memory_.carve([&](Carver& carver) {
    return std::pair{Round<Key>{.survivors = carver.take<Survivor<Key>>(count),
                                .next_survivors = carver.take<Survivor<Key>>(count),
                                .priorities = carver.take<Priority>(count),
                                .blocked_in = carver.take<std::uint32_t>(count),
                                .removed = carver.take<std::uint64_t>(count + 1),
                                .totals = carver.take<RoundTotals>(1)},
                     Retirement<Key>{.ranks = carver.take<Rank>(count),
                                     .vertices = carver.take<Vertex>(count),
                                     .offsets = carver.take<LinkIndex>(count + 1)}};
  });
  fill_bytes_async(round_.totals, 0, 1, device.stream);
  fill_bytes_async(retirement_.offsets, 0, 1, device.stream);
  number_vertices(round_.survivors, static_cast<Vertex>(count), device.stream);
}

template <class Key>
bool Contraction<Key>::contract_round(const ContractionPolicy& policy) {
  begin_round();
  const Round<Key>& round = round_;
  cudaStream_t stream = device_.stream;
  const LinkIndex degree_limit = ContractionPolicy::degree_limit(round.size);
  score_vertices(round, degree_limit, stream);
  choose_vertices(round, stream);
  graph_->prefix_sums()(round.removed, round.size.vertices);
  if (sampling_stride(degree_limit) > 1) {
    complete_masks(round, stream);
  }
  count_staged_links(round, stream);
  graph_->prefix_sums()(round.graph.counts, round.size.arcs);
  collect_totals(round, stream);

  const RoundTotals totals = read_back(round.totals, stream);
  max_span_ = totals.max_span;
  if (totals.removed.vertices() == 0 || overflowed() ||
      !policy.admits(round.size, totals.staged_links) ||
      retirement_.link_count + round.size.arcs >= ContractionPolicy::max_links) {
    return false;
  }
  const GraphSize staged{round.size.vertices - totals.removed.vertices(), totals.staged_links};
  stage_links(round, graph_->open_stage(staged), stream);
  retire(totals.removed.vertices(), totals.removed.links());
  graph_->adopt_stage();
  return true;
}

template <class Key>
Contracted<Key> Contraction<Key>::finish(bool with_table, const std::stop_token& stop) && {
  const GraphSize core = graph_->size();
  const std::size_t level_count = level_begins_.size() - 1;
  cudaStream_t stream = device_.stream;
  graph_->close();
  begin_round();
  choose_core(round_, stream);
  retire(static_cast<Vertex>(core.vertices), static_cast<LinkIndex>(core.arcs));

  Arena memory(device_);
  const Levels<Key> levels = memory.carve([&](Carver& carver) {
    return carve_levels(carver, retirement_, core, level_count, with_table);
  });
  copy_async(levels.level_begins, level_begins_.data(), level_count + 1, stream);
  fill_levels(retirement_, levels, stream);

  // A distance in the table that overflowed would have a part within one link of doing so.
  std::uint64_t* max_entry = round_.removed;
  std::optional<DeviceCsr<Key>> core_arcs;
  if (with_table) {
    fill_table(graph_->arrays(), core, levels.table, max_entry, stream, stop);
  } else {
    core_arcs = arcs_of(*graph_, device_);
  }
  const RoundTotals totals = read_back(round_.totals, stream);
  const double across = with_table ? length_of_ordinal<Key>(read_back(max_entry, stream)) +
                                         length_of_ordinal<Key>(totals.max_link)
                                   : totals.row_maxima;
  return {std::move(memory), levels, core, std::move(core_arcs),
          (2 * length_of_ordinal<Key>(totals.max_span)) + across};
}

template <class Key>
void Contraction<Key>::begin_round() {
  round_.graph = graph_->arrays();
  round_.size = graph_->size();
  round_.number = static_cast<unsigned>(level_begins_.size());
}

template <class Key>
void Contraction<Key>::retire(Vertex vertices, LinkIndex links) {
  const std::uint64_t count = retirement_.link_count;
  if (count + links > retired_capacity_) {
    // Most of the graph's links are still to come, and half as many shortcuts again.
    retired_capacity_ = count + std::max<std::uint64_t>(graph_->size().arcs * 3 / 2, count / 2);
    auto grown = device_.allocator->allocate<RetiredLink<Key>>(retired_capacity_);
    copy_async(grown.get(), retired_.get(), count, device_.stream);
    synchronize(device_.stream);
    retired_ = std::move(grown);
    retirement_.links = retired_.get();
  }
  retire_links(round_, retirement_, device_.stream);
  retire_vertices(round_, retirement_, device_.stream);
  std::swap(round_.survivors, round_.next_survivors);
  retirement_.vertex_count += vertices;
  retirement_.link_count += links;
  level_begins_.push_back(retirement_.vertex_count);
}

template class Contraction<std::uint32_t>;
template class Contraction<std::uint64_t>;
template class Contraction<double>;

}  // namespace gpusssp::detail::gpu
