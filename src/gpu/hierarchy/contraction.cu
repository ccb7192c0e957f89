#include "gpu/hierarchy/contraction.hpp"

#include <algorithm>
#include <utility>

#include "gpu/hierarchy/core_table.cuh"
#include "gpu/hierarchy/rounds.cuh"
#include "gpu/runtime/launching.cuh"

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
          .vias = carver.take<Vias>(all.link_count),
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
    const auto rank_of = [&](Vertex v) { return v == no_vertex ? no_vertex : all.ranks[v]; };
    const Link<Key> link = all.links[i].link;
    const Rank head = all.ranks[all.links[i].original_head];
    levels.up[i] = {head, link.out};
    levels.down[i] = {head, link.in};
    levels.vias[i] = {rank_of(link.vias.out), rank_of(link.vias.in)};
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
  arrays_ = memory_.carve([&](Carver& carver) {
    return VertexArrays{.survivors = carver.take<Survivor<Key>>(count),
                        .next_survivors = carver.take<Survivor<Key>>(count),
                        .priorities = carver.take<Priority>(count),
                        .blocked_in = carver.take<std::uint32_t>(count),
                        .removed = carver.take<std::uint64_t>(count + 1),
                        .totals = carver.take<RoundTotals>(1),
                        .ranks = carver.take<Rank>(count),
                        .vertices = carver.take<Vertex>(count),
                        .offsets = carver.take<LinkIndex>(count + 1)};
  });
  fill_bytes_async(arrays_.totals, 0, 1, device.stream);
  fill_bytes_async(arrays_.offsets, 0, 1, device.stream);
  number_vertices(arrays_.survivors, static_cast<Vertex>(count), device.stream);
}

template <class Key>
bool Contraction<Key>::contract_round(const ContractionPolicy& policy) {
  const Round<Key> round = this->round();
  cudaStream_t stream = device_.stream;
  score_vertices(round, ContractionPolicy::degree_limit(round.size), stream);
  choose_vertices(round, stream);
  graph_->prefix_sums()(round.removed, round.size.vertices);
  count_staged_links(round, stream);
  graph_->prefix_sums()(round.graph.counts, round.size.arcs);
  collect_totals(round, stream);

  const RoundTotals totals = read_back(round.totals, stream);
  max_span_ = totals.max_span;
  if (totals.removed.vertices() == 0 || overflowed() ||
      !policy.admits(round.size, totals.staged_links) ||
      retired_count_ + round.size.arcs >= ContractionPolicy::max_links) {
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
  choose_core(round(), stream);
  retire(static_cast<Vertex>(core.vertices), static_cast<LinkIndex>(core.arcs));

  Arena memory(device_);
  const Retirement<Key> all = retirement();
  const Levels<Key> levels = memory.carve(
      [&](Carver& carver) { return carve_levels(carver, all, core, level_count, with_table); });
  copy_async(levels.level_begins, level_begins_.data(), level_count + 1, stream);
  fill_levels(all, levels, stream);

  // A distance in the table that overflowed would have a part within one link of doing so.
  std::uint64_t* max_entry = arrays_.removed;
  std::optional<DeviceCsr<Key>> core_arcs;
  if (with_table) {
    fill_table(graph_->arrays(), core, levels.table, max_entry, stream, stop);
  } else {
    core_arcs = arcs_of(*graph_, device_);
  }
  const RoundTotals totals = read_back(arrays_.totals, stream);
  const double across = with_table ? static_cast<double>(read_back(max_entry, stream)) +
                                         static_cast<double>(totals.max_link)
                                   : totals.row_maxima;
  return {std::move(memory), levels, core, std::move(core_arcs),
          (2 * static_cast<double>(totals.max_span)) + across};
}

template <class Key>
Round<Key> Contraction<Key>::round() const {
  return {.graph = graph_->arrays(),
          .size = graph_->size(),
          .number = static_cast<unsigned>(level_begins_.size()),
          .survivors = arrays_.survivors,
          .next_survivors = arrays_.next_survivors,
          .priorities = arrays_.priorities,
          .blocked_in = arrays_.blocked_in,
          .removed = arrays_.removed,
          .totals = arrays_.totals};
}

template <class Key>
Retirement<Key> Contraction<Key>::retirement() const {
  return {arrays_.ranks,  arrays_.vertices,     arrays_.offsets,
          retired_.get(), level_begins_.back(), static_cast<LinkIndex>(retired_count_)};
}

template <class Key>
void Contraction<Key>::retire(Vertex vertices, LinkIndex links) {
  if (retired_count_ + links > retired_capacity_) {
    // Most of the graph's links are still to come, and half as many shortcuts again.
    retired_capacity_ =
        retired_count_ + std::max<std::uint64_t>(graph_->size().arcs * 3 / 2, retired_count_ / 2);
    auto grown = device_.allocator->allocate<RetiredLink<Key>>(retired_capacity_);
    copy_async(grown.get(), retired_.get(), retired_count_, device_.stream);
    synchronize(device_.stream);
    retired_ = std::move(grown);
  }
  retire_links(round(), retirement(), device_.stream);
  retire_vertices(round(), retirement(), device_.stream);
  std::swap(arrays_.survivors, arrays_.next_survivors);
  level_begins_.push_back(level_begins_.back() + vertices);
  retired_count_ += links;
}

template class Contraction<std::uint32_t>;
template class Contraction<std::uint64_t>;

}  // namespace gpusssp::detail::gpu
